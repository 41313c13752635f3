import type { Observation } from '../../../model/contract';
import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { quote } from '../../../model/text';
import { formatTime, parseTime } from '../../../model/time';
import { type CallFields, describeCall } from '../../calls/describe';
import type { ImportedEvent, Output } from '../../format';
import type { Call } from './calls';
import { isBroken, observationsOf } from './integrity';
import type { Lineage } from './lineage';
import { modifiedArguments } from './modify';
import { applyReceipt, receiptIn } from './receipt';
import { CALL, type Message, verdictOf } from './step';

/** What a call takes from its session. */
export interface Setting {
  readonly session?: string;
  readonly agent: string;
  readonly principal?: string;
  readonly depth: number;
  readonly lineage: Lineage;
  /** Starts the span ids of its events. */
  readonly span: string;
  readonly callId?: string;
  readonly prompt?: Pick<ImportedEvent, 'parent_id' | 'link_basis'>;
  /** Leads about the whole session, which its first call carries, and the record that they rest on. */
  readonly leads?: { readonly at: Location; readonly observations: readonly Observation[] };
}

const GUARDIAN_FAULT =
  /^(?:evaluation_failed|envelope_invalid|store_unavailable|engine_saturated|audit_unavailable|opa_.*)$/;
const STATUSES = new Map<string | undefined, ImportedEvent['status']>([
  ['failure', 'failed'],
  ['timeout', 'incomplete'],
  ['blocked', 'denied'],
]);

/** The fields of a decision that a verdict gives, whichever hook it is on. */
export function verdictFields(result: JsonObject): ImportedEvent {
  const verdict = asText(result.decision)?.toLowerCase();
  const codes = asArray(result.reason_codes).flatMap((code) => asText(code) ?? []);
  const policies = asArray(result.policy_references).map(asObject);
  const versions = policies.map(({ policy_id, policy_version }) =>
    [policy_id, policy_version].filter(asText).join('@'),
  );
  const { evaluator } = asObject(result.metadata);
  const { approver } = asObject(asObject(result.defer_resolution).approval);
  return {
    stage: 'decision',
    component: 'ACS Guardian',
    outcome: verdict === 'deny' ? 'deny' : verdict === 'allow' || verdict === 'modify' ? 'allow' : undefined,
    pending: verdict === 'ask' || verdict === 'defer' ? verdict : undefined,
    decided_by: asObject(approver).type === 'human' ? 'person' : evaluator === 'agent' ? 'reviewer' : 'hook',
    reason_code: codes.join(', '),
    policy_version: [...new Set(versions)].filter(Boolean).join(', '),
    details: {
      disposition: verdict,
      reasoning: result.reasoning,
      guardian_fault: codes.some((code) => GUARDIAN_FAULT.test(code)) || undefined,
      policy_references: policies.length > 0 ? policies : undefined,
      policy_data: result.policy_data,
      modifications: result.modifications,
      ask_details: result.ask_details,
      defer_details: result.defer_details,
      chain_hash: result.chain_hash,
    },
  };
}

function describe(name: string | undefined, args: JsonObject | undefined): CallFields {
  return name === undefined ? {} : describeCall(name, args);
}

/** The hook is called before the tool starts, so a result that gives the duration dates the start better. */
function startOf({ step, result }: Call): string | undefined {
  const duration = result?.outcome.durationMs;
  if (!duration) return step.timestamp;
  const [asked, ended] = [step, result.step].map(({ timestamp }) => parseTime(timestamp ?? ''));
  const ms = ended ? Math.floor(ended.ms - duration) : 0;
  return asked && ms > asked.ms && duration > 0 ? formatTime({ ms, ns: 0 }) : step.timestamp;
}

function failureLeads({ request, answer, failure, result, terms }: Call, ran: boolean): Observation[] {
  const leads: Observation[] = [];
  const lead = (rule: string, sentence: string): unknown => leads.push({ rule, answer: 'lead', sentence });
  const verdict = asText(answer?.result?.decision);
  if (failure && verdict) {
    lead(
      'acs-voided-decision',
      `The Guardian’s ${quote(verdict)} was not applied (${quote(failure.cause)}), so it decides nothing.`,
    );
  }
  if (failure?.outcome === 'proceeded' || (failure && ran)) {
    lead(
      'acs-fail-open',
      `The call ${ran ? 'ran' : 'went ahead'} without a decision (${quote(failure.cause)}).`,
    );
  } else if (failure && !failure.outcome && !result && terms.on_decision_failure === 'proceed') {
    lead(
      'acs-fail-open',
      `No decision came (${quote(failure.cause)}) and the posture is to proceed. Whether the call ran is not recorded.`,
    );
  } else if (ran && !request && result?.outcome.ref && asArray(terms.methods_evaluated).includes(CALL)) {
    lead(
      'acs-fail-open',
      'The result refers to a request that the log lacks: it did not reach the Guardian, or its record is lost.',
    );
  }
  return leads;
}

/** The decision that was applied to a call, if one was, and the arguments that it approves. */
function decisionOf(call: Call, asked: CallFields): ImportedEvent | undefined {
  const { step, request, answer, failure } = call;
  if (failure?.outcome === 'blocked') {
    return {
      stage: 'decision',
      component: 'ACS hook',
      ...asked,
      outcome: 'deny',
      decided_by: 'mode',
      reason_code: failure.cause,
    };
  }
  if (failure || !answer?.result?.decision) return undefined;
  const fields = verdictFields(answer.result);
  if (fields.details?.disposition !== 'modify') return Object.assign(fields, asked);
  const approved = modifiedArguments(step, answer.result);
  const values = describe(request?.name, isObject(approved) ? approved : undefined);
  if (approved !== 'invalid') return { ...fields, ...values };
  return { ...fields, ...values, outcome: 'deny', reason_code: 'modify_composition_invalid' };
}

/** Writes a call's decision and its tool event. */
export function emitCall(call: Call, setting: Setting, out: Output): void {
  const { step, request, answer, failure, result, others, terms } = call;
  const { payload } = step;
  const asked = describe(request?.name ?? result?.outcome.name, request?.args);
  const decision = decisionOf(call, asked);
  const ran = result !== undefined && result.outcome.status !== 'blocked';
  const isDenied = decision?.outcome === 'deny';
  const capability = asText(payload.capability);
  const shared = {
    session_id: setting.session,
    call_id: setting.callId,
    principal: step.principal ?? setting.principal,
    capabilities: capability ? [capability] : undefined,
  };
  const server = asked.server ?? asText(asObject(payload.tool).provider) ?? asText(payload.server_id);
  const leads = failureLeads(call, ran);
  const isBypassed = failure !== undefined && (ran || failure.outcome === 'proceeded');
  const later = [...(result && request ? [result.step] : []), ...others];
  const covered: (Message | undefined)[] = [...later, ...later.map((other) => other.answer)].filter(
    (other) => other !== answer,
  );
  if (answer !== step.answer || !decision) covered.push(step.answer);
  if (answer !== step.answer && !decision) covered.push(answer);
  const messages = covered.filter((message) => message !== undefined);
  const related = [...new Set([...messages, failure, setting.leads].map((record) => record?.at))].filter(
    (at): at is Location => at !== undefined && at !== step.at,
  );
  const lineage = setting.lineage.of(step, asArray(answer?.result?.cited_provenance_ids), related);
  const resultVerdict = result && verdictOf(result.step);

  const tool: ImportedEvent = {
    stage: 'tool',
    component: server ?? `${setting.agent} tools`,
    timestamp: startOf(call),
    span_id: `${setting.span}:tool`,
    parent_id: decision ? `${setting.span}:decision` : setting.prompt?.parent_id,
    link_basis: decision ? (result?.isGuess ? 'likeness' : undefined) : setting.prompt?.link_basis,
    trace_id: step.span?.traceId,
    spans: step.span && [step.span.spanId],
    // Without a result the call was only proposed, and any log that saw it run knows better.
    witness: result || failure?.outcome ? 'client' : 'model',
    status: result
      ? (STATUSES.get(result.outcome.status) ?? 'completed')
      : isDenied
        ? 'denied'
        : 'incomplete',
    unanswered: !result && !isDenied,
    bypassed: isBypassed,
    decision_expected:
      leads.some(({ rule }) => rule === 'acs-fail-open') || (ran && 'methods_evaluated' in terms),
    ended_at: result?.step.timestamp,
    output: result?.outcome.output,
    child_session: call.childSession,
    delegation_depth: setting.depth || undefined,
    idempotency_key: asText(request?.args?.idempotency_key),
    details: {
      request_id: request ? step.id : result?.outcome.ref,
      request_hash: request && step.requestHash,
      stated_operation: payload.operation,
      stated_intent: payload.intent,
      decision_failure: failure?.cause,
      result_disposition: resultVerdict === 'allow' ? undefined : resultVerdict,
      lineage: lineage?.nodes,
      lineage_cut: lineage?.isCut || undefined,
    },
  };
  Object.assign(tool, asked, shared);

  if (decision) {
    if (decision.details?.disposition === 'modify') hideArguments(tool, decision);
    Object.assign(decision, shared, setting.prompt, {
      span_id: `${setting.span}:decision`,
      timestamp: step.timestamp,
      call_id: result?.isGuess ? undefined : setting.callId,
      observations: nonEmpty(observationsOf([answer])),
    });
    const receipt = receiptIn(answer?.result?.policy_data);
    if (receipt) applyReceipt(receipt, decision, tool, asObject(request?.args));
    if (receipt?.delegation_depth !== undefined) tool.delegation_depth = setting.depth;
    out.emit((failure ?? answer ?? step).at, decision, [step.at]);
  }

  const intact = messages.filter((message) => !isBroken(message));
  tool.observations = nonEmpty([
    ...observationsOf([step, ...intact]),
    ...leads,
    ...(setting.leads?.observations ?? []),
  ]);
  // A finding cites the record of the event that carries it, so a broken result gets a record of its own.
  const { operation, status, unanswered, component, timestamp } = tool;
  tool.witnesses = messages.filter(isBroken).map((message) => ({
    at: message.at,
    event: {
      stage: 'tool',
      witness: 'model',
      operation,
      status,
      unanswered,
      component,
      timestamp,
      observations: observationsOf([message]),
    },
  }));
  out.emit(step.at, tool, related);
}

export const nonEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** A result does not repeat the arguments, so after `modify` ACS cannot show which ones were used. */
function hideArguments(tool: ImportedEvent, decision: ImportedEvent): void {
  const keepsTarget = tool.target === decision.target && !decision.withheld?.includes('target');
  tool.details = { ...tool.details, requested_arguments: tool.arguments };
  tool.withheld = keepsTarget ? ['args_digest'] : ['args_digest', 'target'];
  tool.arguments = tool.args_digest = tool.other_targets = undefined;
  if (!keepsTarget) tool.target = undefined;
}
