import { isObject, type JsonObject } from '../../../model/json';
import {
  type Format,
  firstUse,
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  share,
} from '../../format';
import { eventName, productOf } from './agent-events';
import { COLUMNS, hasAttributes, isHeaderOfRows } from './columns';
import { consoleFormat } from './console';
import { flatLog, flatSpan, flatSpanId, flatTraceId, jaegerSpan, zipkinSpan } from './envelopes';
import { inCsv } from './in-csv';
import { OTLP_LOG_PATHS, OTLP_METRIC_PATHS, OTLP_SPAN_PATHS, otlpLog, otlpSpan, otlpTraceId } from './otlp';
import { isLogRow, rowLog, rowSpan, rowSpanId, rowTraceId, withChildSpans } from './rows';
import { type LogRecord, traceId } from './span';
import { Telemetry } from './telemetry';

interface Envelope extends Pick<JsonFormat, 'id' | 'title' | 'foundAt' | 'containers'> {
  recognises(record: JsonRecord): boolean;
  read(record: JsonRecord, telemetry: Telemetry): Ignored;
}

function telemetryFormat({ recognises, read, ...info }: Envelope): JsonFormat {
  return {
    ...info,
    framing: 'json',
    grouped: true,
    carries: ['prompt', 'decision', 'tool'],
    proves:
      "Which tools an agent ran, on which prompt and, where content is captured, with which arguments. Claude Code's and Codex's telemetry also says who allowed or refused each call.",
    cannotProve:
      "Any effect: a span is the agent's own word. Other agents record a decision only when a paused run is resumed, most leave arguments out by default, and sampling drops whole traces.",
    detect: (records) => share(records, recognises),
    open(out): JsonReader {
      const telemetry = new Telemetry(out, info.id);
      return { read: (record) => read(record, telemetry), finish: () => telemetry.finish() };
    },
  };
}

const OTLP_PATHS = [...OTLP_SPAN_PATHS, ...OTLP_LOG_PATHS, ...OTLP_METRIC_PATHS];

const otlp = telemetryFormat({
  id: 'otlp',
  title: 'OTLP/JSON traces and logs',
  foundAt:
    "The OpenTelemetry Collector's file exporter with `format: json`, a Grafana Tempo export, Jaeger's `/api/v3/traces`, or an IDE's trace files.",
  containers: OTLP_PATHS,
  recognises: ({ path }) => OTLP_PATHS.includes(path),
  read(record, telemetry) {
    if (OTLP_SPAN_PATHS.includes(record.path))
      return telemetry.traces.add(otlpTraceId(record), () => otlpSpan(record));
    if (OTLP_LOG_PATHS.includes(record.path)) return telemetry.log(otlpLog(record));
    return OTLP_METRIC_PATHS.includes(record.path) ? 'a metric' : 'a batch with no spans or log records';
  },
});

const jaeger = telemetryFormat({
  id: 'jaeger',
  title: 'Jaeger traces',
  foundAt: "“Download JSON” in Jaeger's interface, or its `/api/traces`.",
  containers: ['data.spans', 'spans'],
  recognises: ({ value }) => value.spanID !== undefined && value.operationName !== undefined,
  read: (record, { traces }) => traces.add(traceId(record.value.traceID), () => jaegerSpan(record)),
});

const zipkin = telemetryFormat({
  id: 'zipkin',
  title: 'Zipkin v2 traces',
  foundAt: "“Download JSON” in Zipkin's interface, or its `/api/v2/traces`.",
  recognises: ({ value }) =>
    typeof value.traceId === 'string' &&
    typeof value.id === 'string' &&
    (isObject(value.localEndpoint) || (typeof value.timestamp === 'number' && isObject(value.tags))),
  read: (record, { traces }) => traces.add(traceId(record.value.traceId), () => zipkinSpan(record)),
});

const isFlatSpan = ({ value }: JsonRecord): boolean =>
  flatSpanId(value) !== undefined && typeof value.name === 'string' && value.body === undefined;

function isAgentLog(log: LogRecord): boolean {
  return productOf(log) !== undefined || eventName(log).startsWith('gen_ai.');
}

/** These have an `attributes` map too, and name or spell the rest otherwise. */
const isStoreRow = ({ startTime, span_name, parentSpanContext }: JsonObject): boolean =>
  Array.isArray(startTime) || (span_name ?? parentSpanContext) !== undefined;

const flat = telemetryFormat({
  id: 'otel-flat',
  title: 'OpenTelemetry console and flat exports',
  foundAt:
    "The output of the Python SDK's console exporter, or spans and events saved as JSON objects with an `attributes` map.",
  containers: ['spans', 'records'],
  recognises: (record) =>
    record.value.attributes instanceof Object &&
    !isStoreRow(record.value) &&
    (isFlatSpan(record) || isAgentLog(flatLog(record))),
  read: (record, telemetry) =>
    isFlatSpan(record)
      ? telemetry.traces.add(traceId(flatTraceId(record.value)), () => flatSpan(record))
      : telemetry.log(flatLog(record)),
});

function isRow(record: JsonRecord): boolean {
  const { value } = record;
  if (!hasAttributes(Object.keys(value))) return false;
  return isLogRow(value) ? isAgentLog(rowLog(record)) : rowSpanId(value) !== undefined && !!rowTraceId(value);
}

function readRow(record: JsonRecord, telemetry: Telemetry): Ignored {
  const { value } = record;
  // Honeycomb lists a span's events and links as rows of their own.
  if (value['meta.annotation_type']) return 'an event or a link of a span';
  if (isLogRow(value)) return telemetry.log(rowLog(record));
  return telemetry.traces.add(rowTraceId(value), () => rowSpan(record));
}

const rows = telemetryFormat({
  id: 'otel-rows',
  title: 'OpenTelemetry rows of a trace store',
  foundAt:
    "Spans saved as JSON or Parquet from ClickHouse (log records too), Phoenix, Honeycomb, Logfire, MLflow, SigNoz, OpenSearch or Application Insights, and the Go SDK's standard output.",
  containers: ['data.spans', 'spans', 'rows', 'hits.hits._source'],
  recognises: isRow,
  read: (record, telemetry) =>
    record.value.child_spans
      ? firstUse(withChildSpans(record.value).map((value) => readRow({ ...record, value }, telemetry)))
      : readRow(record, telemetry),
});

const rowsInCsv = inCsv(rows, 'The same rows, saved as CSV with a header.', COLUMNS, isHeaderOfRows);

export const otelFormats: readonly Format[] = [
  otlp,
  jaeger,
  zipkin,
  flat,
  rows,
  rowsInCsv,
  consoleFormat(rows),
];
