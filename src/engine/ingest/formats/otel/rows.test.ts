import { inspect } from 'node:util';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { jsonl, load } from '../../../../testing/load';
import { loadClean, otlpTraces, spanId, T0, TRACE, toolSpan } from '../../../../testing/spans';
import { parseLiteral } from './literals';

const [SPAN, TIME, ARGS] = [spanId(3), '2026-01-01T00:00:00.000Z', '{"to":"O\'Neil"}'];
const attributes = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'pay',
  'gen_ai.tool.call.arguments': ARGS,
};
const prefixed = (prefix, dot = '.') =>
  Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [prefix + key.replaceAll('.', dot), value]),
  );
const csv = (rows) =>
  Papa.unparse(
    rows.map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([key, cell]) => [
          key,
          typeof cell === 'object' ? JSON.stringify(cell) : cell,
        ]),
      ),
    ),
  );
const ids = { trace_id: TRACE, span_id: SPAN };
const END = '2026-01-01T00:00:02.000Z';
const times = { start_time: TIME, end_time: END };
const phoenix = { name: 'pay', span_kind: 'TOOL', ...times, status_code: 'ERROR' };
const printed = {
  instrumentationScope: { name: 'shop', version: undefined },
  traceId: TRACE,
  name: 'x',
  id: SPAN,
  kind: 2,
  timestamp: T0 * 1000,
  duration: 2e6,
  attributes,
  status: { code: 2 },
};

const ROWS = {
  ClickHouse: {
    Timestamp: '2026-01-01 00:00:00.000000000',
    TraceId: TRACE,
    SpanId: SPAN,
    SpanName: 'x',
    SpanAttributes: attributes,
    Duration: '2000000000',
    StatusCode: 'Error',
  },
  "Phoenix's table": {
    ...phoenix,
    'context.trace_id': TRACE,
    'context.span_id': SPAN,
    'attributes.input.value': ARGS,
  },
  Honeycomb: {
    Timestamp: TIME,
    'trace.trace_id': TRACE,
    'trace.span_id': SPAN,
    name: 'x',
    duration_ms: 2000,
    error: true,
    ...attributes,
  },
  Logfire: {
    ...ids,
    span_name: 'x',
    start_timestamp: TIME,
    end_timestamp: END,
    otel_status_code: 'ERROR',
    attributes,
  },
  'Logfire with durations': {
    ...ids,
    span_name: 'x',
    start_timestamp: TIME,
    duration: 2,
    otel_status_code: 'ERROR',
    attributes,
  },
  SigNoz: {
    ...ids,
    name: 'execute_tool pay',
    timestamp: TIME,
    duration_nano: 2e9,
    status_code_string: 'Error',
    attributes_string: {},
    events: [JSON.stringify({ name: 'gen_ai.tool.message', attributeMap: { content: ARGS } })],
  },
  'Log Analytics': {
    OperationId: TRACE,
    Id: SPAN,
    Name: 'x',
    'TimeGenerated [UTC]': '1/1/2026, 12:00:00.000 AM',
    DurationMs: 2000,
    Success: false,
    Properties: attributes,
  },
  OpenSearch: {
    traceId: TRACE,
    spanId: SPAN,
    name: 'x',
    startTime: TIME,
    endTime: END,
    'status.code': 2,
    ...prefixed('span.attributes.', '@'),
  },
  'Application Insights': {
    operation_Id: TRACE,
    id: SPAN,
    name: 'x',
    timestamp: TIME,
    duration: 2000,
    success: 'False',
    customDimensions: attributes,
  },
};
const FILES = {
  ...Object.fromEntries(
    Object.entries(ROWS).flatMap(([name, row]) => [
      [name, jsonl([row])],
      [`${name} in CSV`, csv([row])],
      [`${name} in CSV with capitals`, csv([row]).replace(/.*/, (header) => header.toUpperCase())],
      [`${name} in CSV with small letters`, csv([row]).replace(/.*/, (header) => header.toLowerCase())],
    ]),
  ),
  "ClickHouse's own maps": csv([
    {
      ...ROWS.ClickHouse,
      SpanAttributes: `{'gen_ai.operation.name':'execute_tool','gen_ai.tool.name':'pay','gen_ai.tool.call.arguments':'{"to":"O\\'Neil"}'}`,
    },
  ]),
  'a duration in groups of thousands': csv([{ ...ROWS.ClickHouse, Duration: '2,000,000,000' }]),
  "Phoenix's API": jsonl([{ data: [{ ...phoenix, context: ids, attributes: { 'input.value': ARGS } }] }]),
  'nested attributes': jsonl([{ ...phoenix, context: ids, attributes: { input: { value: ARGS } } }]),
  MLflow: jsonl([
    {
      data: {
        spans: [
          {
            ...ids,
            ...times,
            name: 'x',
            status: { code: 'STATUS_CODE_ERROR' },
            attributes: {
              'gen_ai.tool.name': '"pay"',
              'mlflow.spanType': '"TOOL"',
              'mlflow.spanInputs': ARGS,
            },
          },
        ],
      },
    },
  ]),
  Go: jsonl([
    {
      Name: 'x',
      SpanContext: { TraceID: TRACE, SpanID: SPAN },
      StartTime: TIME,
      EndTime: END,
      Status: { Code: 'Error' },
      Attributes: Object.entries(attributes).map(([Key, Value]) => ({ Key, Value: { Value } })),
    },
  ]),
  'the JavaScript console': `listening\n${inspect(printed)}\n{\n  other: 1\n}\n`,
  'the JavaScript console with spaces at the ends of its lines': inspect(printed).replace(/$/gm, '  '),
  'the JavaScript console in colour': inspect(printed, { colors: true }),
};

test.each(Object.entries(FILES))('a failed call from %s', async (_, file) => {
  expect((await loadClean(file)).tools).toMatchObject([
    {
      operation: 'pay',
      arguments: ARGS,
      status: 'failed',
      witness: 'client',
      trace_id: TRACE,
      spans: [SPAN],
      timestamp: TIME,
      ended_at: END,
    },
  ]);
});

test.each([
  [5, []],
  [500, ['witness-binding']],
])("Phoenix's lists of messages hold the proposal of a call that paid %d", async (amount, broken) => {
  const row = (id, rest) => ({
    ...phoenix,
    'context.trace_id': TRACE,
    'context.span_id': spanId(id),
    ...rest,
  });
  const call = {
    'tool_call.id': 'c',
    'tool_call.function.name': 'pay',
    'tool_call.function.arguments': '{"amount":5}',
  };
  const rows = [
    row(1, {
      span_kind: 'LLM',
      'attributes.llm.input_messages': [{ 'message.role': 'user', 'message.content': 'Pay' }],
      'attributes.llm.output_messages': [{ 'message.role': 'assistant', 'message.tool_calls': [call] }],
    }),
    row(2, { 'attributes.tool.id': 'c', 'attributes.input.value': `{"amount":${amount}}` }),
  ];
  expect(await loadClean(jsonl(rows))).toMatchObject({ broken, prompts: [{ text: 'Pay' }] });
});

test("ClickHouse's log records hold Claude Code's decisions", async () => {
  const LogAttributes = {
    'event.name': 'tool_decision',
    'session.id': 's',
    tool_use_id: 't',
    tool_name: 'Bash',
    decision: 'reject',
    source: 'user_reject',
  };
  const row = {
    Timestamp: TIME,
    TraceId: '',
    ServiceName: 'claude-code',
    Body: 'claude_code.tool_decision',
    LogAttributes,
  };
  for (const file of [jsonl([row]), csv([row])])
    expect((await loadClean(file)).of('decision')).toMatchObject([{ outcome: 'deny', decided_by: 'person' }]);
});

test("Jaeger's third API wraps OTLP in a result", async () => {
  const file = `{"result":${otlpTraces([toolSpan(3, 1, ['c', 'pay', {}])])}}`;
  expect((await loadClean(file)).tools).toMatchObject([{ operation: 'pay' }]);
});

const content = JSON.stringify({ content: ARGS });
test.each([
  `gen_ai.tool.message|${content}|0`,
  `gen_ai.tool.message: ${content}`,
  `"gen_ai.tool.message":${content}`,
  `{"gen_ai.tool.message": ${content}}`,
])('the Zipkin annotation %s is an event', async (value) => {
  const span = {
    traceId: TRACE,
    id: SPAN,
    name: 'execute_tool pay',
    localEndpoint: {},
    annotations: [{ value }],
  };
  expect((await loadClean(jsonl([span]))).tools).toMatchObject([{ arguments: ARGS }]);
});

test('printed arguments that Node cut are not compared, and a block that is cut off is rejected', async () => {
  const long = { ...attributes, 'gen_ai.tool.call.arguments': JSON.stringify({ text: 'a'.repeat(20000) }) };
  const { tools } = await loadClean(inspect({ ...printed, attributes: long }));
  expect(tools[0].withheld).toContain('args_digest');
  expect((await load({ log: inspect(printed).slice(0, -30) })).source.rejected).toBe(1);
});

test('any text survives being printed', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...'\'"`\\\n\t\x01 +:{[aé$', 'true', '... 3 more items'),
    maxLength: 120,
    size: 'max',
  });
  await fc.assert(
    fc.property(text, text, (key, value) => {
      const object = { [`k${key}`]: [value, 1.5, true, null] };
      expect(parseLiteral(inspect(object))).toEqual(object);
    }),
  );
});

test.each([
  [TIME, 0],
  ['13/02/2026 00:00:07', 0],
  ['01/02/2026 00:00:07', 1],
  ['13/02/2026 00:00', 1],
])('the time %s gives %d notices, and a span needs no name', async (Timestamp, notices) => {
  const { source, tools } = await loadClean(csv([{ ...ROWS.ClickHouse, Timestamp, SpanName: '' }]));
  expect([source.notices.length, tools.length]).toEqual([notices, 1]);
});

test.each([
  ['1.23457E+15', 1],
  ['1234567e89012345', 0],
])('the span id %s is rejected %d times as rounded', async (SpanId, rejected) => {
  expect((await load({ log: csv([{ ...ROWS.ClickHouse, SpanId }]) })).source.rejected).toBe(rejected);
});

test.each([
  'id,trace_id,name,properties\n1,a,click,{}',
  'id,type,trace_id,start_time\n1,job,a,0',
  'id,timestamp,bookmarked,url\n1,0,true,a',
  '{"id":"1","timestamp":0,"bookmarked":true}',
])('%j is of no trace store', async (log) => {
  expect((await load({ log })).source.format).toBe('unknown');
});
