import { asArray, asText, type JsonObject } from '../../../model/json';
import { formatTime } from '../../../model/time';
import type { Ignored, JsonFormat, JsonReader, JsonRecord, Output, ReadOptions } from '../../format';
import { otelFormats } from '../otel';
import { attributeMap, otlpSpan, otlpTraceId } from '../otel/otlp';
import type { Span } from '../otel/span';
import { ExportedSteps } from './exports';
import type { Datum } from './lineage';
import { type Failure, fullMethod, type Step } from './step';

export const OTLP = otelFormats.find(({ id }) => id === 'otlp') as JsonFormat;

const HOOKS = new Map(
  Object.entries({
    'gen_ai.tool.call': 'toolCallRequest',
    'gen_ai.tool.result': 'toolCallResult',
    'acs.session': 'sessionStart',
    'acs.session.end': 'sessionEnd',
    'acs.agent.trigger': 'agentTrigger',
    'acs.message.user': 'userMessage',
    'acs.message.agent': 'agentResponse',
    'acs.knowledge.retrieval': 'knowledgeRetrieval',
    'acs.memory.store': 'memoryStore',
    'acs.memory.retrieval': 'memoryContextRetrieval',
    'acs.turn': 'turnStart',
    'acs.turn.end': 'turnEnd',
    'acs.compact': 'preCompact',
    'acs.compact.complete': 'postCompact',
    'acs.subagent': 'subagentStart',
    'acs.subagent.end': 'subagentStop',
    'acs.skill.register': 'skillRegister',
    'acs.skill.load': 'skillLoad',
    'acs.skill.unload': 'skillUnload',
    'acs.agbom': 'agbom/snapshot',
    'acs.mcp': 'protocols/MCP',
  }),
);

export function isAcsSpan({ path, value }: JsonRecord): boolean {
  const name = asText(value.name) ?? '';
  if (!path || !HOOKS.has(name)) return false;
  const keys = [
    ...Object.keys(attributeMap(value.attributes)),
    ...asArray(value.events).map((event) => (event as JsonObject)?.name),
  ];
  return [name, ...keys].some((key) => asText(key)?.startsWith('acs.'));
}

/** A value that newer producers give as parallel arrays. */
const listed = (value: unknown): readonly unknown[] => (value === undefined ? [] : [value].flat());

function verdictIn(attributes: JsonObject): JsonObject {
  const [versions, rules] = ['versions', 'rule_ids'].map((name) => listed(attributes[`acs.policy.${name}`]));
  return {
    decision: attributes['acs.decision'],
    reasoning: attributes['acs.reasoning'],
    reason_codes: listed(attributes['acs.reason_codes']),
    cited_provenance_ids: listed(attributes['acs.cited_provenance_ids']),
    chain_hash: attributes['acs.chain_hash'],
    metadata: { evaluator: attributes['acs.evaluator'] },
    policy_references: listed(attributes['acs.policy.ids']).map((id, index) => ({
      policy_id: id,
      policy_version: asText(versions[index]),
      rule_id: asText(rules[index]),
    })),
  };
}

/** A span lists the origins of its data, but not which argument each describes. */
function originsIn(attributes: JsonObject, spanId: string): Datum[] | undefined {
  const sources = listed(attributes['acs.provenance.source_id']);
  const data = listed(attributes['acs.provenance.origin']).map((origin, index) => ({
    id: `${spanId}-${index + 1}`,
    field: 'an argument',
    origin: asText(origin),
    source: asText(sources[index]),
    from: [],
  }));
  return data.length > 0 ? data : undefined;
}

const OUTCOMES = new Map<unknown, Failure['outcome']>([
  ['fail_open', 'proceeded'],
  ['fail_closed', 'blocked'],
]);

function stepOf(
  { at, attributes, events, start, spanId }: Span,
  traceId: string | undefined,
  hook: string,
): Step {
  const acs = (name: string): string | undefined => asText(attributes[`acs.${name}`]);
  const [verdict, failed] = ['acs.decision', 'acs.decision.failure'].map(
    (wanted) => events.findLast(({ name }) => name === wanted)?.attributes,
  );
  return {
    at,
    checks: [],
    method: fullMethod(hook),
    id: acs('request_id'),
    timestamp: start && formatTime(start),
    turn: acs('turn.id'),
    principal: acs('user.id'),
    span: { traceId, spanId },
    data: originsIn(attributes, spanId),
    payload: {
      tool: { name: attributes['gen_ai.tool.name'], provider: acs('tool.provider') },
      capability: acs('capability'),
      operation: acs('operation'),
      exit_status: acs('exit_status'),
      request_id_ref: acs('request_id_ref'),
      duration_ms: acs('duration_ms'),
      trigger_type: acs('trigger.type'),
      subagent_session_id: acs('subagent.session_id'),
    },
    answer: verdict && { at, checks: [], result: verdictIn(verdict) },
    failure: failed && {
      at,
      cause: asText(failed['acs.failure.class']) ?? 'unknown',
      outcome: OUTCOMES.get(failed['acs.failure.posture']),
    },
  };
}

/** Reads the `acs-trace` profile: one span for each step, with its verdict as a span event. */
export function openTrace(out: Output, options: ReadOptions): JsonReader {
  const steps = new ExportedSteps();
  // A collector writes every service's telemetry to one file, and the rest of it is evidence too.
  const general = OTLP.open(out, options);
  return {
    read(record): Ignored {
      const hook = HOOKS.get(asText(record.value.name) ?? '');
      if (!hook) return general.read(record);
      const span = otlpSpan(record);
      const { attributes } = span;
      const traceId = otlpTraceId(record);
      const session = asText(attributes['acs.session.id'] ?? attributes['acs.subagent.parent_session_id']);
      steps.add(session ?? traceId, asText(attributes['acs.agent.id']), stepOf(span, traceId, hook));
      return undefined;
    },
    finish(): void {
      steps.finish('otel', out);
      general.finish?.();
    },
  };
}
