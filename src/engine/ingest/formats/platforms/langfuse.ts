import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type Ignored, type JsonFormat, type JsonReader, type JsonRecord, share } from '../../format';
import { readExchange } from '../otel/dialects';
import { serviceNamed } from '../otel/envelopes';
import { placeOf, requiredSpanId, SPAN_DIGITS, type Span, traceId, w3cId } from '../otel/span';
import { Telemetry } from '../otel/telemetry';
import { decoded } from '../otel/values';
import { utcTime } from './time';

const traceIdOf = (value: JsonObject): unknown => value.traceId ?? value.trace_id;

const isObservation = ({ value }: JsonRecord): boolean =>
  typeof traceIdOf(value) === 'string' &&
  typeof value.type === 'string' &&
  ('parentObservationId' in value ||
    'parent_observation_id' in value ||
    (/^(?:TOOL|GENERATION|SPAN|AGENT)$/.test(value.type) && 'startTime' in value));

function observationSpan(record: JsonRecord): Span {
  const { value } = record;
  const metadata = asObject(decoded(value.metadata));
  const name = asText(value.name) ?? '';
  // Before Langfuse had a type for tools, LangGraph's were plain spans under its `tools` node.
  const isGraphTool =
    value.type === 'SPAN' &&
    metadata.langgraph_node === 'tools' &&
    !/^(?:tools|_write|Channel|Runnable|Branch)|_condition$/.test(name);
  const original = decoded(metadata.attributes);
  const result = isGraphTool || value.type === 'TOOL' ? asObject(decoded(value.output)) : undefined;
  const attributes = isObject(original) ? original : {};
  attributes['langfuse.observation.type'] ??= isGraphTool ? 'TOOL' : value.type;
  attributes['langfuse.user.id'] ??= value.userId;
  attributes['langfuse.session.id'] ??= value.sessionId;
  attributes['tool_call.id'] ??= result?.tool_call_id;
  attributes['input.value'] = value.input ?? attributes['input.value'];
  attributes['output.value'] = value.output ?? attributes['output.value'];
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
    resource: serviceNamed(asObject(metadata.resourceAttributes)['service.name']),
    dropped: 0,
  };
}

export const langfuse: JsonFormat = {
  id: 'langfuse',
  title: 'Langfuse traces',
  foundAt: "“Download trace as JSON” in Langfuse, or its API's trace and observation lists.",
  carries: ['prompt', 'tool'],
  proves: 'Which tools an agent ran, with which arguments and on which prompt, and what the model proposed.',
  cannotProve:
    'Any approval or effect. Tool observations seldom have a call id, so their proposal is inferred.',
  framing: 'json',
  grouped: true,
  containers: ['trace', 'observations', 'data'],
  detect: (records) => share(records, isObservation),
  open(out): JsonReader {
    const telemetry = new Telemetry(out, 'langfuse');
    /** The API puts a trace's own fields around its observations, so they are whole only when the file ends. */
    const wrappers = new Map<JsonObject, Location>();
    const describe = (trace: JsonObject, at: Location): void => {
      const start = utcTime(trace.timestamp);
      const [session, principal] = [asText(trace.sessionId), asText(trace.userId)];
      const resource = serviceNamed(
        asObject(asObject(decoded(trace.metadata)).resourceAttributes)['service.name'],
      );
      const facts = { kind: 'model', at, start, resource, session, principal } as const;
      const whole = readExchange({ ...facts }, { 'input.value': trace.input }, []);
      telemetry.traces.describe(traceId(trace.id), whole);
    };
    return {
      read(record): Ignored {
        if (record.path === 'trace') {
          describe(record.value, placeOf(record));
          return undefined;
        }
        const wrapper = record.path === 'observations' ? record.parents[0] : undefined;
        if (wrapper && !wrappers.has(wrapper)) wrappers.set(wrapper, placeOf(record));
        return telemetry.traces.add(traceId(traceIdOf(record.value)), () => observationSpan(record));
      },
      finish(): void {
        for (const [wrapper, at] of wrappers) if (wrapper.id) describe(wrapper, at);
        telemetry.finish();
      },
    };
  },
};
