import { filling, timeImporters } from '../importers';

const T0 = Date.UTC(2026, 11, 1);
const SYSTEM =
  'You are a support agent. Look the order up before you change it, and say what you did. '.repeat(8);

const hex = (index, length) =>
  (Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0').repeat(4).slice(0, length);
const iso = (ms) => new Date(ms).toISOString();
const typed = (attributes) =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value },
  }));
const resource = { attributes: typed({ 'service.name': 'support', 'telemetry.sdk.language': 'python' }) };

/** One turn of an agent: three calls, each with the model span that proposed it and two HTTP spans. */
function turn(index) {
  const spans = [];
  const add = (kind, name, parent, attributes, input, output) => {
    const id = hex(index * 16 + spans.length, 16);
    const start = T0 + index * 2000 + spans.length * 100;
    spans.push({ trace: hex(index, 32), id, parent, kind, name, start, attributes, input, output });
    return id;
  };
  const http = (parent) =>
    add('span', 'POST', parent, {
      'http.request.method': 'POST',
      'url.full': `https://shop.example/orders/${index}`,
      'server.address': 'shop.example',
      'http.response.status_code': 200,
    });
  const root = add('agent', 'invoke_agent support', undefined, { 'gen_ai.agent.name': 'support' });
  const history = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: `Please refund order ${index} and tell the customer.` },
  ];
  for (const [step, name] of ['get_order', 'refund_order', 'send_mail'].entries()) {
    const id = `call_${hex(index * 4 + step, 24)}`;
    const args = { order: index, note: `step ${step}` };
    const answer = {
      role: 'assistant',
      tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
    };
    const result =
      `Order ${index} has three items, was paid by card and left the warehouse on Monday. `.repeat(4);
    const usage = { 'gen_ai.request.model': 'model-1', 'gen_ai.usage.input_tokens': 900 };
    http(add('llm', 'chat model-1', root, usage, { messages: [...history] }, answer));
    http(add('tool', name, root, { 'gen_ai.tool.name': name, 'gen_ai.tool.call.id': id }, args, result));
    history.push(answer, { role: 'tool', tool_call_id: id, content: result });
  }
  return spans.reverse();
}

function genAi({ kind, attributes, input, output }) {
  if (kind === 'span') return attributes;
  const own = {
    agent: () => ['invoke_agent', {}],
    llm: () => [
      'chat',
      {
        'gen_ai.input.messages': JSON.stringify(input.messages),
        'gen_ai.output.messages': JSON.stringify([output]),
      },
    ],
    tool: () => [
      'execute_tool',
      { 'gen_ai.tool.call.arguments': JSON.stringify(input), 'gen_ai.tool.call.result': output },
    ],
  };
  const [operation, content] = own[kind]();
  return { 'gen_ai.operation.name': operation, ...attributes, ...content };
}

const otlpSpan = (span) => ({
  traceId: span.trace,
  spanId: span.id,
  parentSpanId: span.parent,
  name: span.name,
  kind: 1,
  startTimeUnixNano: `${span.start}000000`,
  endTimeUnixNano: `${span.start + 50}000000`,
  attributes: typed(genAi(span)),
  status: {},
});

const jaegerSpan = (span) => ({
  traceID: span.trace,
  spanID: span.id,
  operationName: span.name,
  references: span.parent ? [{ refType: 'CHILD_OF', traceID: span.trace, spanID: span.parent }] : [],
  startTime: span.start * 1000,
  duration: 50000,
  tags: Object.entries(genAi(span)).map(([key, value]) => ({ key, type: 'string', value })),
  logs: [],
  processID: 'p1',
});

const zipkinSpan = (span) => ({
  traceId: span.trace,
  id: span.id,
  parentId: span.parent,
  name: span.name,
  timestamp: span.start * 1000,
  duration: 50000,
  localEndpoint: { serviceName: 'support' },
  tags: genAi(span),
});

const consoleSpan = (span) => ({
  name: span.name,
  context: { trace_id: `0x${span.trace}`, span_id: `0x${span.id}` },
  kind: 'SpanKind.INTERNAL',
  parent_id: span.parent ? `0x${span.parent}` : null,
  start_time: iso(span.start),
  end_time: iso(span.start + 50),
  status: { status_code: 'OK' },
  attributes: genAi(span),
  resource: { attributes: { 'service.name': 'support' } },
});

const observation = (span) => ({
  id: span.id,
  traceId: span.trace,
  parentObservationId: span.parent ?? null,
  type: span.kind === 'llm' ? 'GENERATION' : span.kind.toUpperCase(),
  name: span.name,
  level: 'DEFAULT',
  startTime: iso(span.start),
  endTime: iso(span.start + 50),
  input: JSON.stringify(span.input),
  output: JSON.stringify(span.output),
  metadata: JSON.stringify({ attributes: span.attributes }),
});

const langsmithRun = (span) => ({
  id: span.id,
  trace_id: span.trace,
  parent_run_id: span.parent ?? null,
  name: span.name,
  run_type: span.input ? span.kind : 'chain',
  start_time: iso(span.start),
  end_time: iso(span.start + 50),
  inputs: span.input ?? {},
  outputs: { output: span.output },
  extra: { metadata: span.attributes },
  session_name: 'support',
});

function claudeTurn(index) {
  const logRecords = [];
  const add = (name, own) => {
    const time = T0 + index * 2000 + logRecords.length * 100;
    const attributes = {
      'user.id': hex(1, 32),
      'session.id': hex(index >> 6, 32),
      'organization.id': hex(2, 32),
      'user.email': 'dev@example.com',
      'terminal.type': 'tmux',
      'event.name': name,
      'event.timestamp': iso(time),
      'event.sequence': index * 10 + logRecords.length,
      'prompt.id': hex(index, 32),
      ...own,
    };
    logRecords.push({
      timeUnixNano: `${time}000000`,
      body: { stringValue: `claude_code.${name}` },
      attributes: typed(attributes),
    });
  };
  add('user_prompt', { prompt: `Fix test ${index}` });
  for (let step = 0; step < 3; step++) {
    const command = `npm test -- case-${index}-${step}`;
    const call = {
      tool_name: 'Bash',
      tool_use_id: `toolu_${hex(index * 4 + step, 24)}`,
      tool_parameters: JSON.stringify({ full_command: command }),
    };
    add('api_request', { model: 'model-1', input_tokens: 900, output_tokens: 90, duration_ms: 80 });
    add('tool_decision', { ...call, decision: 'accept', source: 'config' });
    add('tool_result', {
      ...call,
      success: 'true',
      duration_ms: '40',
      tool_input: JSON.stringify({ command }),
    });
  }
  return [{ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] }];
}

const each = (shape) => (index) => turn(index).map(shape);

/** The records of one turn, and what stands around all the records if the file is one document. */
const INPUTS = {
  'OTLP traces': [
    each(otlpSpan),
    `{"resourceSpans":[{"resource":${JSON.stringify(resource)},"scopeSpans":[{"spans":[`,
    ']}]}]}',
  ],
  'OTLP logs': [claudeTurn],
  Jaeger: [
    (index) => [{ spans: turn(index).map(jaegerSpan), processes: { p1: { serviceName: 'support' } } }],
    '{"data":[',
    ']}',
  ],
  Zipkin: [each(zipkinSpan), '[', ']'],
  'Console spans': [each(consoleSpan)],
  Langfuse: [each(observation), '{"data":[', ']}'],
  LangSmith: [each(langsmithRun)],
};

/** A document has its commas at the ends of lines, so the yardstick parses the same records as JSON Lines. */
const pieces = (records, open?, close?) => (bytes) => {
  const piece = (index) => {
    const lines = records(index).map((record) => JSON.stringify(record));
    return `${index > 0 && open ? ',' : ''}${lines.join(open ? ',\n' : '\n')}\n`;
  };
  return filling(bytes, piece, open, close);
};

export const LOGS = Object.fromEntries(
  Object.entries(INPUTS).map(([title, [records, open, close]]) => [
    title,
    { text: pieces(records, open, close), jsonLines: open && pieces(records) },
  ]),
);

export default (report) => timeImporters(report, LOGS);
