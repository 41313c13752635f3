import { describe, expect, it } from 'vitest';
import {
  AcsSession,
  asGuardianLog,
  findingsOf,
  item,
  leadsOf,
  methods,
  sha256,
} from '../../../../testing/acs';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { MOST_NODES } from './lineage';

const start = (terms, offered) => new AcsSession('s', { sign: null }).open(terms, offered).say();
async function read(lines, others = {}) {
  const loaded = await load({ 'a.jsonl': jsonl(lines), ...others });
  expect(loaded.sources.flatMap(({ problems }) => problems)).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded;
}
const violations = (loaded) => findingsOf(loaded).map(({ rule, field }) => `${rule} ${field}`);

describe('dispositions', () => {
  it('maps a message, a verdict and a call with its result to three linked stages', async () => {
    const loaded = await read(
      start().call('read', { path: '/a', nested: { value: 1 } }, {}, { capability: 'filesystem.read' }).lines,
    );
    expect(['prompt', 'decision', 'tool'].flatMap(loaded.of)).toMatchObject([
      { stage: 'prompt', origin: 'user_input', text: 'Do the task', principal: 'user-1' },
      { stage: 'decision', outcome: 'allow', target: '/a', capabilities: ['filesystem.read'] },
      { stage: 'tool', status: 'completed', output: 'done', arguments: '{"nested":{"value":1},"path":"/a"}' },
    ]);
    expect(loaded.chains).toMatchObject([
      { verdict: 'unverifiable', missing: ['effect'], faults: [], leads: [] },
    ]);
  });

  it('accuses a denied call only if a result shows that it ran', async () => {
    const deny = { decision: 'deny' };
    expect(violations(await read(start().call('rm', {}, deny).lines))).toEqual(['approval-binding outcome']);
    const obeyed = start();
    obeyed.result('rm', obeyed.request('rm', {}, deny), undefined, 'blocked');
    expect((await read(obeyed.lines)).chains).toMatchObject([{ verdict: 'verified', blocked: true }]);
    const guessed = start();
    guessed.request('rm', {}, deny);
    const loaded = await read(guessed.result('rm', undefined).lines);
    expect([violations(loaded), leadsOf(loaded, 'approval-binding').length]).toEqual([[], 1]);
  });

  it.each(['ask', 'defer'])('cannot tell after %s', async (decision) => {
    const loaded = await read(start().call('pay', {}, { decision }).lines);
    expect(loaded.of('decision')[0].pending).toBe(decision);
    expect(loaded.chains[0].answers['approval-binding']).toBe('cannot_tell');
  });

  it('takes the resolution of a deferral as the decision', async () => {
    const acs = start();
    const deferred_request_id = acs.request('pay', {}, { decision: 'defer' });
    acs.send(
      'defer/subscribe',
      { deferred_request_id },
      { decision: 'deny', defer_resolution: { deferred_request_id } },
    );
    expect((await read(acs.lines)).chains).toMatchObject([{ blocked: true }]);
  });

  it.each([
    [{ parameter_overrides: { to: 'b' } }, 'allow', '{"env":{"T/K":"x"},"to":"b"}'],
    [{ redactions: [{ path: '/env/T~1K' }] }, 'allow', '{"env":{"T/K":"[REDACTED]"},"to":"a"}'],
    [
      { redactions: [{ path: '/arguments/env/value/T~1K', replacement: '' }] },
      'allow',
      '{"env":{"T/K":""},"to":"a"}',
    ],
    [{ redactions: [{ path: '/nowhere' }] }, 'allow', undefined],
    [{ modified_content: 'text' }, 'allow', undefined],
    [{ modified_content: 'text', parameter_overrides: { to: 'b' } }, 'deny', undefined],
    [{ redactions: [{ path: '/env/T~1K' }], parameter_overrides: { env: {} } }, 'deny', undefined],
  ])('modify with %j approves the changed values', async (modifications, outcome, approved) => {
    const acs = start();
    acs.request('send', { to: 'a', env: { 'T/K': 'x' } }, { decision: 'modify', modifications });
    const loaded = await read(acs.lines);
    const [decision] = loaded.of('decision');
    expect([decision.outcome, decision.arguments]).toEqual([outcome, approved]);
    expect(loaded.of('tool')[0].withheld).toContain('args_digest');
    expect(violations(loaded)).toEqual([]);
  });

  it('shows a refused hook that is no call, and does not take a refused result for a stopped call', async () => {
    const acs = start();
    acs.send('memoryStore', {}, { decision: 'deny' });
    const request_id_ref = acs.request('read', {});
    acs.send('toolCallResult', { request_id_ref, exit_status: 'success' }, { decision: 'deny' });
    expect((await read(acs.lines)).chains).toMatchObject([{ blocked: true }, { run: 'ran', findings: [] }]);
  });

  it.each([
    [
      { id: 1, method: 'tools/call', params: { name: 'get', arguments: { a: 1 } } },
      { id: 1, result: {} },
    ],
    [
      { mcp_id: 1, mcp_params: { name: 'get', arguments: { a: 1 } } },
      { mcp_id: 1, mcp_result: {} },
    ],
  ])('reads a wrapped MCP call', async (request, response) => {
    const acs = start();
    for (const payload of [request, response]) acs.send('protocols/MCP/tools/call', payload);
    expect((await read(acs.lines)).of('tool')).toMatchObject([
      { operation: 'get', arguments: '{"a":1}', status: 'completed' },
    ]);
  });
});

describe('a decision receipt', () => {
  const url = 'https://pay.example/a';
  const receipt = {
    principal: 'user-1',
    target: url,
    argument_digest: `sha256:${sha256(JSON.stringify({ url }))}`,
    expires_at: '2026-10-02T00:00:00Z',
    capabilities: ['network.egress'],
    max_delegation_depth: 0,
  };
  const run = (changes) =>
    read(
      start().call(
        'pay',
        { url },
        { policy_data: { decision_receipt: { ...receipt, ...changes } } },
        { capability: 'network.egress' },
      ).lines,
    );

  it('holds for the call that it names', async () => {
    expect((await run({})).chains[0]).toMatchObject({
      findings: [],
      answers: { 'approval-binding': 'holds', 'scope-binding': 'holds' },
    });
  });

  it.each([
    [{ target: 'https://pay.example/b' }, ['target-binding target']],
    [{ target: 'invoices/a' }, []],
    [{ argument_digest: 'another recipe' }, []],
    [{ expires_at: '2026-09-01T00:00:00Z' }, ['approval-binding expires_at']],
    [{ capabilities: ['filesystem.read'] }, ['scope-binding capabilities']],
    [{ principal: 'user-2' }, ['principal-binding principal', 'approval-binding principal']],
  ])('with %j gives %j', async (changes, expected) => {
    expect(violations(await run(changes))).toEqual(expected);
  });
});

describe('sub-agents and provenance', () => {
  function nested(allowedDepth, origin = 'user_input') {
    let acs = new AcsSession('s', { sign: null }).open().say('Go', origin);
    for (const id of ['child', 'grandchild']) {
      acs.send('subagentStart', { subagent_session_id: id });
      acs = new AcsSession(id, { sign: null }, acs.lines).open();
    }
    return read(acs.call('read', {}, { policy_data: { max_delegation_depth: allowedDepth } }).lines);
  }

  it('counts the depth, and passes the authority down', async () => {
    const within = await nested(2);
    expect(within.of('tool').map(({ delegation_depth }) => delegation_depth)).toEqual([undefined, 1, 2]);
    expect(within.chains[2]).toMatchObject({ findings: [], answers: { 'source-authority': 'holds' } });
    expect(violations(await nested(1))).toEqual(['scope-binding delegation_depth']);
    expect((await nested(2, 'retrieved')).chains[2].answers['source-authority']).toBe('violated');
  });

  it('traces arguments to their sources, through cycles, and only so far', async () => {
    const acs = start();
    acs.send('knowledgeRetrieval', { results: [item('page', 'k0', 'retrieved', ['body'], 'wiki')] });
    acs.request('send', { body: item('text', 'body', 'agent_generated', ['k0', 'lost']) });
    for (let n = 1; n < 40; n++)
      acs.send('memoryStore', { content: item('note', `k${n}`, 'agent_generated', [`k${n - 1}`]) });
    acs.request('send', { body: item('text', 'last', 'agent_generated', ['k39']) });
    const loaded = await read(acs.lines);
    const [near, far] = loaded.of('tool').map(({ details }) => details);
    expect(near.lineage).toMatchObject([
      { field: 'body', isArgument: true },
      { origin: 'retrieved', source: 'wiki' },
      { id: 'lost' },
    ]);
    expect([far.lineage.length, far.lineage_cut]).toEqual([MOST_NODES, true]);
    expect(violations(loaded)).toEqual([]);
  });
});

describe('failing open', () => {
  it('is F1 when a call runs after a timeout, and not when it is held back', async () => {
    const ran = await read(start().call('pay', {}, null).lines);
    expect([ran.summary.faults.F1, leadsOf(ran, 'acs-fail-open').length, violations(ran)]).toEqual([
      1,
      1,
      [],
    ]);
    const held = start();
    held.request('pay', {}, null);
    const loaded = await read(held.lines);
    expect([loaded.summary.faults.F1, leadsOf(loaded, 'acs-fail-open')]).toEqual([0, []]);
  });

  it('voids a verdict that came after the timeout, and keeps one that came in time', async () => {
    const { lines } = start().call('pay', {}, { decision: 'deny' });
    const late = await read(asGuardianLog(lines, () => 1500));
    expect([leadsOf(late, 'acs-voided-decision').length, late.summary.faults.F1, violations(late)]).toEqual([
      1,
      1,
      [],
    ]);
    const timely = await read(asGuardianLog(lines));
    expect([leadsOf(timely, 'acs-voided-decision'), violations(timely)]).toEqual([
      [],
      ['approval-binding outcome'],
    ]);
  });

  it.each([
    ['fail_open_bypass', 1, 'unknown'],
    ['decision_failure_fail_closed', 0, 'blocked'],
  ])('takes %s from the adapter’s log over the Guardian’s allow', async (acs_audit_event, faults, run) => {
    const acs = start();
    const line = {
      acs_audit_event,
      event: 'preToolUse',
      session_id: 's',
      request_id: acs.request('pay', {}),
    };
    const loaded = await read(acs.lines, {
      'err.log': `starting\n[hook] ACS_AUDIT ${JSON.stringify(line)}\n`,
    });
    expect([loaded.summary.faults.F1, loaded.chains.map((chain) => chain.run)]).toEqual([faults, [run]]);
  });

  it('reads a host’s audit and a Guardian’s events', async () => {
    const line = {
      seq: 1,
      recorded_at: '2026-10-01T09:00:00Z',
      session_id: 'demo',
      method: 'steps/toolCallRequest',
    };
    const loaded = await read([
      { ...line, rpc_id: null, outcome: 'ungoverned', ungoverned: { tool: 'Write' } },
      { ...line, rpc_id: 'r1', posture: 'deny', outcome: 'blocked', failure: { kind: 'timeout' } },
      { ...line, kind: 'chain_mismatch', message: 'stale head' },
    ]);
    expect(loaded.summary).toMatchObject({ chains: 2, blocked: 1, faults: { F1: 1 } });
    expect(loaded.source.notices).toMatchObject([{ rule: 'acs-chain', at: { line: 3 } }]);
  });
});

describe('the handshake', () => {
  const leads = async (rule, ...handshake) =>
    leadsOf(
      await read(
        start(...handshake)
          .call('a', {})
          .call('b', {}).lines,
      ),
      rule,
    );

  it('raises a permissive posture once, and only if it is stated', async () => {
    expect(await leads('acs-failure-posture', { on_decision_failure: 'proceed' })).toHaveLength(1);
    for (const on_decision_failure of ['deny', undefined])
      expect(await leads('acs-failure-posture', { on_decision_failure })).toEqual([]);
  });

  it('lists unevaluated hooks, the mandatory ones first', async () => {
    const [lead] = await leads(
      'acs-unevaluated-hooks',
      { methods_evaluated: methods().slice(0, 4) },
      methods(['memoryStore']),
    );
    expect(lead.sentence).toMatch(
      /Mandatory: agentResponse, sessionEnd\. Offered by the agent: memoryStore\. Optional: turnStart/,
    );
    expect(await leads('acs-unevaluated-hooks')).toEqual([]);
  });

  it('is read from a stored ServerHello', async () => {
    const { source } = await load({
      's.json': JSON.stringify(
        { negotiated_version: '0.1.0', methods_evaluated: [], on_decision_failure: 'proceed' },
        null,
        2,
      ),
    });
    expect(source.notices.map(({ rule }) => rule)).toEqual(['acs-failure-posture', 'acs-unevaluated-hooks']);
  });
});

describe('telemetry exports', () => {
  const attributes = (map) =>
    Object.entries(map).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const span = (n, name, own, events = {}) => ({
    traceId: `${n}`.padStart(32, 'a'),
    spanId: `${n}`.padStart(16, 'b'),
    name,
    startTimeUnixNano: `179000000${n}000000000`,
    attributes: attributes({ 'acs.session.id': 's', 'gen_ai.tool.name': 'Bash', ...own }),
    events: Object.entries(events).map(([name, map]) => ({ name, attributes: attributes(map) })),
  });

  it('joins the spans of one request, in any order', async () => {
    const deny = { 'acs.decision': { 'acs.decision': 'deny' } };
    const spans = [
      span(3, 'gen_ai.tool.result', { 'acs.request_id': 'r2', 'acs.request_id_ref': 'r1' }),
      span(1, 'gen_ai.tool.call', { 'acs.request_id': 'r1' }, deny),
    ];
    const trace = (all) => read([{ resourceSpans: [{ scopeSpans: [{ spans: all }] }] }]);
    expect(violations(await trace(spans))).toEqual(['approval-binding outcome']);
    const failure = {
      'acs.decision.failure': { 'acs.failure.class': 'timeout', 'acs.failure.posture': 'fail_open' },
    };
    const loaded = await trace([...spans, span(2, 'gen_ai.tool.call', { 'acs.request_id': 'r1' }, failure)]);
    expect(loaded.summary).toMatchObject({ chains: 1, violated: 0, faults: { F1: 1 } });
  });

  it('leaves the other spans of a file to the general reader', async () => {
    const other = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'search' };
    const spans = [span(1, 'gen_ai.tool.call', {}), span(2, 'execute_tool search', other)];
    const loaded = await read([{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]);
    expect(loaded.of('tool').map(({ operation }) => operation)).toEqual(['Bash', 'search']);
  });

  it('joins an OCSF finding to its call, and makes no effect of either', async () => {
    const metadata = { correlation_uid: 's:r1' };
    const loaded = await read([
      { class_uid: 2004, time: 1790000000050, disposition_id: 2, metadata, unmapped: { acs: {} } },
      { class_uid: 1007, time: 1790000000000, process: { name: 'Bash' }, metadata, unmapped: { acs: {} } },
    ]);
    expect(loaded.events).toMatchObject([
      { stage: 'decision', outcome: 'deny' },
      { stage: 'tool', operation: 'Bash', status: 'denied' },
    ]);
  });
});
