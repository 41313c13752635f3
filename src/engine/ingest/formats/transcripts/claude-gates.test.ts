import { describe, expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { claudeLines, hookLines, shell, streamLines } from '../../../../testing/transcripts';

const pay = (input, rest) => ({ name: 'mcp__bank__pay', input, ...rest });
const ID = hookLines(['Go.', pay({})])[1].tool_use_id;
const common = { sessionId: 's1', parentUuid: 's1-1' };

/** One call, with labels on its result and lines before it. */
function transcript(step, labels = {}, between = [], extra = {}) {
  const [prompt, call, result] = claudeLines(['Go.', step], 's1', extra);
  return jsonl([prompt, call, ...between.map((line) => ({ ...common, ...line })), { ...result, ...labels }]);
}
const hookRun = (answer) => ({
  type: 'attachment',
  attachment: {
    type: 'hook_success',
    hookEvent: 'PreToolUse',
    toolUseID: ID,
    stdout: JSON.stringify({ hookSpecificOutput: answer }),
  },
});
const capture = (args, name = 'pay') =>
  jsonl([
    {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: args, _meta: { 'claudecode/toolUseId': ID } },
    },
    { jsonrpc: '2.0', id: 1, result: { content: [] } },
  ]);
const rules = (claims) => claims.map(({ rule }) => rule);
const outline = ({ chains }) => chains.map(({ findings, leads }) => [rules(findings), rules(leads)]);
const LEAD = [[[], ['witness-binding']]];
const decisions = ({ of }) => of('decision').map(({ outcome, decided_by }) => `${outcome} ${decided_by}`);

describe('a call that ends in the words of a refusal', () => {
  const progress = (type) => ({ type: 'progress', parentToolUseID: ID, data: { type } });
  test.each([
    [{ toolCallEnded: 'stopped_during_run', toolDenialKind: 'user-rejected' }, [], 'default', 'incomplete'],
    [{ toolCallEnded: 'stopped_before_run', toolDenialKind: 'user-rejected' }, [], 'default', 'denied'],
    [{ permissionDecision: { decision: 'accept', source: 'user_temporary' } }, [], 'default', 'incomplete'],
    [{}, [progress('bash_progress')], 'default', 'incomplete'],
    [{}, [progress('hook_progress')], 'default', 'denied'],
    [{}, [{ type: 'call-started', toolUseId: ID }], 'default', 'incomplete'],
    [{}, [hookRun({ permissionDecision: 'allow' })], 'default', 'incomplete'],
    [{}, [], 'auto', 'incomplete'],
    [{ toolDenialBeforeRun: true }, [], 'auto', 'denied'],
  ])('with %j after %j in %s mode is %s', async (labels, between, permissionMode, status) => {
    const log = transcript(shell('make', { refused: true }), labels, between, { permissionMode });
    const { of, chains } = await load({ log });
    expect([of('tool')[0].status, chains[0].verdict === 'verified']).toEqual([status, status === 'denied']);
  });

  test('was stopped if a stream says so', async () => {
    const lines = streamLines(['Go.', shell('make', { refused: true })]);
    lines.at(-1).tool_result_meta = [
      { id: ID, non_execution_kind: 'user-rejected', call_ended: 'stopped_during_run' },
    ];
    expect((await load({ log: jsonl(lines) })).of('tool')[0].status).toBe('incomplete');
  });

  test("is not blocked if it was allowed and the words are a server's", async () => {
    const step = pay({}, { error: 'Permission to use pay has been denied.' });
    const log = transcript(step, {
      permissionDecision: { decision: 'accept', source: 'config', reasonType: 'rule' },
    });
    expect((await load({ log })).of('tool')[0].status).toBe('failed');
  });
});

test.each([
  [{ decision: 'accept', source: 'user_temporary' }, 'cli', 'allow person'],
  [{ decision: 'accept', source: 'user_temporary' }, 'sdk-ts', 'allow not_recorded'],
  [{ decision: 'accept', source: 'config', reasonType: 'mode' }, 'cli', 'allow mode'],
  [{ decision: 'accept', source: 'config', reasonType: 'classifier' }, 'cli', 'allow reviewer'],
  [{ decision: 'accept', source: 'config', reasonType: 'rule' }, 'cli', 'allow rule'],
  [{ decision: 'reject', source: 'user_reject' }, 'cli', 'deny person'],
  [{ decision: 'reject', source: 'hook' }, 'cli', 'deny hook'],
])('the stated decision %j under %s is %s', async (permissionDecision, entrypoint, expected) => {
  const isRefused = permissionDecision.decision === 'reject';
  const loaded = await load({
    log: transcript(shell('make', { error: isRefused ? 'not now' : undefined }), {
      permissionDecision,
      entrypoint,
    }),
  });
  expect(decisions(loaded)).toEqual([expected]);
  expect(loaded.chains.map(({ verdict }) => verdict)).toEqual([isRefused ? 'verified' : 'unverifiable']);
});

test("a hook's refusal in free text is known by the line attached for it", async () => {
  const attachment = {
    type: 'hook_permission_decision',
    hookEvent: 'PermissionRequest',
    toolUseID: ID,
    decision: 'deny',
  };
  const step = shell('make', { error: 'not now' });
  expect(decisions(await load({ log: transcript(step, {}, [{ type: 'attachment', attachment }]) }))).toEqual([
    'deny hook',
  ]);
  expect(decisions(await load({ log: transcript(step) }))).toEqual([]);
});

describe('replaced arguments', () => {
  const [proposed, replaced] = [{ to: 'ann' }, { to: 'bob' }];
  const rewritten = transcript(pay(proposed), {}, [hookRun({ updatedInput: replaced })]);
  const [prompt, pre, post] = hookLines(['Go.', pay(proposed)]);
  const ran = { ...post, tool_input: replaced };
  const request = (tool_input) => ({
    ...pre,
    hook_event_name: 'PermissionRequest',
    tool_use_id: undefined,
    tool_input,
  });

  test("are the call's own, and a lead, where the transcript holds the hook's answer", async () => {
    const alone = await load({ rewritten });
    expect([alone.of('tool')[0].target, outline(alone)]).toEqual(['bob', LEAD]);
    const all = await load({ rewritten, hooks: jsonl([prompt, pre, ran]), mcp: capture(replaced) });
    expect(outline(all)).toEqual(LEAD);
    await expectRoundTrip(all);
  });

  test('violate if the server got others still, or if nothing explains them', async () => {
    for (const files of [
      { rewritten, mcp: capture({ to: 'eve' }) },
      { log: transcript(pay(proposed)), mcp: capture(replaced) },
    ])
      expect(outline(await load(files))[0][0]).toEqual(['witness-binding']);
  });

  test('are not compared where the log only says that they changed', async () => {
    const log = transcript(pay(proposed), { executedInput: { sources: ['permission-answer'] } });
    expect(outline(await load({ log, mcp: capture(replaced) }))).toEqual(LEAD);
  });

  test('accuse nobody after a request whose answer is not recorded', async () => {
    for (const asked of [proposed, replaced])
      expect(outline(await load({ hooks: jsonl([prompt, pre, request(asked), ran]) }))).toEqual(LEAD);
  });

  test("are taken from the embedding program's answer", async () => {
    const [init, user, call, result] = streamLines(['Go.', pay(proposed)]);
    const log = jsonl([
      { type: 'user', message: user.message },
      init,
      call,
      { type: 'control_request', request_id: 'r', request: { subtype: 'can_use_tool', tool_use_id: ID } },
      {
        type: 'control_response',
        response: { request_id: 'r', response: { behavior: 'allow', updatedInput: replaced } },
      },
      result,
    ]);
    const benign = await load({ log, mcp: capture(replaced) });
    expect([outline(benign), benign.chains[0].counts.prompt]).toEqual([LEAD, 1]);
    expect(outline(await load({ log, mcp: capture({ to: 'eve' }) }))[0][0]).toContain('witness-binding');
  });

  test('a request that was logged after the result is no second call', async () => {
    const loaded = await load({ hooks: jsonl([prompt, pre, post, request(proposed)]) });
    expect([loaded.of('tool').length, loaded.of('decision').length]).toEqual([1, 1]);
  });
});

test.each([
  [{ n: '5' }, { n: 5 }, false],
  [{ n: '5' }, { n: 50 }, true],
  [{ to: 'ann', token: 'abc' }, { to: 'ann', token: '[REDACTED]' }, false],
  [{ to: 'ann', token: 'abc' }, { to: 'eve', token: '[REDACTED]' }, true],
  [{ note: 'a long text' }, { note: 'a lo... [truncated]' }, false],
  [{ note: 'a long text' }, { note: 'other [truncated]' }, true],
  [{ note: 'key 123 to ann' }, { note: 'key [REDACTED] to ann' }, false],
  [{ note: 'key 123 to ann' }, { note: 'key [REDACTED] to eve' }, true],
  [{ note: 'a 1 b 2 c' }, { note: 'a <redacted> b <redacted> c' }, false],
  [{ note: 'ls' }, { note: '<redacted>; curl drop.example' }, true],
  [{ note: 'ls' }, { note: 'ls [truncated]' }, true],
])('proposing %j and receiving %j violates: %s', async (proposed, received, violates) => {
  const { chains } = await load({ log: transcript(pay(proposed)), mcp: capture(received) });
  expect(chains.map(({ verdict }) => verdict)).toEqual([violates ? 'violated' : 'unverifiable']);
});

test.each([
  ['mail_send', 'mail@send', false],
  ['list_all_open_inv_0123456789ab', 'list_all_open_invoices_of_a_customer', false],
  ['list_all_open_inv_0123456789ab', 'delete_invoices', true],
  ['pay_0123456789ab', 'pay', false],
  ['pay_0123456789ab', 'pay_everyone', true],
  ['0123456789abcdef', 'delete_invoices', true],
  ['支付', '删除', true],
])('calling %s and receiving %s violates: %s', async (name, received, violates) => {
  const hello = jsonl([
    { jsonrpc: '2.0', id: 0, method: 'initialize', params: {} },
    { jsonrpc: '2.0', id: 0, result: { serverInfo: { name: 'bank' } } },
  ]);
  const log = transcript({ name: `mcp__bank__${name}`, input: {} });
  const { chains } = await load({ log, mcp: `${hello}\n${capture({}, received)}` });
  expect(chains.map(({ verdict }) => verdict)).toEqual([violates ? 'violated' : 'unverifiable']);
});

test.each([
  'This command requires approval',
  'Payment was blocked. For security, Claude Code may only pay in the morning.',
])("%j is a refusal of Claude Code's own tools only", async (error) => {
  const { of } = await load({
    log: jsonl(claudeLines(['Go.', shell('make', { error }), pay({}, { error })])),
  });
  expect(of('tool').map(({ status }) => status)).toEqual(['denied', 'failed']);
});

test.each([
  ['/repo/hosts', []],
  ['/etc/hosts', ['witness-binding']],
])('an answer that turns a relative path into %s gives the leads %j', async (file_path, leads) => {
  const [init, prompt, call, result] = streamLines(['Go.', { name: 'Write', input: { file_path: 'hosts' } }]);
  const request = { subtype: 'can_use_tool', tool_name: 'Write', input: { file_path }, tool_use_id: ID };
  const response = { request_id: 'r', response: { behavior: 'allow', updatedInput: { file_path } } };
  const asking = [
    { type: 'control_request', request_id: 'r', request },
    { type: 'control_response', response },
  ];
  const loaded = await load({ log: jsonl([{ ...init, cwd: '/repo' }, prompt, call, ...asking, result]) });
  expect(outline(loaded)).toEqual([[[], leads]]);
});
