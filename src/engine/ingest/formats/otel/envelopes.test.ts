import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonl, load } from '../../../../testing/load';
import {
  keyValues,
  loadClean,
  nanos,
  otlpTraces,
  span,
  spanId,
  T0,
  TRACE,
  toolSpan,
} from '../../../../testing/spans';
import { w3cId } from './span';

const tags = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'refund',
  'gen_ai.tool.call.arguments': '{"amount": 5}',
};
const [id, child] = [spanId(1), spanId(2)];
const spans = [span(2, 1, 'POST'), span(1, 0, 'refund', tags, { status: { code: 2 } })];
const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64');
const micros = (T0 + 10) * 1000;
const jaeger = {
  spans: [
    {
      traceID: TRACE,
      spanID: child,
      operationName: 'POST',
      references: [{ refType: 'CHILD_OF', spanID: id }],
    },
    {
      traceID: TRACE,
      spanID: id,
      operationName: 'refund',
      startTime: micros,
      duration: 5000,
      processID: 'p1',
      tags: Object.entries({ ...tags, error: true }).map(([key, value]) => ({ key, value })),
    },
  ],
  processes: { p1: { serviceName: 'shop' } },
};
const localEndpoint = { serviceName: 'shop' };
const zipkin = [
  { traceId: TRACE, id: child, parentId: id, localEndpoint },
  { traceId: TRACE, id, timestamp: micros, duration: 5000, localEndpoint, tags: { ...tags, error: '' } },
];
const consoleSpans = (spell) => [
  {
    name: 'POST',
    context: { trace_id: spell(TRACE), span_id: spell(child) },
    parent_id: spell(id),
    attributes: {},
  },
  {
    name: 'refund',
    context: { trace_id: spell(TRACE), span_id: spell(id) },
    parent_id: null,
    start_time: '2026-01-01T00:00:00.010000Z',
    end_time: '2026-01-01T00:00:00.015000Z',
    status: { status_code: 'ERROR' },
    attributes: tags,
    resource: { attributes: { 'service.name': 'shop' } },
  },
];

test.each([
  ['OTLP', 'otlp', otlpTraces(spans)],
  [
    'OTLP lines beside metrics',
    'otlp',
    [
      '{"resourceMetrics":[{"scopeMetrics":[{"metrics":[{"name":"m"}]}]}]}',
      ...spans.map((one) => otlpTraces([one])),
      '{}',
    ].join('\r\n'),
  ],
  [
    'an array of OTLP with base64 ids',
    'otlp',
    `[${otlpTraces(spans).replace(/"([\da-f]{16}|[\da-f]{32})"/g, (_, hex) => `"${base64(hex)}"`)}]`,
  ],
  [
    'OTLP in snake case',
    'otlp',
    otlpTraces(spans).replace(/"\w+":/g, (key) =>
      key.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`),
    ),
  ],
  [
    'Tempo with bare numbers',
    'otlp',
    otlpTraces(spans)
      .replace('resourceSpans', 'batches')
      .replace('scopeSpans', 'instrumentationLibrarySpans')
      .replace(/"(\d{19})"/g, '$1'),
  ],
  ['the Jaeger API', 'jaeger', JSON.stringify({ data: [jaeger] })],
  ['one Jaeger trace', 'jaeger', JSON.stringify(jaeger, null, 2)],
  ['Zipkin', 'zipkin', JSON.stringify([zipkin])],
  [
    'the console exporter',
    'otel-flat',
    consoleSpans((hex) => `0x${hex}`)
      .map((one) => JSON.stringify(one, null, 4))
      .join('\n'),
  ],
  [
    'decimal ids',
    'otel-flat',
    jsonl(consoleSpans((hex) => `#${BigInt(`0x${hex}`)}`)).replace(/"#(\d+)"/g, '$1'),
  ],
])('%s gives the same call', async (_, format, text) => {
  const { source, tools } = await loadClean(text);
  expect(source.format).toBe(format);
  expect(tools).toMatchObject([
    {
      operation: 'refund',
      arguments: '{"amount":5}',
      status: 'failed',
      component: 'shop tools',
      trace_id: TRACE,
      timestamp: '2026-01-01T00:00:00.010Z',
      ended_at: '2026-01-01T00:00:00.015Z',
    },
  ]);
  expect(tools[0].spans.toSorted()).toEqual([id, child]);
});

test('every spelling of an id gives the same hex', async () => {
  await fc.assert(
    fc.property(fc.bigInt(10n ** 17n, 2n ** 64n - 1n), (number) => {
      const hex = number.toString(16).padStart(16, '0');
      for (const spelling of [
        hex.toUpperCase(),
        `0x${hex}`,
        base64(hex),
        String(number),
        number.toString(16),
      ])
        expect(w3cId(spelling, 16)).toBe(hex);
    }),
    { seed: 1 },
  );
  expect(w3cId('0000000000000000', 16)).toBeUndefined();
});

test('structured arguments keep a large integer exact', async () => {
  const order = { key: 'order', value: { intValue: '9007199254740993' } };
  const attributes = [
    ...keyValues({ 'gen_ai.operation.name': 'execute_tool' }),
    { key: 'gen_ai.tool.call.arguments', value: { kvlistValue: { values: [order] } } },
  ];
  const { tools } = await loadClean(otlpTraces([span(1, 0, 'refund', {}, { attributes })]));
  expect(tools[0].arguments).toContain('9007199254740993');
});

test('a bad span is rejected with its line, and the others load', async () => {
  const lines = [span(1, 0, 'x', {}, { spanId: '' }), toolSpan(2, 0, ['c', 'refund', {}])].map((one) =>
    otlpTraces([one]),
  );
  const { source, of } = await load({ 'traces.json': lines.join('\n') });
  expect(source.problems).toMatchObject([{ line: 1, cause: 'the span has no span id' }]);
  expect(of('tool')).toHaveLength(1);
});

test('a file with no agent, or with dropped attributes, says so', async () => {
  const said = async (one) =>
    (await loadClean(otlpTraces([one]))).source.notices.map(({ sentence }) => sentence);
  expect(await said(span(1, 0, 'GET'))).toEqual([expect.stringContaining('no agent activity')]);
  expect(await said(span(1, 0, 'x', tags, { droppedAttributesCount: 2 }))).toEqual([
    expect.stringContaining('dropped attributes'),
  ]);
  expect(await said(span(1, 0, 'x', tags, { endTimeUnixNano: nanos(20) }))).toEqual([]);
});

test('no value in a known attribute stops a file from loading', async () => {
  const keys = [
    ...[
      'gen_ai.input.messages',
      'gen_ai.output.messages',
      'gen_ai.tool.call.arguments',
      'gen_ai.tool.call.result',
    ],
    ...['gen_ai.tool.name', 'gen_ai.tool.call.id', 'input.value', 'output.value', 'session.id', 'user.id'],
    ...['llm.input_messages.4000000000.message.role', 'gen_ai.completion.0.tool_calls.0.name'],
  ];
  const one = fc.record({
    kind: fc.constantFrom('chat', 'execute_tool', 'invoke_agent'),
    parent: fc.nat(5),
    attributes: fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 })),
  });
  await fc.assert(
    fc.property(fc.array(one, { minLength: 1, maxLength: 5 }), async (list) => {
      const all = list.map(({ kind, parent, attributes }, at) =>
        span(at + 1, parent, 'x', { ...attributes, 'gen_ai.operation.name': kind }),
      );
      expect((await loadClean(otlpTraces(all))).source.used).toBe(list.length);
    }),
    { seed: 1, numRuns: 60 },
  );
});
