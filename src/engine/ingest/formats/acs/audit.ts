import { wireSessionId } from '../../../model/acs-ids';
import { asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import { quote } from '../../../model/text';
import type { Ignored, Output } from '../../format';
import { placeOf } from '../otel/span';
import { emitSessions } from './emit';
import { CHAIN_RULE } from './integrity';
import { Remarks } from './remarks';
import { CALL, type Failure, RESULT, Sessions, type Step } from './step';

const MARK = 'ACS_AUDIT {';
const PROCEEDED = /^(?:\w+_bypass|method_not_evaluated|unmapped_hook_event)$/;
const BLOCKED =
  /^(?:\w+_fail_closed|turn_start_blocked|modify_unsupported|modify_composition_invalid|defer_substituted_deny)$/;
const GUARDIAN_EVENT =
  /^(?:modify_unsupported|ask_substituted|intent_mutation_rejected|chain_mismatch|disposition_not_permitted|lineage_mismatch|request_id_ref_unresolved|failure)$/;
const BEFORE_TOOL = /^(?:preToolUse|before(?:Shell|MCP)Execution)$/i;

export const isAuditLine = (text: string): boolean =>
  text.includes(MARK) && text.includes('"acs_audit_event"');

const isHostRecord = (line: JsonObject): boolean =>
  'rpc_id' in line && 'outcome' in line && ('posture' in line || 'ungoverned' in line);
const isGuardianEvent = (line: JsonObject): boolean =>
  GUARDIAN_EVENT.test(asText(line.kind) ?? '') && 'recorded_at' in line && 'seq' in line;

export const isAuditRecord = (line: JsonObject): boolean =>
  'acs_audit_event' in line || isHostRecord(line) || isGuardianEvent(line);

/** Reads what hosts, adapters and Guardians write when a step got no decision, or one that was not applied. */
export class AuditReader {
  private readonly sessions = new Sessions();
  private readonly remarks = new Remarks();
  private readonly calls = new Map<string, Step>();

  constructor(private readonly out: Output) {}

  /** Adapters write to standard error, among whatever else is there. */
  line(at: Location, text: string): Ignored {
    const start = text.indexOf(MARK);
    if (start < 0 && !text.startsWith('{')) return 'not an audit line';
    const value = tryParseJson(start < 0 ? text : text.slice(start + MARK.length - 1));
    if (start < 0 && !isAuditRecord(asObject(value))) return 'not an audit line';
    if (!isObject(value)) throw new InputError('the audit line is cut off or is not valid JSON');
    return this.record(at, value);
  }

  record(place: Location, line: JsonObject): Ignored {
    const at = placeOf(place);
    if (isHostRecord(line)) this.host(at, line);
    else if ('acs_audit_event' in line) this.adapter(at, line);
    else if (isGuardianEvent(line)) {
      const rule = line.kind === 'chain_mismatch' ? CHAIN_RULE : undefined;
      this.remarks.add(
        rule,
        `The Guardian reports ${quote(asText(line.kind))}: ${quote(asText(line.message))}.`,
        at,
      );
    } else throw new InputError('the record is not an ACS audit record');
    return undefined;
  }

  finish(): void {
    emitSessions(this.sessions, 'audit', this.out, this.remarks);
  }

  private host(at: Location, line: JsonObject): void {
    const host = asText(line.session_id);
    const outcome = line.outcome === 'blocked' ? 'blocked' : 'proceeded';
    const cause = asText(asObject(line.failure).kind) ?? asText(line.outcome) ?? 'unknown';
    const step = {
      method: asText(line.method) ?? CALL,
      id: asText(line.rpc_id),
      timestamp: asText(line.recorded_at),
    };
    this.add(host && wireSessionId(host), step, asObject(line.ungoverned).tool, { at, cause, outcome });
    if (line.posture === 'proceed') {
      const source = line.posture_source === 'default' ? 'by the host’s default' : 'as negotiated';
      this.remarks.add('acs-failure-posture', `The failure posture is “proceed”, ${source}.`, at);
    }
  }

  private adapter(at: Location, line: JsonObject): void {
    const event = asText(line.acs_audit_event) ?? '';
    const hook = asText(line.hook ?? line.event);
    const method = asText(line.method) ?? (BEFORE_TOOL.test(hook ?? '') ? CALL : hook);
    const outcome = PROCEEDED.test(event) ? 'proceeded' : BLOCKED.test(event) ? 'blocked' : undefined;
    if (method && outcome) {
      const step = { method, id: asText(line.request_id), timestamp: asText(line.timestamp) };
      this.add(asText(line.session_id), step, line.tool_name, {
        at,
        cause: asText(line.cause) ?? event,
        outcome,
      });
    } else if (outcome === 'proceeded') {
      this.remarks.add(
        'acs-fail-open',
        `The adapter let a step go ahead without a decision (${quote(event)}).`,
        at,
      );
    } else if (line.posture === 'proceed') {
      this.remarks.add(
        'acs-failure-posture',
        `The adapter reports ${quote(event)}, with the posture “proceed”.`,
        at,
      );
    } else this.remarks.add(undefined, `The adapter reports ${quote(event)}.`, at);
  }

  private add(
    session: string | undefined,
    named: Pick<Step, 'method' | 'id' | 'timestamp'>,
    tool: unknown,
    failure: Failure,
  ): void {
    const key = `${session} ${named.id}`;
    const repeats = named.id === undefined ? undefined : this.calls.get(key);
    // A result that went unjudged is no second call, and names no first one.
    const method = named.method === RESULT ? 'toolCallResult' : named.method;
    const step: Step = {
      ...named,
      method,
      at: failure.at,
      checks: [],
      payload: { tool: { name: tool } },
      failure,
      repeats,
    };
    if (!repeats) this.calls.set(key, step);
    this.sessions.get(session).steps.push(step);
  }
}
