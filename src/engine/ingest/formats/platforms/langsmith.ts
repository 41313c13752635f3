import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import {
  firstUse,
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  share,
} from '../../format';
import { serviceNamed } from '../otel/envelopes';
import { structure } from '../otel/literals';
import { placeOf, type Span, utcTime } from '../otel/span';
import { Telemetry } from '../otel/telemetry';
import { decoded } from '../otel/values';

const traceOf = (run: JsonObject): string | undefined =>
  asText(run.trace_id) ?? /^\w+Z([\w-]+)/.exec(asText(run.dotted_order) ?? '')?.[1];

/** An export of chosen fields may lack the parent, which the dotted order names too. */
const parentOf = (run: JsonObject): string | undefined =>
  asText(run.parent_run_id) ?? asText(asText(run.dotted_order)?.split('.').at(-2)?.split('Z')[1]);

/** `wrapAISDK` records both parameters of a Vercel tool: its input, and options with the call id and the history. */
function vercelCall(inputs: unknown): { input: unknown; callId: string } | undefined {
  const [input, options] = asArray(asObject(inputs).args);
  const callId = asText(asObject(options).toolCallId);
  return callId === undefined ? undefined : { input, callId };
}

function runSpan(run: JsonObject, at: Location): Span {
  const extra = asObject(structure(run.extra));
  const metadata = asObject(extra.metadata);
  const outputs = asObject(decoded(structure(run.outputs)));
  const message = asObject(asObject(outputs.output).kwargs ?? outputs.output);
  const hasOutputs = Object.keys(outputs).length > 0;
  const isTool = run.run_type === 'tool';
  const parentId = parentOf(run);
  const inputs = structure(run.inputs) ?? run.inputs;
  const wrapped = isTool ? vercelCall(inputs) : undefined;
  return {
    at,
    spanId: String(run.id),
    parentId,
    name: asText(run.name) ?? '',
    isServer: false,
    start: utcTime(run.start_time),
    end: utcTime(run.end_time),
    status: run.error || message.status === 'error' ? 'error' : run.status === 'success' ? 'ok' : undefined,
    statusMessage: asText(run.error),
    attributes: {
      'langsmith.span.kind': run.run_type === 'chain' && !parentId ? 'agent' : run.run_type,
      'input.value': wrapped ? { input: wrapped.input } : inputs,
      'output.value': hasOutputs
        ? isTool
          ? (message.content ?? outputs.output ?? outputs)
          : outputs
        : undefined,
      'tool_call.id':
        message.tool_call_id ??
        extra.tool_call_id ??
        metadata.tool_call_id ??
        metadata.lc_tool_call_id ??
        wrapped?.callId,
      'session.id': metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id,
      'user.id': metadata.user_id,
    },
    events: [],
    resource: serviceNamed(run.session_name),
    dropped: 0,
  };
}

/** A run that was fetched with its children holds them, at any depth. */
function withChildren(root: JsonObject): JsonObject[] {
  const runs = [root];
  for (const run of runs) {
    for (const child of asArray(run.child_runs).filter(isObject)) {
      child.parent_run_id ??= run.id;
      child.trace_id = traceOf(run);
      runs.push(child);
    }
  }
  return runs;
}

const merged = (start: JsonObject, end: JsonObject): JsonObject => ({
  ...start,
  ...Object.fromEntries(Object.entries(end).filter(([, field]) => field !== null)),
});

export const langsmith: JsonFormat = {
  id: 'langsmith',
  title: 'LangSmith runs',
  foundAt:
    "Runs listed through LangSmith's SDK or API and saved as JSON, a bulk export in Parquet, or a captured ingest batch.",
  carries: ['prompt', 'decision', 'tool'],
  proves: 'Which tools an agent ran, with which arguments and on which prompt, and what the model proposed.',
  cannotProve:
    'Any effect, or an approval unless a paused run was resumed with it. Its ids are not W3C ids, so only a call id joins it to other logs.',
  framing: 'json',
  grouped: true,
  containers: ['post', 'patch', 'runs'],
  detect: (records) =>
    share(
      records,
      ({ value }) =>
        value.id !== undefined &&
        (typeof value.dotted_order === 'string' || (typeof value.run_type === 'string' && 'inputs' in value)),
    ),
  open(out): JsonReader {
    const telemetry = new Telemetry(out, 'langsmith');
    /** A run is sent when it starts and again when it ends. These are the halves that wait for their other. */
    const halves = new Map<unknown, { run: JsonObject; at: Location }>();
    const readRun = (value: JsonObject, record: JsonRecord): Ignored => {
      if (asText(value.id) === undefined) throw new InputError('the run has no id');
      const other = halves.get(value.id);
      const run = !other
        ? value
        : record.path === 'post'
          ? merged(value, other.run)
          : merged(other.run, value);
      const at = other && record.path !== 'post' ? other.at : placeOf(record);
      if (!run.run_type || !run.end_time) {
        halves.set(value.id, { run, at });
        return undefined;
      }
      halves.delete(value.id);
      return telemetry.traces.add(traceOf(run), () => runSpan(run, at));
    };
    return {
      read: (record) => firstUse(withChildren(record.value).map((run) => readRun(run, record))),
      finish(): void {
        for (const { run, at } of halves.values()) telemetry.traces.add(traceOf(run), () => runSpan(run, at));
        telemetry.finish();
      },
    };
  },
};
