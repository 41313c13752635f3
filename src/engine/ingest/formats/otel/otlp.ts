import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { JsonRecord } from '../../format';
import {
  instant,
  isServerKind,
  type LogRecord,
  placeOf,
  requiredSpanId,
  SPAN_DIGITS,
  type Span,
  spanStatus,
  traceId,
  w3cId,
} from './span';

const inBothCases = (paths: readonly string[]): string[] => [
  ...new Set(paths.flatMap((path) => [path, path.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`)])),
];

/** Where OTLP/JSON, and Tempo's and Jaeger's variants of it, keep their spans. */
export const OTLP_SPAN_PATHS = inBothCases(
  ['resourceSpans', 'batches', 'trace.resourceSpans', 'result.resourceSpans'].flatMap((top) => [
    `${top}.scopeSpans.spans`,
    `${top}.instrumentationLibrarySpans.spans`,
  ]),
);
export const OTLP_LOG_PATHS = inBothCases(['resourceLogs.scopeLogs.logRecords']);
export const OTLP_METRIC_PATHS = inBothCases(['resourceMetrics.scopeMetrics.metrics']);

function anyValue(value: unknown): unknown {
  if (!isObject(value)) return value;
  const plain = value.stringValue ?? value.string_value ?? value.boolValue ?? value.bool_value;
  if (plain !== undefined) return plain;
  const integer = value.intValue ?? value.int_value;
  if (integer !== undefined) return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  const list = value.arrayValue ?? value.array_value;
  if (list) return asArray(asObject(list).values).map(anyValue);
  const map = value.kvlistValue ?? value.kvlist_value;
  if (map) return attributeMap(asObject(map).values);
  return value.doubleValue ?? value.double_value ?? value.bytesValue ?? value.bytes_value;
}

/** Attributes as a plain map, from a list of `{key, value}` with typed or plain values, or from a map. */
export function attributeMap(attributes: unknown): JsonObject {
  if (!Array.isArray(attributes)) return asObject(attributes);
  const map: JsonObject = Object.create(null);
  for (const entry of attributes) {
    if (typeof entry?.key === 'string') map[entry.key] = anyValue(entry.value);
  }
  return map;
}

const resources = new WeakMap<JsonObject, () => JsonObject>();

/** One reader for all the records under a wrapper, whose `resource` may stand after them. */
function resourceOf({ parents }: JsonRecord): () => JsonObject {
  const wrapper = asObject(parents.at(-2));
  let read = resources.get(wrapper);
  if (!read) {
    let known: JsonObject | undefined;
    read = (): JsonObject => {
      if (wrapper.resource) known ??= attributeMap(asObject(wrapper.resource).attributes);
      return asObject(known);
    };
    resources.set(wrapper, read);
  }
  return read;
}

const count = (value: unknown): number => Number(value) || 0;

export const otlpTraceId = ({ value }: JsonRecord): string | undefined =>
  traceId(value.traceId ?? value.trace_id);

/** Reads a record found under one of `OTLP_SPAN_PATHS`. */
export function otlpSpan(record: JsonRecord): Span {
  const { value } = record;
  const status = asObject(value.status);
  return {
    at: placeOf(record),
    spanId: requiredSpanId(value.spanId ?? value.span_id),
    parentId: w3cId(value.parentSpanId ?? value.parent_span_id, SPAN_DIGITS),
    name: asText(value.name) ?? '',
    isServer: isServerKind(value.kind),
    start: instant(value.startTimeUnixNano ?? value.start_time_unix_nano),
    end: instant(value.endTimeUnixNano ?? value.end_time_unix_nano),
    status: spanStatus(status.code),
    statusMessage: asText(status.message),
    attributes: attributeMap(value.attributes),
    events: asArray(value.events)
      .map(asObject)
      .map((event) => ({
        name: asText(event.name) ?? '',
        time: instant(event.timeUnixNano ?? event.time_unix_nano),
        attributes: attributeMap(event.attributes),
      })),
    resource: resourceOf(record),
    dropped:
      count(value.droppedAttributesCount ?? value.dropped_attributes_count) +
      count(value.droppedEventsCount ?? value.dropped_events_count) +
      count(value.droppedLinksCount ?? value.dropped_links_count),
  };
}

/** Reads a record found under one of `OTLP_LOG_PATHS`. */
export function otlpLog(record: JsonRecord): LogRecord {
  const { value } = record;
  return {
    at: placeOf(record),
    traceId: otlpTraceId(record),
    spanId: w3cId(value.spanId ?? value.span_id, SPAN_DIGITS),
    eventName: asText(value.eventName ?? value.event_name),
    body: anyValue(value.body),
    time:
      instant(value.timeUnixNano ?? value.time_unix_nano) ??
      instant(value.observedTimeUnixNano ?? value.observed_time_unix_nano),
    attributes: attributeMap(value.attributes),
    resource: resourceOf(record),
  };
}
