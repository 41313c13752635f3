import { expect, test } from 'vitest';
import { chatSpan, loadClean, otlpTraces, span, toolSpan } from '../../../../testing/spans';

const ID = 'call_0123456789abcdefghij';
const read = (...spans) => loadClean(otlpTraces(spans));
const USER = { role: 'user', content: 'Pay' };
const told = (output) => ({ role: 'tool', content: [{ type: 'tool-result', toolCallId: ID, output }] });
const generate = (id, messages, rest = {}) =>
  span(id, 1, 'ai.generateText.doGenerate', { 'ai.prompt.messages': messages, ...rest });
const proposal = generate(2, [USER], {
  'ai.response.toolCalls': [{ toolCallId: ID, toolName: 'pay', input: '{"amount":5}' }],
});
const paid = (amount) => toolSpan(3, 1, [ID, 'pay', { amount }]);

test.each([
  [undefined, 'incomplete'],
  [{ type: 'text', value: 'paid' }, 'completed'],
  [{ type: 'json', value: { type: 'execution-denied' } }, 'completed'],
  [{ type: 'error-text', value: 'no funds' }, 'failed'],
  [{ type: 'error-text', value: 'AI_NoSuchToolError: no pay' }, 'not_started'],
  [{ type: 'execution-denied' }, 'denied'],
])('a Vercel call without a span, answered with %j, is %s', async (output, status) => {
  const { tools, broken } = await read(proposal, ...(output ? [generate(4, [USER, told(output)])] : []));
  expect([tools, broken]).toMatchObject([[{ operation: 'pay', call_id: ID, status }], []]);
});

test.each([
  ['Error: pay is not a valid tool, try one of [refund].', 'failed'],
  ["Error invoking tool 'pay' with kwargs {} with error: no amount", 'failed'],
  ['Log: Error: pay is not a valid tool, try one of [refund].', 'completed'],
])('a LangChain call without a span or a status, answered with %j, is %s', async (content, status) => {
  const { tools } = await read(proposal, generate(4, [USER, { role: 'tool', tool_call_id: ID, content }]));
  expect(tools).toMatchObject([{ status }]);
});

test.each([
  [5, []],
  [500, ['witness-binding']],
])('a Vercel call whose span pays %d is one action', async (amount, broken) => {
  const loaded = await read(proposal, paid(amount));
  expect([loaded.chains.length, loaded.broken]).toEqual([1, broken]);
});

test('a prompt that is repeated after a resumed call does not take the time of the repeat', async () => {
  const resumed = await read(paid(5), generate(400, [USER, told({ type: 'text', value: 'paid' })]));
  expect([resumed.prompts[0].timestamp, resumed.chains[0].faults]).toEqual([undefined, []]);
  expect((await read(paid(5), generate(400, [USER]))).prompts[0].timestamp).toBeDefined();
});

test.each([
  ['ERROR', 'failed'],
  ['WARNING', 'completed'],
])('a Langfuse span of level %s is %s', async (level, status) => {
  const { tools } = await read(toolSpan(3, 1, [ID, 'pay', {}], { 'langfuse.observation.level': level }));
  expect(tools).toMatchObject([{ status }]);
});

test("OpenLLMetry's span of a LangChain tool is named by its answer", async () => {
  const tool = (output) =>
    span(3, 1, 'execute_tool DynamicStructuredTool', {
      'traceloop.span.kind': 'task',
      'traceloop.entity.input': { args: ['{"path":"/a"}'] },
      'traceloop.entity.output': output,
    });
  const kwargs = { name: 'del', tool_call_id: ID };
  const named = await read(tool({ lc: 1, id: ['messages', 'ToolMessage'], kwargs }));
  expect(named.tools).toMatchObject([{ operation: 'del', target: '/a', call_id: ID }]);
  expect((await read(tool({ kwargs }))).tools).toMatchObject([{ target: '/a', withheld: ['operation'] }]);
});

test.each([
  ['{"id":1}', []],
  ['{"id":2}', ['witness-binding']],
])('a sole argument that is recorded without its name, as %s', async (input, broken) => {
  const tool = span(3, 1, 'find', {
    'openinference.span.kind': 'TOOL',
    'input.value': input,
    'output.value': { type: 'tool', data: { tool_call_id: ID } },
  });
  expect((await read(chatSpan(2, 1, 'Find', [ID, 'find', { filter: '{"id":1}' }]), tool)).broken).toEqual(
    broken,
  );
});

const DEFINITION = { role: 'tool', content: { type: 'function', function: { name: 'pay' } } };
test.each([
  [
    'Bedrock',
    { content: [{ toolUse: { toolUseId: ID, name: 'pay', input: {} } }] },
    [{ role: 'user', content: [{ toolResult: { toolUseId: ID, content: 'paid' } }] }],
  ],
  [
    'Gemini',
    { parts: [{ functionCall: { id: ID, name: 'pay', args: {} } }] },
    [{ role: 'user', parts: [{ functionResponse: { id: ID, response: 'paid' } }] }],
  ],
  [
    "Langfuse's LangChain handler",
    { additional_kwargs: { tool_calls: [{ id: ID, function: { name: 'pay', arguments: '{}' } }] } },
    [{ role: 'tool', tool_call_id: ID, content: 'paid' }, DEFINITION],
  ],
])('the messages of %s hold a call and its result', async (_, answer, results) => {
  const asks = { role: 'assistant', ...answer };
  const { tools } = await read(
    generate(2, [USER], { 'output.value': asks }),
    generate(4, [USER, asks, ...results]),
  );
  expect(tools).toMatchObject([{ operation: 'pay', call_id: ID, status: 'completed', output: 'paid' }]);
});
