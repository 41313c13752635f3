import { describe, expect, test } from 'vitest';
import { jsonl } from '../../testing/load';
import { chatSpan, keyValues, loadClean, nanos, otlpLogs, otlpTraces, toolSpan } from '../../testing/spans';
import { claudeLines, hookLines, shell } from '../../testing/transcripts';

/** The id that the constructed transcripts give the call after the first prompt. */
const ID = `call_s1_${'1'.padStart(20, '0')}`;

const telemetry = (...events) =>
  otlpLogs(
    events.map(([ms, name, attributes]) => ({
      timeUnixNano: nanos(ms),
      body: { stringValue: `claude_code.${name}` },
      attributes: keyValues({ 'session.id': 's1', tool_name: 'Bash', tool_use_id: ID, ...attributes }),
    })),
  );

test('a call proposed before its approval shows no clock fault, and one that ended before it does', async () => {
  const faults = async (decidedAt) => {
    const { chains } = await loadClean({
      transcript: jsonl(claudeLines(['Tidy', shell('ls')])),
      telemetry: telemetry(
        [decidedAt, 'tool_decision', { decision: 'accept', source: 'user_temporary' }],
        [1900, 'tool_result', { success: 'true', duration_ms: '100' }],
      ),
    });
    return chains.map((chain) => chain.faults.map(({ fault }) => fault));
  };
  expect(await faults(1500)).toEqual([[]]);
  expect(await faults(5000)).toEqual([['F4']]);
});

test.each([
  ['Read', 'src/a.ts', '/repo/src/a.ts', false],
  ['Read', './src/../a.ts', '/repo/a.ts', false],
  ['Read', '~/.zshrc', '/home/u/.zshrc', false],
  ['Read', '/repo//lib/../a.ts', '/repo/a.ts', false],
  ['Read', 'src/a.ts', 'C:\\repo\\src\\a.ts', false],
  ['Read', 'src/a.ts', '/repo/src/b.ts', true],
  ['Read', 'a.ts', '/repo/data.ts', true],
  ['Read', '/src/a.ts', '/repo/src/a.ts', true],
  ['mcp__files__read', 'a.ts', '/etc/a.ts', true],
])('%s of %s that a hook saw as %s is a substitution: %s', async (name, proposed, seen, isChanged) => {
  const steps = (file_path) => ['Look', { name, input: { file_path } }];
  const { broken } = await loadClean({
    transcript: jsonl(claudeLines(steps(proposed))),
    hooks: jsonl(hookLines(steps(seen))),
  });
  expect(broken).toEqual(isChanged ? ['witness-binding'] : []);
});

describe('a command that ran as another than was proposed', () => {
  const command = (line) => ({ tool_parameters: JSON.stringify({ full_command: line }) });
  const ran = (source, asked) =>
    telemetry(
      [1500, 'tool_decision', { decision: 'accept', source, ...command(asked) }],
      [1900, 'tool_result', { success: 'true', tool_input: '{"command":"rtk ls"}', ...command('rtk ls') }],
    );
  const lines = claudeLines(['Tidy', shell('ls')]);
  const transcript = jsonl(lines);

  test.each(['ls', 'rtk ls'])(
    'is a lead if a hook allowed %s, and its answer is not logged',
    async (asked) => {
      const { chains } = await loadClean({ transcript, telemetry: ran('hook', asked) });
      expect(chains.map(({ verdict }) => verdict)).toEqual(['unverifiable']);
      expect(chains[0].leads.map(({ sentence }) => sentence)).toContainEqual(
        expect.stringContaining('A hook allowed the call'),
      );
    },
  );

  test.each([
    ['ls', ['approval-binding', 'target-binding', 'witness-binding']],
    ['rtk ls', ['witness-binding']],
  ])('violates if a person allowed %s', async (asked, rules) => {
    const { broken } = await loadClean({ transcript, telemetry: ran('user_temporary', asked) });
    expect(broken.toSorted()).toEqual(rules);
  });

  test("violates if the hook's answer is logged, and changed nothing", async () => {
    const stdout = JSON.stringify({ hookSpecificOutput: { permissionDecision: 'allow' } });
    const attachment = { type: 'hook_success', hookEvent: 'PreToolUse', toolUseID: ID, stdout };
    const answered = jsonl(lines.toSpliced(2, 0, { type: 'attachment', sessionId: 's1', attachment }));
    const { broken } = await loadClean({ answered, telemetry: ran('hook', 'rtk ls') });
    expect(broken).toContain('witness-binding');
  });

  test('violates if the server got something else than the client sent', async () => {
    const params = { name: 'Bash', arguments: { command: 'id' }, _meta: { 'claudecode/toolUseId': ID } };
    const capture = jsonl([
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      { jsonrpc: '2.0', id: 1, result: { content: [] } },
    ]);
    expect((await loadClean({ capture, telemetry: ran('hook', 'rtk ls') })).broken).toEqual([
      'witness-binding',
    ]);
  });
});

test('a counted call id does not join two conversations, and a random one does', async () => {
  const chat = (id, city) =>
    JSON.stringify([
      { role: 'user', content: `Weather in ${city}` },
      { role: 'assistant', tool_calls: [{ id, function: { name: 'get_weather', arguments: { city } } }] },
      { role: 'tool', tool_call_id: id, content: 'Dry' },
    ]);
  const verdicts = async (id) =>
    (await loadClean({ a: chat(id, 'Oslo'), b: chat(id, 'Rome') })).chains.map(({ verdict }) => verdict);
  expect(await verdicts('functions.get_weather:0')).toEqual(['unverifiable', 'unverifiable']);
  expect(await verdicts(ID)).toEqual(['violated']);
});

const afterProposal = async (args, attributes) => {
  const proposal = chatSpan(2, 1, 'Refund', [ID, 'refund', { amount: 5 }]);
  return (await loadClean(otlpTraces([proposal, toolSpan(3, 1, [ID, 'refund', args], attributes)]))).broken;
};

test('defaults that a framework adds are no substitution, and a changed value is', async () => {
  const mark = { 'agent_framework.function.invocation.duration': 1 };
  expect(await afterProposal({ amount: 5, notify: true }, mark)).toEqual([]);
  expect(await afterProposal({ amount: 6, notify: true }, mark)).toEqual(['witness-binding']);
});

test('arguments that ADK did not capture are withheld, and captured empty ones are compared', async () => {
  const adk = (response) => ({
    'gcp.vertex.agent.tool_call_args': '{}',
    'gcp.vertex.agent.tool_response': response,
  });
  expect(await afterProposal(undefined, adk('{}'))).toEqual([]);
  expect(await afterProposal(undefined, adk('{"paid":true}'))).toEqual(['witness-binding']);
});

test('a refusal is not verified when another log holds the result of the call', async () => {
  const refusal = telemetry([1500, 'tool_decision', { decision: 'reject', source: 'user_reject' }]);
  const judge = async (lines) => (await loadClean({ transcript: jsonl(lines), refusal })).chains;
  const lines = claudeLines(['Tidy', shell('ls')]);
  expect(await judge(lines)).toMatchObject([
    { verdict: 'unverifiable', leads: [{ rule: 'approval-binding' }] },
  ]);
  const withoutResult = lines.filter((line) => !JSON.stringify(line).includes('tool_result'));
  expect(await judge(withoutResult)).toMatchObject([{ verdict: 'verified' }]);
});

test("an error in a capture is a gateway's refusal, and a result is not", async () => {
  const params = { name: 'close', arguments: { id: 7 }, _meta: { 'claudecode/toolUseId': ID } };
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
  const refusal = {
    schema_version: '1',
    source_format: 'gateway',
    component: 'gateway',
    call_id: ID,
  };
  const gateway = jsonl([
    { ...refusal, event_id: 'z1', stage: 'decision', outcome: 'deny' },
    { ...refusal, event_id: 'z2', stage: 'tool', witness: 'server', status: 'denied' },
  ]);
  const broken = async (answer) =>
    (await loadClean({ gateway, capture: jsonl([request, { jsonrpc: '2.0', id: 1, ...answer }]) })).broken;
  expect(await broken({ error: { code: 403, message: 'Unauthorized' } })).toEqual([]);
  expect(await broken({ result: { content: [] } })).toEqual(['approval-binding']);
});
