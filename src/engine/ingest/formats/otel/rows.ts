import { byName } from '../../../model/arrays';
import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Instant } from '../../../model/time';
import type { JsonRecord } from '../../format';
import {
  END,
  EVENTS,
  KIND,
  MAPS,
  MESSAGE,
  MILLISECONDS,
  NAME,
  NANOSECONDS,
  ONE_ATTRIBUTE,
  PARENT_ID,
  RESOURCE,
  SERVICE,
  SPAN_ID,
  START,
  STATUS,
  TRACE_ID,
} from './columns';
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

/** The attribute that a column holds alone. OpenSearch spells the dots of its name as at signs. */
const attributeIn = byName((column) => {
  const key = column.replace(ONE_ATTRIBUTE, '');
  return key === column ? undefined : { key: key.replaceAll('@', '.'), isEncoded: key.startsWith('llm.') };
});

function attributesOf(row: JsonObject): JsonObject {
  const map: JsonObject = Object.create(null);
  const listed = mapOf(firstOf(row, MAPS));
  for (const key in listed) addNested(map, key, listed[key]);
  // Honeycomb's columns have no prefix at all.
  const isBare = !!row['trace.trace_id'];
  for (const column in row) {
    const value = row[column];
    if (value === null) continue;
    const own = attributeIn(column);
    if (own) addNested(map, own.key, own.isEncoded ? structure(value) : value);
    else if (isBare) map[column] = value;
  }
  map['openinference.span.kind'] ??= row.span_kind;
  return map;
}

function eventsOf(row: JsonObject): SpanEvent[] {
  const titles = asArray(structure(row['Events.Name']));
  const maps = asArray(structure(row['Events.Attributes']));
  const events =
    titles.length > 0
      ? titles.map((name, index) => ({ name, attributes: maps[index] }))
      : firstOf(row, EVENTS);
  return asArray(structure(events))
    .map((event) => asObject(structure(event)))
    .map((event) => ({
      name: asText(event.name ?? event.Name ?? event.event_name) ?? '',
      attributes: mapOf(event.attributes ?? event.Attributes ?? event.attributeMap),
    }));
}

function resourceOf(row: JsonObject): () => JsonObject {
  const resource = mapOf(firstOf(row, RESOURCE) ?? row.Resource);
  return serviceNamed(firstOf(row, SERVICE) ?? mapOf(resource.attributes ?? resource)['service.name']);
}

/** The milliseconds in one unit of a column that is only called `duration`. */
function durationUnit(row: JsonObject): number {
  if ('SpanAttributes' in row || 'span_attributes' in row) return 1e-6;
  if ('start_timestamp' in row) return 1000;
  if (row.operation_Id ?? row.OperationId) return 1;
  // What is left is a selection of ClickHouse's columns, or the JavaScript SDK's console.
  return 'Duration' in row ? 1e-6 : 1e-3;
}

/** Thousands as a spreadsheet groups them. One comma or point alone may as well begin a fraction. */
const GROUPED = /^\d{1,3}(?:(?:[,.]\d{3}){2,6}|(?:\s\d{3}){1,6})$/;

const amount = (cell: unknown): number =>
  Number(typeof cell === 'string' && GROUPED.test(cell) ? cell.replace(/\D/g, '') : cell);

function lengthOf(row: JsonObject): number {
  const nanoseconds = firstOf(row, NANOSECONDS);
  if (nanoseconds !== undefined) return amount(nanoseconds) / 1e6;
  return amount(
    firstOf(row, MILLISECONDS) ?? amount(firstOf(row, ['duration', 'Duration'])) * durationUnit(row),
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
    dropped: Number(row.droppedAttributesCount) || 0,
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
