import { inspect } from 'node:util';
import Papa from 'papaparse';
import { linesOf, timeImporters } from '../importers';

const json = JSON.stringify;
const hex = (n, length) => (n + 1).toString(16).padStart(length, '0');
const timeOf = (n) => new Date(1790845200000 + n * 40).toISOString().replace('T', ' ').slice(0, -1);
const resultOf = (n) =>
  `Order ${n} has three items, and left the warehouse on Monday.\n`.repeat(1 + (n % 24));

const attributes = (n) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'get_order',
  'gen_ai.tool.call.id': `call_${hex(n, 24)}`,
  'gen_ai.tool.call.arguments': json({ order: n }),
  'gen_ai.tool.call.result': resultOf(n),
});

const row = (n) => ({
  Timestamp: timeOf(n),
  TraceId: hex(n >> 2, 32),
  SpanId: hex(n, 16),
  ParentSpanId: '',
  SpanName: 'get_order',
  ServiceName: 'support',
  SpanAttributes: attributes(n),
  Duration: '5000000',
  StatusCode: 'Ok',
});

const csvRow = (n) => Papa.unparse([Object.values({ ...row(n), SpanAttributes: json(attributes(n)) })]);

const printedSpan = (n) =>
  inspect({
    instrumentationScope: { name: 'support' },
    traceId: hex(n >> 2, 32),
    name: 'get_order',
    id: hex(n, 16),
    kind: 0,
    timestamp: (1790845200000 + n * 40) * 1000,
    duration: 5000.5,
    attributes: attributes(n),
    status: { code: 1 },
    events: [],
  });

function execEvents(n) {
  const item = { id: `item_${n}`, type: 'command_execution', command: `bash -lc 'cat orders/${n}'` };
  const ended = { ...item, aggregated_output: resultOf(n), exit_code: 0, status: 'completed' };
  return [
    json({ type: 'item.started', item: { ...item, status: 'in_progress' } }),
    json({ type: 'item.completed', item: ended }),
  ].join('\n');
}

const cursorLines = (n) =>
  [
    "Handling CallTool action for tool 'get_order'",
    `Calling tool 'get_order' with toolCallId: call_${hex(n, 24)}`,
    "Successfully called tool 'get_order'",
  ]
    .map((text) => `${timeOf(n)} [info] ${text}`)
    .join('\n');

const rows = linesOf((n) => json(row(n)));

/** In these logs every record is a call. Those that are not JSON are measured against as many bytes of rows. */
export const LOGS = {
  'Trace store rows': { text: rows },
  'Trace store rows in CSV': { text: linesOf(csvRow, Object.keys(row(0)).join()), jsonLines: rows },
  'JavaScript console spans': { text: linesOf(printedSpan), jsonLines: rows },
  'Codex exec events': { text: linesOf(execEvents, json({ type: 'thread.started', thread_id: 't1' })) },
  'Cursor MCP log': { text: linesOf(cursorLines), jsonLines: rows },
};

export default (report) => timeImporters(report, LOGS);
