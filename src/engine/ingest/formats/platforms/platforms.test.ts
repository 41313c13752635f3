import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean, spanId, TRACE } from '../../../../testing/spans';

const ID = 'call_0123456789abcdefghij';
const observation = (id, type, name, rest) => ({
  id: spanId(id),
  traceId: TRACE,
  parentObservationId: null,
  type,
  name,
  startTime: `2026-01-01T00:00:0${id}.000Z`,
  ...rest,
});
const trace = {
  id: TRACE,
  timestamp: '2026-01-01T00:00:00.000Z',
  userId: 'alice',
  sessionId: 's1',
  input: 'Refund it',
};
const observations = [
  observation(1, 'TOOL', 'refund', { input: '{"amount":5}', level: 'ERROR', statusMessage: 'no funds' }),
];

test.each([
  ['a download', { trace, observations }],
  ["the API's trace", { observations, ...trace }],
])('Langfuse: %s', async (_, file) => {
  const { source, prompts, tools } = await loadClean(JSON.stringify(file));
  expect(source.format).toBe('langfuse');
  expect(prompts).toMatchObject([{ text: 'Refund it', origin: 'user_input', span_id: tools[0].parent_id }]);
  expect(tools).toMatchObject([
    {
      operation: 'refund',
      status: 'failed',
      output: 'no funds',
      principal: 'alice',
      session_id: 's1',
      spans: [spanId(1)],
    },
  ]);
});

test("Langfuse: in an older list, a tool is a span under LangGraph's tools node", async () => {
  const metadata = { langgraph_node: 'tools' };
  const data = [
    observation(1, 'SPAN', 'tools', { metadata }),
    observation(2, 'SPAN', 'refund', { metadata, input: { amount: 5 }, output: { tool_call_id: ID } }),
  ];
  expect((await loadClean(JSON.stringify({ data }))).tools).toMatchObject([
    { operation: 'refund', call_id: ID },
  ]);
});

const run = (id, run_type, name, rest) => ({
  id: `run-${id}`,
  trace_id: 'run-1',
  parent_run_id: id > 1 ? 'run-1' : null,
  run_type,
  name,
  start_time: `2026-01-01T00:00:0${id}.000000`,
  end_time: `2026-01-01T00:00:0${id}.500000`,
  ...rest,
});
const message = (type, kwargs) => ({ lc: 1, type: 'constructor', id: ['langchain', 'schema', type], kwargs });

test.each([
  [5, []],
  [500, ['witness-binding']],
])('LangSmith: a refund of 5 that ran as %d', async (amount, broken) => {
  const proposal = message('AIMessage', {
    content: '',
    tool_calls: [{ id: ID, name: 'refund', args: { amount: 5 } }],
  });
  const loaded = await loadClean(
    jsonl([
      run(3, 'tool', 'refund', {
        inputs: { amount },
        outputs: { output: { content: 'paid', tool_call_id: ID } },
      }),
      run(2, 'llm', 'model', {
        inputs: { messages: [[message('HumanMessage', { content: 'Refund it' })]] },
        outputs: { generations: [[{ text: '', message: proposal }]] },
      }),
      run(1, 'chain', 'graph', { inputs: { messages: [{ type: 'human', content: 'Refund it' }] } }),
    ]),
  );
  expect(loaded.source.format).toBe('langsmith');
  expect(loaded.prompts).toMatchObject([{ text: 'Refund it', timestamp: '2026-01-01T00:00:01.000Z' }]);
  expect(loaded.tools).toMatchObject([{ call_id: ID, status: 'completed', output: 'paid' }]);
  expect(loaded.broken).toEqual(broken);
});

test.each([
  [{ path: '/a' }, []],
  [{ path: '/a', force: false }, []],
  [{ path: '/b' }, ['witness-binding']],
])("LangSmith: a wrapped Vercel tool's %j is read without the SDK's options", async (input, broken) => {
  const messages = [{ role: 'user', content: 'Remove it' }];
  const content = [{ type: 'tool-call', toolCallId: ID, toolName: 'rm', input: '{"path":"/a"}' }];
  const loaded = await loadClean(
    jsonl([
      run(2, 'llm', 'model', { inputs: { messages }, outputs: { content } }),
      run(3, 'tool', 'rm', {
        inputs: { args: [input, { toolCallId: ID, messages }] },
        outputs: { outputs: 'gone' },
      }),
    ]),
  );
  expect(loaded.tools).toMatchObject([{ call_id: ID, target: input.path }]);
  expect(loaded.broken).toEqual(broken);
});

test('LangSmith: the two arguments of another function are kept', async () => {
  const inputs = { args: [{ a: 1 }, { b: 2 }] };
  const { tools } = await loadClean(jsonl([run(3, 'tool', 'merge', { inputs })]));
  expect(tools).toMatchObject([{ arguments: JSON.stringify(inputs) }]);
});

test('LangSmith: two halves are one run in either order, and one half is unanswered', async () => {
  const post = [run(2, 'tool', 'refund', { inputs: { amount: 5 }, outputs: {}, end_time: null })];
  const patch = [
    { id: 'run-2', parent_run_id: null, end_time: '2026-01-01T00:00:03Z', outputs: { output: 'paid' } },
  ];
  for (const batch of [
    { post, patch },
    { patch, post },
  ])
    expect((await loadClean(JSON.stringify(batch))).tools).toMatchObject([
      { arguments: '{"amount":5}', status: 'completed', output: 'paid' },
    ]);
  expect((await loadClean(JSON.stringify({ post }))).tools).toMatchObject([{ unanswered: true }]);
});

test('LangSmith: runs within a run are read, at any depth', async () => {
  const tool = run(3, 'tool', 'refund', {
    inputs: { amount: 5 },
    outputs: { output: 'paid' },
    trace_id: null,
  });
  const child_runs = [run(2, 'chain', 'tools', { inputs: {}, child_runs: [tool] })];
  const loaded = await loadClean(
    jsonl([run(1, 'chain', 'graph', { inputs: { input: 'Refund it' }, child_runs })]),
  );
  expect(loaded.tools).toMatchObject([
    { operation: 'refund', status: 'completed', parent_id: loaded.prompts[0].span_id },
  ]);
});

const table = (row, cell = (text) => text) =>
  `${Object.keys(row)}\n${Object.values(row).map((value) => `"${cell(value).replaceAll('"', '""')}"`)}\n`;
const blobRow = {
  id: spanId(1),
  trace_id: TRACE,
  parent_observation_id: '',
  type: 'TOOL',
  name: 'refund',
  start_time: '2026-01-01 00:00:01.000000',
  input: '{"amount":5}',
  output: '',
  user_id: 'alice',
  session_id: 's1',
  metadata: JSON.stringify({ 'attributes.gen_ai.tool.call.id': ID }),
};

test.each([
  ['JSON Lines', jsonl([blobRow])],
  ['CSV', table(blobRow)],
  [
    'CSV with a header in words',
    table(blobRow).replace(/.*/, (header) => header.toUpperCase().replaceAll('_', ' ')),
  ],
  ['CSV with JSON in each cell', table(blobRow, JSON.stringify)],
])('Langfuse: an export in %s', async (_, file) => {
  expect((await loadClean(file)).tools).toMatchObject([
    {
      arguments: '{"amount":5}',
      call_id: ID,
      principal: 'alice',
      session_id: 's1',
      status: 'incomplete',
      timestamp: '2026-01-01T00:00:01.000Z',
    },
  ]);
});

test('Langfuse: a list of traces gives their prompts, and says what it lacks', async () => {
  const { prompts, source } = await loadClean(JSON.stringify([{ ...trace, bookmarked: false }]));
  expect(prompts).toMatchObject([{ text: 'Refund it', principal: 'alice' }]);
  expect(source.notices).toMatchObject([{ sentence: expect.stringContaining('Observations') }]);
});

test("LangSmith: a table's cells hold JSON or Python's notation", async () => {
  const row = { ...run(2, 'tool', 'refund'), inputs: "{'all': True}", extra: `{"tool_call_id":"${ID}"}` };
  expect((await loadClean(table(row))).tools).toMatchObject([{ arguments: '{"all":true}', call_id: ID }]);
});

test('LangSmith: a header in capitals, and NULL for no error', async () => {
  const row = { ...run(2, 'tool', 'refund'), inputs: '{}', outputs: '{"output":"paid"}', error: 'NULL' };
  const file = table(row).replace(/.*/, (header) => header.toUpperCase());
  expect((await loadClean(file)).tools).toMatchObject([{ operation: 'refund', status: 'completed' }]);
});
