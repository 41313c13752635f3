import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Instant } from '../../../model/time';
import type { JsonRecord } from '../../format';
import { serviceNamed } from './envelopes';
import { structure } from './literals';
import { addNested } from './nested';
import { attributeMap } from './otlp';
import {
  isServerKind,
  type LogRecord,
  placeOf,
  requiredSpanId,
  SPAN_DIGITS,
  type Span,
  type SpanEvent,
  shifted,
  spanStatus,
  traceId,
  utcTime,
  w3cId,
} from './span';
import { firstOf, textOf } from './values';

const names = (list: string): string[] => list.split(/\s+/);

/** What trace stores and exporters call the parts of a span. */
export const TRACE_ID = names(
  'TraceId context.trace_id trace.trace_id trace_id traceId traceID operation_Id OperationId',
);
export const SPAN_ID = names('SpanId context.span_id trace.span_id span_id spanId spanID');
const PARENT_ID = names(
  'ParentSpanId trace.parent_id parent_span_id parent_id parentSpanId parentSpanID parentId operation_ParentId ParentId',
);
export const NAME = names('SpanName span_name name Name');
const KIND = names('SpanKind span.kind kind_string span_kind kind');
const START = [
  ...names(`start_time start_timestamp start_time_unix_nano startTimeUnixNano startTime StartTime Timestamp timestamp
    TimeGenerated time`),
  'timestamp [UTC]',
];
const END = names('end_time end_timestamp end_time_unix_nano endTimeUnixNano endTime EndTime');
const NANOSECONDS = names('Duration duration_nano durationNano');
const MILLISECONDS = names('duration_ms DurationMs');
const STATUS = names('StatusCode otel_status_code status_code_string status_code status.code');
const MESSAGE = names('StatusMessage otel_status_message status_message status.message');
const SERVICE = names('ServiceName service.name service_name serviceName cloud_RoleName AppRoleName');
const RESOURCE = names('ResourceAttributes resource_attributes resources_string resource');
const EVENTS = names('events Events otel_events');
/** The columns that hold all the attributes. */
const MAPS = names(
  'SpanAttributes LogAttributes span_attributes attributes attributes_string Attributes customDimensions Properties',
);
/** The starts of the names of columns that hold one each. */
const ONE_ATTRIBUTE = /^(?:attributes|span\.attributes)\./;

export const hasAttributes = (columns: readonly string[]): boolean =>
  columns.some((name) => MAPS.includes(name) || ONE_ATTRIBUTE.test(name) || name === 'trace.span_id');

const contextOf = (row: JsonObject): JsonObject =>
  asObject(row.context ?? row.SpanContext ?? row._spanContext ?? row.spanContext);

export const rowTraceId = (row: JsonObject): string | undefined => {
  const context = contextOf(row);
  return traceId(firstOf(row, TRACE_ID) ?? context.trace_id ?? context.TraceID ?? context.traceId);
};

export function rowSpanId(row: JsonObject): unknown {
  const context = contextOf(row);
  const stated = firstOf(row, SPAN_ID) ?? context.span_id ?? context.SpanID ?? context.spanId;
  // A bare id is a span's only in Application Insights and in the JavaScript SDK's console.
  const isBare = (row.operation_Id ?? row.OperationId ?? row.traceId) !== undefined;
  return stated ?? (isBare ? (row.id ?? row.Id) : undefined);
}

export const isLogRow = (row: JsonObject): boolean => !!row.body || !NAME.some((name) => name in row);

/** The JavaScript SDK keeps a time as seconds and nanoseconds. */
const timeOf = (value: unknown): Instant | undefined =>
  utcTime(Array.isArray(value) ? `${value[0]}${String(value[1]).padStart(9, '0')}` : value);

function mapOf(cell: unknown): JsonObject {
  const value = structure(cell);
  if (!Array.isArray(value) || asObject(value[0]).Key === undefined) return attributeMap(value);
  return Object.fromEntries(value.map(asObject).map(({ Key, Value }) => [Key, asObject(Value).Value]));
}

function attributesOf(row: JsonObject): JsonObject {
  const map: JsonObject = Object.create(null);
  const all = firstOf(row, MAPS);
  for (const [key, value] of Object.entries(mapOf(all))) addNested(map, key, value);
  for (const column in row) {
    const value = row[column];
    if (value === null) continue;
    const key = column.replace(ONE_ATTRIBUTE, '');
    // OpenSearch spells the dots of a name as at signs. Honeycomb has no prefix at all.
    if (key !== column)
      addNested(map, key.replaceAll('@', '.'), key.startsWith('llm.') ? structure(value) : value);
    else if (row['trace.trace_id']) map[key] = value;
  }
  map['openinference.span.kind'] ??= row.span_kind;
  return map;
}

function eventsOf(row: JsonObject): SpanEvent[] {
  const [titles, maps] = [row['Events.Name'], row['Events.Attributes']].map((cell) =>
    asArray(structure(cell)),
  );
  const events =
    titles.length > 0
      ? titles.map((name, index) => ({ name, attributes: maps[index] }))
      : firstOf(row, EVENTS);
  return asArray(structure(events))
    .map(asObject)
    .map((event) => ({
      name: asText(event.name ?? event.Name ?? event.event_name) ?? '',
      attributes: mapOf(event.attributes ?? event.Attributes),
    }));
}

function resourceOf(row: JsonObject): () => JsonObject {
  const resource = mapOf(firstOf(row, RESOURCE) ?? row.Resource);
  return serviceNamed(firstOf(row, SERVICE) ?? mapOf(resource.attributes ?? resource)['service.name']);
}

function lengthOf(row: JsonObject): number {
  const nanoseconds = firstOf(row, NANOSECONDS);
  if (nanoseconds !== undefined) return Number(nanoseconds) / 1e6;
  // A bare duration is in milliseconds in Application Insights, and in microseconds in the JavaScript SDK's console.
  return Number(
    firstOf(row, MILLISECONDS) ?? (row.operation_Id ? row.duration : Number(row.duration) / 1000),
  );
}

/** A row of a trace store, or a span as an SDK prints its own structure. */
export function rowSpan(record: JsonRecord): Span {
  const { value: row } = record;
  const status = asObject(row.status ?? row.Status);
  const parent = asObject(row.parentSpanContext ?? row.Parent);
  const start = timeOf(firstOf(row, START));
  const kind = firstOf(row, KIND);
  const hasFailed = /^true$/i.test(String(row.error)) || /^false$/i.test(String(row.success ?? row.Success));
  // The JavaScript SDK numbers the kinds from zero.
  const isScript = (row.instrumentationScope ?? row.instrumentationLibrary ?? row._spanContext) !== undefined;
  return {
    at: placeOf(record),
    spanId: requiredSpanId(rowSpanId(row)),
    parentId: w3cId(firstOf(row, PARENT_ID) ?? parent.spanId ?? parent.SpanID, SPAN_DIGITS),
    name: textOf(row, NAME) ?? '',
    isServer: isScript && typeof kind === 'number' ? kind === 1 : isServerKind(kind),
    start,
    end: timeOf(firstOf(row, END)) ?? shifted(start, lengthOf(row)),
    status: hasFailed
      ? 'error'
      : spanStatus(firstOf(row, STATUS) ?? status.code ?? status.Code ?? row.status),
    statusMessage: textOf(row, MESSAGE) ?? asText(status.message ?? status.Description),
    attributes: attributesOf(row),
    events: eventsOf(row),
    resource: resourceOf(row),
    dropped: 0,
  };
}

export function rowLog(record: JsonRecord): LogRecord {
  const { value: row } = record;
  return {
    at: placeOf(record),
    traceId: rowTraceId(row),
    spanId: w3cId(firstOf(row, SPAN_ID), SPAN_DIGITS),
    eventName: asText(row.EventName ?? row.eventName),
    body: row.Body ?? row.body,
    time: timeOf(firstOf(row, START)),
    attributes: attributesOf(row),
    resource: resourceOf(row),
  };
}

/** Some exports put each span inside its parent. */
export function withChildSpans(root: JsonObject): JsonObject[] {
  const rows = [root];
  for (const row of rows) for (const child of asArray(row.child_spans)) if (isObject(child)) rows.push(child);
  return rows;
}
