import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type Ignored, type JsonFormat, type JsonReader, type JsonRecord, share } from '../../format';
import { serviceNamed } from '../otel/envelopes';
import { readExchange } from '../otel/exchange';
import { structure } from '../otel/literals';
import { placeOf, requiredSpanId, SPAN_DIGITS, type Span, traceId, utcTime, w3cId } from '../otel/span';
import { Telemetry } from '../otel/telemetry';
import { decoded } from '../otel/values';

const traceIdOf = (value: JsonObject): unknown => value.traceId ?? value.trace_id;

const isObservation = ({ value }: JsonRecord): boolean =>
  typeof traceIdOf(value) === 'string' &&
  typeof value.type === 'string' &&
  ('parentObservationId' in value ||
    'parent_observation_id' in value ||
    (/^(?:TOOL|GENERATION|SPAN|AGENT)$/.test(value.type) && 'startTime' in value));

/** The Traces table's exports and the API's list of traces have these rows, and no observations. */
const isTraceRow = (value: JsonObject): boolean =>
  typeof value.id === 'string' &&
  'bookmarked' in value &&
  'timestamp' in value &&
  ('input' in value || 'sessionId' in value || 'session_id' in value) &&
  !traceIdOf(value);

const metadataOf = ({ metadata }: JsonObject): JsonObject => asObject(structure(decoded(metadata)));

/** A part of the metadata, which exports keep as an object, as JSON text or under dotted names. */
function section(metadata: JsonObject, name: string): JsonObject {
  const whole = decoded(metadata[name]);
  if (isObject(whole)) return whole;
  const members: JsonObject = Object.create(null);
  const prefix = `${name}.`;
  for (const key in metadata) if (key.startsWith(prefix)) members[key.slice(prefix.length)] = metadata[key];
  return members;
}

const NO_OBSERVATIONS =
  'This file lists traces without their observations, so it shows no tool calls. Export the Observations table too.';

function observationSpan(record: JsonRecord): Span {
  const { value } = record;
  const metadata = metadataOf(value);
  const name = asText(value.name) ?? '';
  // Before Langfuse had a type for tools, LangGraph's were plain spans under its `tools` node.
  const isGraphTool =
    value.type === 'SPAN' &&
    metadata.langgraph_node === 'tools' &&
    !/^(?:tools|_write|Channel|Runnable|Branch)|_condition$/.test(name);
  const result = isGraphTool || value.type === 'TOOL' ? asObject(decoded(value.output)) : undefined;
  const attributes = section(metadata, 'attributes');
  attributes['langfuse.observation.type'] ??= isGraphTool ? 'TOOL' : value.type;
  attributes['langfuse.user.id'] ??= value.userId ?? value.user_id;
  attributes['langfuse.session.id'] ??= value.sessionId ?? value.session_id;
  attributes['tool_call.id'] ??= result?.tool_call_id;
  attributes['input.value'] = value.input || attributes['input.value'];
  attributes['output.value'] = (value.output === '' ? undefined : value.output) ?? attributes['output.value'];
  return {
    at: placeOf(record),
    spanId: requiredSpanId(value.id),
    parentId: w3cId(value.parentObservationId ?? value.parent_observation_id, SPAN_DIGITS),
    name,
    isServer: false,
    start: utcTime(value.startTime ?? value.start_time),
    end: utcTime(value.endTime ?? value.end_time),
    status: value.level === 'ERROR' || result?.status === 'error' ? 'error' : undefined,
    statusMessage: asText(value.statusMessage ?? value.status_message),
    attributes,
    events: [],
    resource: serviceNamed(section(metadata, 'resourceAttributes')['service.name']),
    dropped: 0,
  };
}

export const langfuse: JsonFormat = {
  id: 'langfuse',
  title: 'Langfuse traces',
  foundAt:
    "“Download trace as JSON” in Langfuse, an export of its tables or to blob storage, or its API's trace and observation lists.",
  carries: ['prompt', 'decision', 'tool'],
  proves: 'Which tools an agent ran, with which arguments and on which prompt, and what the model proposed.',
  cannotProve:
    'Any effect, or an approval unless a paused run was resumed with it. Tool observations seldom have a call id, so their proposal is inferred.',
  framing: 'json',
  grouped: true,
  containers: ['trace', 'observations', 'data', 'traces.observations'],
  detect: (records) => share(records, (record) => isObservation(record) || isTraceRow(record.value)),
  open(out): JsonReader {
    const telemetry = new Telemetry(out, 'langfuse');
    /** The API puts a trace's own fields around its observations, so they are whole only when the file ends. */
    const wrappers = new Map<JsonObject, Location>();
    let hasObservations = false;
    const describe = (trace: JsonObject, at: Location): void => {
      const start = utcTime(trace.timestamp);
      const [session, principal] = [trace.sessionId ?? trace.session_id, trace.userId ?? trace.user_id].map(
        asText,
      );
      const resource = serviceNamed(section(metadataOf(trace), 'resourceAttributes')['service.name']);
      const facts = { kind: 'model', at, start, resource, session, principal } as const;
      const whole = readExchange({ ...facts }, { 'input.value': trace.input }, []);
      telemetry.traces.describe(traceId(trace.id), whole);
    };
    return {
      read(record): Ignored {
        if (record.path === 'trace' || isTraceRow(record.value)) {
          describe(record.value, placeOf(record));
          return undefined;
        }
        hasObservations = true;
        const wrapper = record.path.endsWith('observations') ? record.parents.at(-1) : undefined;
        if (wrapper && !wrappers.has(wrapper)) wrappers.set(wrapper, placeOf(record));
        return telemetry.traces.add(traceId(traceIdOf(record.value)), () => observationSpan(record));
      },
      finish(): void {
        for (const [wrapper, at] of wrappers) if (wrapper.id) describe(wrapper, at);
        if (!hasObservations) out.notice({ sentence: NO_OBSERVATIONS });
        telemetry.finish();
      },
    };
  },
};
