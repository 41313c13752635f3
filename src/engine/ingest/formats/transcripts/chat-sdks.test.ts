import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';

const [A, B] = ['a', 'b'].map((letter) => `call_${letter.repeat(20)}`);
const ASK = { role: 'user', content: 'Remove it.' };
const input = { path: '/a' };

/** Each call as its status and its decision, and the verdicts. */
async function outline(...records: object[]): Promise<string> {
  const { source, tools, of, chains } = await loadClean(jsonl(records));
  expect(source.format).toBe('chat-messages');
  return [
    ...tools.map(({ status }) => status),
    ...of('decision').flatMap(({ outcome, pending, decided_by }) => [outcome ?? pending, decided_by ?? []]),
    ...chains.map(({ verdict }) => verdict),
  ]
    .flat()
    .join(' ');
}

const asking = (isAutomatic?: boolean): object => ({
  role: 'assistant',
  content: [
    { type: 'tool-call', toolCallId: A, toolName: 'remove', input },
    { type: 'tool-approval-request', approvalId: 'q', toolCallId: A, isAutomatic },
  ],
});
const answer = (approved: boolean): object => ({ type: 'tool-approval-response', approvalId: 'q', approved });
const result = (type: string, value: unknown = 'said'): object => ({
  type: 'tool-result',
  toolCallId: A,
  output: { type, value },
});
const told = (...content: object[]): object => ({ role: 'tool', content });

test.each([
  ['not answered', [], 'incomplete ask unverifiable'],
  ['approved, with no result', [answer(true)], 'incomplete allow not_recorded unverifiable'],
  ['approved and run', [answer(true), result('text')], 'completed allow not_recorded unverifiable'],
  ['approved and failed', [answer(true), result('error-text')], 'failed allow not_recorded unverifiable'],
  ['refused', [answer(false)], 'denied deny not_recorded verified'],
  ['refused, and told so', [answer(false), result('execution-denied')], 'denied deny not_recorded verified'],
  ['refused with an error', [answer(false), result('error-text')], 'denied deny not_recorded verified'],
  ['refused and run', [answer(false), result('text')], 'completed deny not_recorded violated'],
])("a call of Vercel's SDK that was %s", async (_, parts, expected) => {
  const messages = [ASK, asking(), ...parts.map((part) => told(part))];
  expect(await outline({ messages })).toBe(expected);
  expect(await outline({ messages }, { messages })).toBe(expected);
});

test('an automatic answer is that of a rule', async () => {
  const messages = [ASK, asking(true), told(result('execution-denied'), answer(false))];
  expect(await outline({ messages })).toBe('denied deny rule verified');
});

test.each([
  [true, 'failed'],
  [false, 'completed'],
])("an MCP result with isError %s in Vercel's SDK is %s", async (isError, status) => {
  const messages = [ASK, asking(), told(result('json', { content: [], isError }))];
  expect((await loadClean(jsonl([{ messages }]))).tools).toMatchObject([{ status }]);
});

const shown = (fields: object): object => ({ type: 'tool-remove', toolCallId: A, input, ...fields });
const approval = (approved?: boolean): object => ({ approval: { id: 'q', approved } });
const older = (fields: object): object => ({
  type: 'tool-invocation',
  toolInvocation: { toolCallId: A, toolName: 'remove', args: input, ...fields },
});

test.each([
  [shown({ state: 'input-available' }), 'incomplete unverifiable'],
  [shown({ state: 'output-available', output: 'ok' }), 'completed unverifiable'],
  [shown({ state: 'output-available', output: 'so far', preliminary: true }), 'incomplete unverifiable'],
  [shown({ type: 'dynamic-tool', toolName: 'remove', state: 'output-error' }), 'failed unverifiable'],
  [shown({ state: 'approval-requested', ...approval() }), 'incomplete ask unverifiable'],
  [shown({ state: 'output-denied', ...approval(false) }), 'denied deny not_recorded verified'],
  [shown({ state: 'output-available', ...approval(true) }), 'completed allow not_recorded unverifiable'],
  [older({ state: 'call' }), 'incomplete unverifiable'],
  [older({ state: 'result', result: 'ok' }), 'completed unverifiable'],
])("the part %j of Vercel's UI messages is %s", async (part, expected) => {
  const messages = [
    { role: 'user', parts: [{ type: 'text', text: ASK.content }] },
    { role: 'assistant', parts: [{ type: 'step-start' }, part] },
  ];
  expect(await outline(...messages)).toBe(expected);
  const { tools, prompts } = await loadClean(jsonl(messages));
  expect([prompts, tools]).toMatchObject([[{ text: ASK.content }], [{ operation: 'remove', target: '/a' }]]);
});

const call = { type: 'function_call', name: 'remove', arguments: JSON.stringify(input) };

test.each([
  [{ type: 'function_call', callId: B }, { type: 'function_call_result', callId: B }, 'completed'],
  [{ type: 'apply_patch_call', callId: B }, { type: 'apply_patch_call_output', callId: B }, 'completed'],
  [{ type: 'local_shell_call', call_id: B }, { type: 'local_shell_call_output', id: B }, 'completed'],
  [{ type: 'tool_search_call', call_id: null }, { type: 'tool_search_output', call_id: null }, 'completed'],
])('the result of %j is not given to the call before it', async (second, output, status) => {
  const { tools } = await loadClean(
    jsonl([ASK, { ...call, call_id: A }, second, { output: 'ok', ...output }]),
  );
  expect(tools.map((tool) => [tool.call_id === A, tool.status]).sort()).toEqual([
    [false, status],
    [true, 'incomplete'],
  ]);
});

const NOT_APPROVED = 'Tool execution was not approved.';
const exited = (outcome: object, stderr = ''): object[] => [
  { stdout: '', stderr, outcome: { type: 'exit', ...outcome } },
];

test.each([
  [{ output: { type: 'text', text: 'gone' } }, 'completed', 'gone'],
  [{ output: { type: 'text', text: NOT_APPROVED } }, 'incomplete', NOT_APPROVED],
  [{ output: NOT_APPROVED }, 'incomplete', NOT_APPROVED],
  [{ output: `It said: ${NOT_APPROVED}` }, 'completed', `It said: ${NOT_APPROVED}`],
  [{ output: exited({ exit_code: 0 }, NOT_APPROVED) }, 'incomplete', NOT_APPROVED],
  [{ output: exited({ exitCode: 2 }) }, 'failed', undefined],
  [{ output: exited({ exitCode: 0 }) }, 'completed', undefined],
  [{ output: exited({ exitCode: null }) }, 'incomplete', undefined],
  [{ output: 'An error occurred while running the tool. Try later.' }, 'failed', expect.any(String)],
  [{ output: 'no file', status: 'failed' }, 'failed', 'no file'],
  [{ status: 'failed' }, 'failed', undefined],
  [{ output: 'half', status: 'incomplete' }, 'incomplete', 'half'],
])('an output item with %j is %s', async (fields, status, output) => {
  const item = { type: 'function_call_output', call_id: A, ...fields };
  const { tools } = await loadClean(jsonl([ASK, { ...call, call_id: A }, item]));
  expect([tools[0].status, tools[0].output]).toEqual([status, output]);
});

test.each([
  ['delete_file', 'delete'],
  ['update_file', undefined],
])('a patch of the type %s names its file', async (type, privilege) => {
  const { tools } = await loadClean(
    jsonl([ASK, { type: 'apply_patch_call', call_id: A, operation: { type, path: '/a' } }]),
  );
  expect([tools[0].target, tools[0].access, tools[0].privilege]).toEqual(['/a', 'write', privilege]);
});

test.each([
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['incomplete', 'incomplete'],
  ['calling', 'incomplete'],
])('a hosted call with the status %s is %s', async (stated, status) => {
  const { tools } = await loadClean(jsonl([ASK, { ...call, type: 'mcp_call', id: A, status: stated }]));
  expect(tools).toMatchObject([{ status }]);
});
