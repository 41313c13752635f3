import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';
import { rolloutLines, shell } from '../../../../testing/transcripts';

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
