import { asArray, asObject, asText, type JsonObject, tryParseJson } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { JsonRecord } from '../../format';
import { dotted } from './nested';
import { attributeMap } from './otlp';
import {
  instant,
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

/** Jaeger and Zipkin keep the status among the tags. */
function taggedStatus(tags: JsonObject): Span['status'] {
  const isError = tags.error !== undefined && String(tags.error) !== 'false';
  return isError ? 'error' : spanStatus(tags['otel.status_code']);
}

function jaegerResource(process: unknown, trace: JsonObject, id: string): () => JsonObject {
  return () => ({ 'service.name': asObject(process ?? asObject(trace.processes)[id]).serviceName });
}

export function jaegerSpan(record: JsonRecord): Span {
  const { value, parents } = record;
  const attributes = attributeMap(value.tags);
  const references = asArray(value.references).map(asObject);
  const parent = references.find(({ refType }) => refType === 'CHILD_OF');
  const start = instant(value.startTime);
  return {
    at: placeOf(record),
    spanId: requiredSpanId(value.spanID),
    parentId: w3cId(parent?.spanID ?? value.parentSpanID, SPAN_DIGITS),
    name: asText(value.operationName) ?? '',
    isServer: isServerKind(attributes['span.kind']),
    start,
    end: shifted(start, Number(value.duration) / 1000),
    status: taggedStatus(attributes),
    statusMessage: asText(attributes['otel.status_description']),
    attributes,
    events: asArray(value.logs).map((log) => {
      const fields = attributeMap(asObject(log).fields);
      return { name: asText(fields.event) ?? '', time: instant(asObject(log).timestamp), attributes: fields };
    }),
    resource: jaegerResource(value.process, asObject(parents.at(-1)), String(value.processID)),
    dropped: Number(attributes['otel.dropped_attributes_count']) || 0,
  };
}

/** An event's name and then its attributes as JSON. The SDKs and the Collector each punctuate the two their own way. */
const ANNOTATION = /^(\{)?"?([\w.]+)"?(?:: ?|\|)(?=\{)/;

function zipkinEvent(annotation: unknown): SpanEvent {
  const text = asText(asObject(annotation).value) ?? '';
  const [start, brace, name] = ANNOTATION.exec(text) ?? [];
  if (!start) return { name: text, attributes: {} };
  const json = text.slice(start.length, brace ? -1 : text.lastIndexOf('}') + 1);
  return { name, attributes: asObject(tryParseJson(json)) };
}

export function zipkinSpan(record: JsonRecord): Span {
  const { value } = record;
  const attributes = asObject(value.tags);
  const start = instant(value.timestamp);
  return {
    at: placeOf(record),
    spanId: requiredSpanId(value.id),
    parentId: w3cId(value.parentId, SPAN_DIGITS),
    name: asText(value.name) ?? '',
    isServer: isServerKind(value.kind),
    start,
    end: shifted(start, Number(value.duration) / 1000),
    status: taggedStatus(attributes),
    statusMessage: asText(attributes.error),
    attributes,
    events: asArray(value.annotations).map(zipkinEvent),
    resource: serviceNamed(asObject(value.localEndpoint).serviceName),
    dropped: Number(attributes['otel.dropped_attributes_count']) || 0,
  };
}

/** The resource of a record that names only its service. */
export function serviceNamed(name: unknown): () => JsonObject {
  return () => ({ 'service.name': name });
}

function flatResource({ resource }: JsonObject): () => JsonObject {
  return serviceNamed(attributeMap(asObject(resource).attributes ?? resource)['service.name']);
}

export const flatSpanId = (value: JsonObject): unknown =>
  value.span_id ?? value.spanId ?? asObject(value.context).span_id;

export const flatTraceId = (value: JsonObject): unknown =>
  value.trace_id ?? value.traceId ?? asObject(value.context).trace_id;

/** A span of the console exporter, or of a dump with the same fields. */
export function flatSpan(record: JsonRecord): Span {
  const { value } = record;
  const status = asObject(value.status);
  const attributes = dotted(attributeMap(value.attributes));
  // Phoenix takes the kind out of the attributes.
  if (value.span_kind) attributes['openinference.span.kind'] ??= value.span_kind;
  const parent =
    value.parent_span_id ?? value.parent_id ?? value.parentSpanId ?? asObject(value.parent).span_id;
  return {
    at: placeOf(record),
    spanId: requiredSpanId(flatSpanId(value)),
    parentId: w3cId(parent, SPAN_DIGITS),
    name: asText(value.name) ?? '',
    isServer: isServerKind(value.kind),
    start: utcTime(
      value.start_time ?? value.startTimeUnixNano ?? value.startTime ?? value.start_time_unix_nano,
    ),
    end: utcTime(value.end_time ?? value.endTimeUnixNano ?? value.endTime ?? value.end_time_unix_nano),
    status: spanStatus(status.code ?? status.status_code ?? value.status_code ?? value.status),
    statusMessage: asText(status.message ?? status.description ?? value.status_message),
    attributes,
    events: asArray(value.events ?? value.span_events)
      .map(asObject)
      .map((event) => ({
        name: asText(event.name ?? event.event_name) ?? '',
        time: instant(event.timestamp),
        attributes: attributeMap(event.attributes),
      })),
    resource: flatResource(value),
    dropped: Number(value.dropped_attributes) || 0,
  };
}

export function flatLog(record: JsonRecord): LogRecord {
  const { value } = record;
  if (value.attributes === undefined) throw new InputError('the record is neither a span nor a log record');
  return {
    at: placeOf(record),
    traceId: traceId(value.trace_id ?? value.traceId),
    spanId: w3cId(flatSpanId(value), SPAN_DIGITS),
    eventName: asText(value.event_name ?? value.eventName),
    body: value.body,
    time: instant(value.timestamp ?? value.timeUnixNano) ?? instant(value.observed_timestamp),
    attributes: attributeMap(value.attributes),
    resource: flatResource(value),
  };
}
