import { expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';

const ID = 'call_0123456789abcdefghij';
const ASK = { role: 'user', content: 'Remove it.' };
const input = { path: '/a' };
const args = JSON.stringify(input);

async function read(...records) {
  const loaded = await load({ log: jsonl(records) });
  expect(loaded.source).toMatchObject({ format: 'chat-messages', rejected: 0 });
  await expectRoundTrip(loaded);
  return loaded;
}

const answer = { role: 'assistant', tool_calls: [{ id: ID, function: { name: 'remove', arguments: args } }] };
const vercel = (output) => ({
  messages: [
    ASK,
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId: ID, toolName: 'remove', input }] },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId: ID, output }] },
  ],
});
const hosted = (is_error) => ({
  messages: [
    ASK,
    {
      role: 'assistant',
      content: [
        { type: 'mcp_tool_use', id: ID, name: 'remove', server_name: 'files', input },
        { type: 'mcp_tool_result', tool_use_id: ID, is_error, content: 'said' },
      ],
    },
  ],
});

test.each([
  ["Vercel's parts", [vercel({ type: 'text', value: 'ok' })], 'completed'],
  ["Vercel's error", [vercel({ type: 'error-text', value: 'no' })], 'failed'],
  ["Vercel's denial", [vercel({ type: 'execution-denied' })], 'denied'],
  ['a tool that the provider ran', [hosted(false)], 'completed'],
  ['one that failed there', [hosted(true)], 'failed'],
  [
    'a Responses request',
    [
      {
        input: [
          ASK,
          { type: 'function_call', call_id: ID, name: 'remove', arguments: args },
          { type: 'function_call_output', call_id: ID, output: 'ok' },
        ],
      },
    ],
    'completed',
  ],
  [
    'a response beside its request',
    [{ request: { messages: [ASK] }, response: { choices: [{ message: answer }] } }],
    'incomplete',
  ],
  [
    'a response that the next request repeats',
    [
      { request: { messages: [ASK] }, response: { choices: [{ message: answer }] } },
      { request: { messages: [ASK, answer, { role: 'tool', tool_call_id: ID, content: 'ok' }] } },
    ],
    'completed',
  ],
])('one call is read from %s', async (_what, records, status) => {
  const { of } = await read(...records);
  expect(of('prompt')).toMatchObject([{ text: ASK.content }]);
  expect(of('tool')).toMatchObject([{ operation: 'remove', target: '/a', status }]);
});

test.each([
  [{ type: 'exit', exit_code: 0 }, 'completed'],
  [{ type: 'exit', exit_code: 1 }, 'failed'],
  [{ type: 'timeout' }, 'incomplete'],
])('a shell call that ends in %j is %s', async (outcome, status) => {
  const { of } = await read(
    ASK,
    { type: 'shell_call', call_id: ID, action: { commands: ['rm x'] } },
    { type: 'shell_call_output', call_id: ID, output: [{ stdout: 'out', stderr: '', outcome }] },
  );
  expect(of('tool')).toMatchObject([{ target: 'rm x', privilege: 'delete', status, output: 'out' }]);
});

test.each([
  ['is never answered', undefined, undefined, 'unverifiable'],
  ['is refused', false, undefined, 'verified'],
  ['is refused and runs', false, args, 'violated'],
  ['runs as approved', true, args, 'unverifiable'],
  ['runs on another file', true, '{"path":"/b"}', 'violated'],
])('a call that needs approval and %s', async (_what, approve, ranWith, verdict) => {
  const call = { name: 'remove', server_label: 'files' };
  const { of, chains } = await read(
    ASK,
    { type: 'mcp_approval_request', id: 'ask', ...call, arguments: args },
    ...(approve === undefined
      ? []
      : [{ type: 'mcp_approval_response', approval_request_id: 'ask', approve }]),
    ...(ranWith
      ? [{ type: 'mcp_call', id: 'run', approval_request_id: 'ask', ...call, arguments: ranWith }]
      : []),
  );
  expect([of('tool').length, of('decision').length, chains.map(({ verdict }) => verdict)]).toEqual([
    1,
    1,
    [verdict],
  ]);
});
