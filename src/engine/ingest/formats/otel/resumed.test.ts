import { expect, test } from 'vitest';
import { chatSpan, loadClean, otlpTraces, span, toolSpan } from '../../../../testing/spans';

const ID = 'call_0123456789abcdefghij';
const ARGS = { amount: 5 };
const USER = { role: 'user', content: 'Pay' };
const proposal = chatSpan(2, 1, 'Pay', [ID, 'pay', ARGS]);
const model = (messages) => span(40, 20, 'chat', { 'gen_ai.input.messages': messages });
const ran = (args = ARGS, id = ID) => toolSpan(30, 20, [id, 'pay', args]);

/** The first trace ends with the proposal, and the second holds these spans. */
async function resume(...spans) {
  const later = spans.map((one) => ({ ...one, traceId: 'b'.repeat(32) }));
  const loaded = await loadClean(otlpTraces([proposal, ...later]));
  expect(loaded.chains).toMatchObject([{ faults: [] }]);
  return { ...loaded, verdict: loaded.chains[0].verdict, decisions: loaded.of('decision') };
}

const vercel = (approved, output) => {
  const call = { type: 'tool-call', toolCallId: ID, toolName: 'pay', input: ARGS };
  const request = { type: 'tool-approval-request', approvalId: 'a', toolCallId: ID };
  const answer = { type: 'tool-approval-response', approvalId: 'a', approved };
  const messages = [
    USER,
    { role: 'assistant', content: [call, request] },
    { role: 'tool', content: [answer] },
  ];
  const told = { role: 'tool', content: [{ type: 'tool-result', toolCallId: ID, output }] };
  return [
    span(20, 0, 'ai.generateText', { 'ai.prompt': { messages } }),
    model([USER, { role: 'assistant', content: [call] }, told]),
  ];
};
const PAID = { type: 'text', value: 'paid' };

test.each([
  [true, 'allow', []],
  [false, 'deny', ['approval-binding']],
])('a Vercel call that runs after the answer %s', async (approved, outcome, broken) => {
  expect(await resume(...vercel(approved, PAID), ran())).toMatchObject({
    broken,
    decisions: [{ outcome, decided_by: 'not_recorded' }],
  });
});

test('a Vercel refusal in the second trace blocks the call, unless the model was given a result', async () => {
  expect(await resume(...vercel(false, { type: 'execution-denied' }))).toMatchObject({
    verdict: 'verified',
    tools: [{ status: 'denied' }],
  });
  expect((await resume(...vercel(false, PAID))).verdict).toBe('unverifiable');
});

const asks = (...more) => ({ type: 'ai', tool_calls: [{ id: ID, name: 'pay', args: ARGS }, ...more] });
const told = (content, status) => ({ type: 'tool', tool_call_id: ID, content, status });
const command = (...types) =>
  span(20, 0, 'LangGraph', { 'input.value': { resume: { decisions: types.map((type) => ({ type })) } } });

test.each([
  [5, []],
  [500, ['witness-binding']],
])('a LangChain call that was approved and then paid %d', async (amount, broken) => {
  expect(
    await resume(command('approve'), ran({ amount }), model([USER, asks(), told('paid')])),
  ).toMatchObject({
    broken,
    decisions: [{ outcome: 'allow', decided_by: 'person' }],
  });
});

test.each([
  [7, []],
  [500, ['witness-binding']],
])('a LangChain call that a person edited to 7 and that paid %d', async (amount, broken) => {
  const decisions = [{ type: 'edit', editedAction: { name: 'pay', args: { amount: 7 } } }];
  const edit = span(20, 0, 'LangGraph', { 'input.value': { resume: { decisions } } });
  expect(await resume(edit, ran({ amount }), model([USER, asks(), told('paid')]))).toMatchObject({ broken });
});

test('a resumed trace with no model span is no trace split', async () => {
  expect((await resume(command('approve'), ran())).tools).toMatchObject([{ status: 'completed' }]);
});

test('answers in order say nothing if they are fewer than the calls, and never accuse', async () => {
  const two = model([USER, asks({ id: 'other', name: 'find', args: {} }), told('paid')]);
  expect((await resume(command('approve'), ran(), two)).decisions).toEqual([]);
  const one = model([USER, asks(), told('paid')]);
  expect(await resume(command('reject'), ran(), one)).toMatchObject({ decisions: [], broken: [] });
});

test.each([
  ['error', 'verified'],
  ['success', 'unverifiable'],
])(
  "the words of LangChain's refusal, in a result of status %s, leave the call %s",
  async (status, verdict) => {
    const words = 'User rejected the tool call for `pay`';
    expect((await resume(model([USER, asks(), told(words, status)]))).verdict).toBe(verdict);
  },
);

test('a result in the next trace answers the proposal, and a span without an id is the same call', async () => {
  const next = model([USER, asks(), told('paid')]);
  const [call] = (await resume(next)).tools;
  expect([call, ...call.witnesses].map(({ status }) => status)).toContain('completed');
  expect((await resume(ran(ARGS, ''), next)).tools).toMatchObject([{ call_id: ID, status: 'completed' }]);
});

test.each([
  ['GraphInterrupt: asked', 'incomplete'],
  ['Error: no funds', 'failed'],
])('a tool that throws %s is %s', async (message, status) => {
  const thrown = toolSpan(3, 1, [ID, 'pay', ARGS], {}, { status: { code: 2, message } });
  expect((await loadClean(otlpTraces([thrown]))).tools).toMatchObject([{ status }]);
});

test("a call that OpenInference's flattened messages leave out is read from the output", async () => {
  const generation = span(2, 1, 'model', {
    'openinference.span.kind': 'LLM',
    'llm.output_messages.0.message.role': 'assistant',
    'output.value': { generations: [[{ message: asks() }]] },
  });
  expect((await loadClean(otlpTraces([generation]))).tools).toMatchObject([{ call_id: ID }]);
});

test.each([
  [undefined, 'verified'],
  [ARGS, 'unverifiable'],
])("a span with the OpenAI Agents SDK's refusal and the arguments %j is %s", async (args, verdict) => {
  const words = 'Tool execution was not approved.';
  const refused = toolSpan(
    30,
    20,
    ['', 'pay', args],
    { 'gen_ai.tool.call.result': words },
    { status: { code: 2 } },
  );
  expect((await resume(refused, model([USER, asks(), told(words)]))).verdict).toBe(verdict);
});

test.each([
  ['pay', []],
  ['quote', ['witness-binding']],
])('an edit to the tool %s, where pay then ran with its arguments, breaks %j', async (name, broken) => {
  const decisions = [{ type: 'edit', editedAction: { name, args: { amount: 7 } } }];
  const edit = span(20, 0, 'LangGraph', { 'input.value': { resume: { decisions } } });
  expect(await resume(edit, ran({ amount: 7 }), model([USER, asks(), told('paid')]))).toMatchObject({
    broken,
  });
});
