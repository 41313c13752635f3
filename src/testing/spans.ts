import { expect } from 'vitest';
import { expectRoundTrip, load } from './load';

/** Constructed OpenTelemetry records. */
export const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
export const T0 = Date.UTC(2026, 0, 1);
export const spanId = (id) => (0xa000 + id).toString(16).padStart(16, 'c');
export const nanos = (ms) => `${T0 + ms}000000`;

const anyValue = (value) =>
  typeof value === 'number'
    ? { intValue: String(value) }
    : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };

export const keyValues = (attributes) =>
  Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: anyValue(value) }));

/** Span `id` starts `10 × id` ms into the trace and lasts 5 ms, unless `rest` says otherwise. */
export const span = (id, parent, name, attributes = {}, rest = {}) => ({
  traceId: TRACE,
  spanId: spanId(id),
  parentSpanId: parent ? spanId(parent) : '',
  name,
  kind: 1,
  startTimeUnixNano: nanos(id * 10),
  endTimeUnixNano: nanos(id * 10 + 5),
  attributes: keyValues(attributes),
  ...rest,
});

export const agentSpan = (id, parent) =>
  span(id, parent, 'invoke_agent clerk', {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': 'clerk',
  });

export const chatSpan = (id, parent, text, ...calls) =>
  span(id, parent, 'chat', {
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': [{ role: 'user', parts: [{ type: 'text', content: text }] }],
    'gen_ai.output.messages': [
      {
        role: 'assistant',
        parts: calls.map(([id, name, args]) => ({ type: 'tool_call', id, name, arguments: args })),
      },
    ],
  });

export const toolSpan = (id, parent, [callId, name, args], attributes = {}, rest = {}) =>
  span(
    id,
    parent,
    `execute_tool ${name}`,
    {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.id': callId,
      'gen_ai.tool.call.arguments': args,
      'gen_ai.tool.call.result': 'done',
      ...attributes,
    },
    rest,
  );

const resource = (service) => ({ attributes: keyValues({ 'service.name': service }) });

export const otlpTraces = (spans, service = 'shop') =>
  JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }], resource: resource(service) }] });

export const otlpLogs = (logRecords, service = 'shop') =>
  JSON.stringify({ resourceLogs: [{ resource: resource(service), scopeLogs: [{ logRecords }] }] });

/** Loads files that must be read without a rejection and survive `convert`. */
export async function loadClean(files) {
  const loaded = await load(typeof files === 'string' ? { 'telemetry.json': files } : files);
  for (const { error, problems } of loaded.sources) expect([error, problems]).toEqual([undefined, []]);
  if (loaded.events.length > 0) await expectRoundTrip(loaded);
  const broken = loaded.chains.flatMap(({ findings }) => findings.map(({ rule }) => rule));
  return { ...loaded, broken, tools: loaded.of('tool'), prompts: loaded.of('prompt') };
}
