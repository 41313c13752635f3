import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Call, Decider, Ledger } from './ledger';
import { rewrite, rewriteUnseen } from './rewrites';

/** What newer versions of Claude Code write beside a result. Transcripts and streams spell it differently. */
export interface Labels {
  /** Given to a call that was refused, and also to one that was stopped while it ran. */
  readonly kind?: string;
  readonly ended?: string;
  readonly isBeforeRun: boolean;
  readonly isInputChanged: boolean;
  /** Something other than a hook changed the input, which a transcript then does not hold. */
  readonly isChangedByAnswer: boolean;
  readonly decision?: JsonObject;
}

export function labelsOf(line: JsonObject, id: unknown): Labels {
  const meta = asObject(asArray(line.tool_result_meta).find((entry) => asObject(entry).id === id));
  const ended = asText(line.toolCallEnded ?? meta.call_ended);
  const decision = line.permissionDecision ?? meta.permission_decision;
  const { executedInput } = line;
  return {
    kind: asText(line.toolDenialKind ?? meta.non_execution_kind),
    ended,
    isBeforeRun: line.toolDenialBeforeRun === true || ended === 'stopped_before_run',
    isInputChanged: isObject(executedInput) || meta.input_changed === true,
    isChangedByAnswer:
      isObject(executedInput) && asArray(executedInput.sources).some((source) => source !== 'settings-hook'),
    decision: isObject(decision) ? decision : undefined,
  };
}

/** Who made a stated decision, if it says. Under the SDK, Claude Code's "user" is the embedding program. */
export function deciderOf(decision: JsonObject, line: JsonObject): Decider | undefined {
  const source = asText(decision.source) ?? '';
  const reason = asText(decision.reasonType ?? decision.reason_type);
  if (source.startsWith('user'))
    return 'parentUuid' in line && !asText(line.entrypoint)?.startsWith('sdk') ? 'person' : 'not_recorded';
  if (source === 'hook' || reason === 'hook') return 'hook';
  if (source === 'classifier' || reason === 'classifier') return 'reviewer';
  if (reason === 'mode') return 'mode';
  return source === 'config' && reason ? 'rule' : undefined;
}

export function reasonOf(decision: JsonObject): string | undefined {
  const [source, reason] = [asText(decision.source), asText(decision.reasonType ?? decision.reason_type)];
  return source && reason && reason !== source ? `${source}: ${reason}` : source;
}

/** Takes a line that a transcript attaches for a hook that ran before a call. Returns whether it bears on the call. */
export function readHookRun(ledger: Ledger, at: Location, call: Call, run: JsonObject): boolean {
  if (!call.event.unanswered || (run.hookEvent !== 'PreToolUse' && run.hookEvent !== 'PermissionRequest'))
    return false;
  const stdout = run.type === 'hook_success' ? asText(run.stdout) : undefined;
  const answer = asObject(
    stdout?.includes('hookSpecificOutput') ? asObject(tryParseJson(stdout)).hookSpecificOutput : undefined,
  );
  const word = run.type === 'hook_permission_decision' ? run.decision : answer.permissionDecision;
  if (word === 'deny' || run.type === 'hook_blocking_error') {
    ledger.answer(call, at, { status: 'denied', refusedBy: 'hook', reason: 'blocked by a hook' });
    return true;
  }
  const input = answer.updatedInput ?? asObject(answer.decision).updatedInput;
  if (isObject(input)) {
    // Hooks run side by side, so of two answers either may have been used.
    const isSecond = call.isRewritten;
    if (rewrite(call, input, 'A hook') && isSecond) rewriteUnseen(call);
    ledger.relate(call, at);
  }
  if (word === 'allow') ledger.decide(call, at, { outcome: 'allow', decided_by: 'hook' });
  return word === 'allow' || isObject(input);
}
