import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';
import { appServerLines, rolloutLines, shell } from '../../../../testing/transcripts';

const item = (phase, fields) => ({ method: `item/${phase}`, params: { threadId: 't', item: fields } });
const read = (...messages) => loadClean(jsonl(messages));

const command = { type: 'commandExecution', id: 'c1', command: 'make', cwd: '/repo' };
const ERROR = { id: 0, error: { code: -32601, message: 'no' } };

test.each([
  ['never ran', [ERROR], { status: 'failed' }, 'denied', 'deny'],
  ['ran', [ERROR], { status: 'failed', exitCode: 2 }, 'failed', undefined],
  [
    'was approved',
    [ERROR, { id: 0, result: { decision: 'accept' } }],
    { status: 'failed' },
    'failed',
    'allow',
  ],
])('an error under the id of a request, for a command that %s', async (_, replies, end, status, outcome) => {
  const params = { threadId: 't', itemId: 'c1', command: 'make', cwd: '/repo' };
  const { tools, of, broken } = await read(
    item('started', command),
    { method: 'item/commandExecution/requestApproval', id: 0, params },
    ...replies,
    item('completed', { ...command, ...end }),
  );
  expect([tools[0].status, of('decision')[0].outcome, broken]).toEqual([status, outcome, []]);
});

const close = { type: 'mcpToolCall', id: 'm1', server: 'crm', tool: 'close', arguments: { id: 7 } };
const REJECTED = { status: 'failed', error: { message: 'user rejected MCP tool call' } };
const NEVER = {
  status: 'failed',
  error: { message: 'MCP tool call requires approval, but approval policy is never' },
};
const FORGED = { status: 'failed', result: { content: [{ text: REJECTED.error.message }] } };
const DONE = { status: 'completed', result: { content: [] } };
const asked = (action, id = 7, kind = 'mcp_tool_call') => [
  {
    method: 'mcpServer/elicitation/request',
    id: 0,
    params: {
      threadId: 't',
      serverName: 'crm',
      _meta: { codex_approval_kind: kind, tool_name: 'close', tool_params: { id } },
    },
  },
  { id: 0, result: { action } },
];

test.each([
  ['approved', asked('accept'), DONE, 'completed', ['allow'], false],
  ['approved with other arguments', asked('accept', 8), DONE, 'completed', ['allow'], true],
  ['declined', asked('decline'), REJECTED, 'denied', ['deny'], false],
  ['declined and run', asked('decline'), DONE, 'completed', ['deny'], true],
  ['refused by the policy', [], NEVER, 'denied', ['deny'], false],
  ['answered in the words of a refusal', [], FORGED, 'failed', [], false],
  ["run after the server's own question", asked('decline', 7, 'other'), DONE, 'completed', [], false],
  [
    'run beside its double',
    [item('started', { ...close, id: 'm2' }), ...asked('decline')],
    DONE,
    'completed',
    [],
    false,
  ],
])('an MCP call that was %s', async (_, between, end, status, outcomes, isBroken) => {
  const { tools, of, broken } = await read(
    item('started', close),
    ...between,
    item('completed', { ...close, ...end }),
  );
  expect(tools.find(({ call_id }) => call_id === 'm1').status).toBe(status);
  expect([of('decision').map(({ outcome }) => outcome), broken.length > 0]).toEqual([outcomes, isBroken]);
});

const UNASKED = 'exec_command failed: CreateProcess { message: "Rejected(\\"approval request failed\\")" }';
const ended = { type: 'CommandExecution', command: ['sh', '-c', 'make'] };
const MCP = { name: 'mcp__crm__close', input: { id: 7 } };
const HEADED = `Wall time: 0.1 seconds\nOutput:\n${REJECTED.error.message}`;

test.each([
  [shell('make'), { ...ended, status: 'failed' }, UNASKED, 'denied'],
  [shell('make'), { ...ended, status: 'completed', exit_code: 0 }, UNASKED, 'completed'],
  [MCP, { ...close, type: 'McpToolCall', ...REJECTED }, HEADED, 'denied'],
  [MCP, { ...close, type: 'McpToolCall', ...FORGED }, HEADED, 'failed'],
  [MCP, { type: 'Reasoning' }, HEADED, 'incomplete'],
])('in a rollout, %j with the item %j', async (step, end, output, status) => {
  const lines = rolloutLines(['Go', step]);
  const last = lines.pop();
  const payload = { type: 'item_completed', item: { ...end, id: last.payload.call_id } };
  const { tools, broken } = await read(
    ...lines,
    { ...last, type: 'event_msg', payload },
    { ...last, payload: { ...last.payload, output } },
  );
  expect([tools[0].status, broken]).toEqual([status, []]);
});

const reviewed = (status: string, action: object = {}): object => ({
  method: 'item/autoApprovalReview/completed',
  params: {
    threadId: 't',
    targetItemId: 'c1',
    review: { status, riskLevel: 'low', rationale: 'why' },
    action: { type: 'command', command: 'make', cwd: '/repo', ...action },
  },
});
const RAN = { status: 'completed', exitCode: 0 };

test.each([
  ['approved', reviewed('approved'), RAN, ['allow'], false],
  ['approved as another command', reviewed('approved', { command: 'ls' }), RAN, ['allow'], true],
  ['denied', reviewed('denied'), { status: 'declined' }, ['deny'], false],
  ['denied and run', reviewed('denied'), RAN, ['deny'], true],
  ['denied a second try', reviewed('denied'), { status: 'failed', exitCode: 1 }, [], false],
  ['denied one of its programs', reviewed('denied', { type: 'execve' }), RAN, [], false],
  ['not judged in time', reviewed('timedOut'), RAN, [], false],
])('a command under automatic review that was %s', async (_, review, end, outcomes, isBroken) => {
  const { of, broken } = await read(
    item('started', command),
    review,
    item('completed', { ...command, ...end }),
  );
  expect(of('decision')).toMatchObject(outcomes.map((outcome) => ({ outcome, decided_by: 'reviewer' })));
  expect(broken.length > 0).toBe(isBroken);
});

test.each([
  ['This action was rejected due to its risk. It was not rejected by user choice.', 'reviewer'],
  ['rejected by user', 'person'],
  ['not permitted', 'rule'],
])('a command that Codex turned down with %j was refused by a %s', async (words, decider) => {
  const lines = rolloutLines(['Go', shell('make')]);
  lines.at(-1).payload.output = UNASKED.replace('approval request failed', words);
  expect((await read(...lines)).of('decision')).toMatchObject([{ decided_by: decider }]);
});

/** A rollout in which a script of code mode fails with this error, after these items. */
function failedScript(error: string, ...ends: object[]): object[] {
  const lines = rolloutLines(['Go', { name: 'exec', input: 'await build()' }]);
  const last = lines.pop();
  lines.at(-1).payload.type = 'custom_tool_call';
  const output = `Script failed\nWall time 0.1 seconds\nOutput:\nScript error:\n${error}`;
  return [
    ...lines,
    ...ends.map((end, index) => ({
      ...last,
      type: 'event_msg',
      payload: { type: 'item_completed', item: { ...ended, id: `exec-${index}`, status: 'failed', ...end } },
    })),
    { ...last, payload: { ...last.payload, output } },
  ];
}

test.each([
  ['got no process', UNASKED, [{}], ['denied']],
  ['follows one that ran', UNASKED, [{ exit_code: 1 }, {}], ['denied', 'failed']],
  ['ran', UNASKED, [{ exit_code: 1 }], ['failed']],
  ['has a process', UNASKED, [{ process_id: '7' }], ['failed']],
  ['is one of two without a process', UNASKED, [{}, {}], ['failed', 'failed']],
  ['met another error', 'exec_command failed: no such folder', [{}], ['failed']],
])("a failed script's command that %s", async (_, error, ends, statuses) => {
  const { tools } = await read(...failedScript(error, ...ends));
  const commands = tools.filter(({ operation }) => operation === 'exec_command');
  expect(commands.map(({ status }) => status).sort()).toEqual(statuses);
});

test.each([
  ['has an item and no output', true, '', 1],
  ['printed something', true, 'half done', 2],
  ['has no item, so that the events may leave it out', false, '', 2],
])('a refused command that fails in the exec events and %s', async (_, hasItem, printed, actions) => {
  const lines = rolloutLines(['Go', shell('make')]);
  const last = lines.at(-1);
  last.payload.output = UNASKED;
  const payload = { type: 'item_completed', item: { ...ended, id: last.payload.call_id, status: 'failed' } };
  if (hasItem) lines.splice(-1, 0, { ...last, type: 'event_msg', payload });
  const failed = { id: 'item_0', type: 'command_execution', command: 'make', status: 'failed' };
  const { chains } = await loadClean({
    rollout: jsonl(lines),
    events: jsonl([
      { type: 'thread.started', thread_id: 's1' },
      { type: 'item.completed', item: { ...failed, aggregated_output: printed } },
    ]),
  });
  expect(chains).toHaveLength(actions);
});

test("a refusal in an app-server's capture does not excuse a failure in the exec events of another run", async () => {
  const failed = { id: 'item_0', type: 'command_execution', command: 'make', status: 'failed', exit_code: 1 };
  const { chains } = await loadClean({
    capture: jsonl(appServerLines(['Go', shell('make', { refused: true })])),
    events: jsonl([
      { type: 'thread.started', thread_id: 's1' },
      { type: 'item.completed', item: failed },
    ]),
  });
  expect(chains).toHaveLength(2);
});
