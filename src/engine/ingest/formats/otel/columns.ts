const names = (list: string): string[] => list.split(/\s+/);

/** What trace stores and exporters call the parts of a span. */
export const TRACE_ID = names(
  'TraceId context.trace_id trace.trace_id trace_id traceId traceID operation_Id OperationId',
);
export const SPAN_ID = names('SpanId context.span_id trace.span_id span_id spanId spanID');
export const PARENT_ID = names(
  'ParentSpanId trace.parent_id parent_span_id parent_id parentSpanId parentSpanID parentId operation_ParentId ParentId',
);
export const NAME = names('SpanName span_name name Name');
export const KIND = names('SpanKind span.kind kind_string span_kind kind');
export const START = [
  ...names(`start_time start_timestamp start_time_unix_nano startTimeUnixNano startTime StartTime Timestamp timestamp
    TimeGenerated time`),
  'timestamp [UTC]',
  'TimeGenerated [UTC]',
];
export const END = names('end_time end_timestamp end_time_unix_nano endTimeUnixNano endTime EndTime');
export const NANOSECONDS = names('duration_nano durationNano');
export const MILLISECONDS = names('duration_ms DurationMs');
export const STATUS = names('StatusCode otel_status_code status_code_string status_code status.code');
export const MESSAGE = names('StatusMessage otel_status_message status_message status.message');
export const SERVICE = names('ServiceName service.name service_name serviceName cloud_RoleName AppRoleName');
export const RESOURCE = names(
  'ResourceAttributes otel_resource_attributes resource_attributes resources_string resource',
);
export const EVENTS = names('events Events otel_events');
/** The columns that hold all the attributes. */
export const MAPS = names(
  'SpanAttributes LogAttributes span_attributes attributes attributes_string Attributes customDimensions Properties',
);
/** The starts of the names of columns that hold one each. */
export const ONE_ATTRIBUTE = /^(?:attributes|span\.attributes)\./;

export const hasAttributes = (columns: readonly string[]): boolean =>
  columns.some((name) => MAPS.includes(name) || ONE_ATTRIBUTE.test(name) || name === 'trace.span_id');

/** Every column that is read from a table. */
export const COLUMNS = [
  ...[
    TRACE_ID,
    SPAN_ID,
    PARENT_ID,
    NAME,
    KIND,
    START,
    END,
    NANOSECONDS,
    MILLISECONDS,
    STATUS,
    MESSAGE,
    SERVICE,
    RESOURCE,
    EVENTS,
    MAPS,
  ].flat(),
  ...names(
    'id duration status error success Body EventName Events.Name Events.Attributes meta.annotation_type',
  ),
];

export function isHeaderOfRows(header: readonly string[]): boolean {
  const has = (choices: readonly string[]): boolean => choices.some((name) => header.includes(name));
  const hasSpanId = has(SPAN_ID) || (has(['id']) && has(['operation_Id', 'OperationId', 'traceId']));
  return hasAttributes(header) && (has(['LogAttributes']) || (has(TRACE_ID) && hasSpanId && has(NAME)));
}
