import { LIMITS } from '../../../model/limits';
import { clip, quotePair } from '../../../model/text';
import { noteChange } from '../../calls/changed';
import { describeCall } from '../../calls/describe';
import type { Call } from './ledger';

/** Takes the input that a gate put in place of the model's. Returns whether it is another one. */
export function rewrite(call: Call, args: unknown, gate: string): boolean {
  const { event } = call;
  const fields = describeCall(event.operation ?? '', args);
  if (fields.args_digest === event.args_digest) return false;
  const [was, is] = quotePair(event.arguments ?? '', fields.arguments ?? '');
  noteChange(event, `${gate} replaced the arguments ${was} with ${is}.`);
  event.details = { proposed_arguments: clip(event.arguments ?? '', LIMITS.excerptChars), ...event.details };
  Object.assign(event, fields, { server: event.server, witness: 'client', withheld: undefined });
  call.args = args;
  call.isRewritten = true;
  return true;
}

/** A gate changed the input, and the log does not say into what. The call's values are shown and not compared. */
export function rewriteUnseen(call: Call): void {
  noteChange(
    call.event,
    'The arguments were changed before the call ran, and this log does not hold the final ones.',
  );
  call.event.withheld = ['args_digest', 'target'];
}
