import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { JsonRecord } from '../../format';
import { attributeMap } from './otlp';
import {
  instant,
  isServerKind,
  type LogRecord,
  placeOf,
  requiredSpanId,
  SPAN_DIGITS,
  type Span,
  shifted,
  spanStatus,
  traceId,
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
    events: [],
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
  const parent =
    value.parent_span_id ?? value.parent_id ?? value.parentSpanId ?? asObject(value.parent).span_id;
  return {
    at: placeOf(record),
    spanId: requiredSpanId(flatSpanId(value)),
    parentId: w3cId(parent, SPAN_DIGITS),
    name: asText(value.name) ?? '',
    isServer: isServerKind(value.kind),
    start: instant(value.start_time ?? value.startTimeUnixNano ?? value.startTime),
    end: instant(value.end_time ?? value.endTimeUnixNano ?? value.endTime),
    status: spanStatus(status.code ?? status.status_code ?? value.status_code ?? value.status),
    statusMessage: asText(status.message ?? status.description),
    attributes: attributeMap(value.attributes),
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
