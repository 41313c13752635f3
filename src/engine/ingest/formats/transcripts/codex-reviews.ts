import { asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { describeCall } from '../../calls/describe';
import type { Ignored } from '../../format';
import { type Call, type Ledger, NO_CALL } from './ledger';

/** The other kinds are about one program, connection or input of a command that is already running. */
const WHOLE_CALL = /^(?:command|applyPatch|mcpToolCall)$/;

/** Reads the app-server's notice that its automatic reviewer has judged a call. */
export function readReview(ledger: Ledger, at: Location, params: JsonObject): Ignored {
  const { status, rationale, riskLevel } = asObject(params.review);
  const { type, command, cwd } = asObject(params.action);
  if (status !== 'approved' && status !== 'denied') return 'a review without a decision';
  if (!WHOLE_CALL.test(asText(type) ?? '')) return 'an approval of a step inside a command';
  const call = ledger.find(asText(params.threadId), asText(params.targetItemId));
  if (!call) return NO_CALL;
  const isCommand = type === 'command' && call.event.target_kind === 'command';
  const shown = isCommand ? describeCall('commandExecution', { command, cwd }) : call.event;
  ledger.decide(call, at, {
    outcome: status === 'approved' ? 'allow' : 'deny',
    decided_by: 'reviewer',
    reason_code: asText(rationale),
    target: shown.target,
    args_digest: shown.args_digest,
    arguments: shown.arguments,
    details: { risk_level: riskLevel },
  });
  return undefined;
}

/** A command that has failed in the sandbox may be reviewed for a second try. That denial is not about the first. */
export function dropRetryReview(ledger: Ledger, call: Call): void {
  const { decision, event } = call;
  if (event.status !== 'failed' || decision?.event.decided_by !== 'reviewer') return;
  if (decision.event.outcome !== 'deny') return;
  ledger.relate(call, decision.at);
  call.decision = undefined;
}
