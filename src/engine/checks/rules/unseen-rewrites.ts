import type { EventTable } from '../../model/table';
import { NONE, WORD } from '../../model/words';
import { traitsReader } from '../../reconstruct/format-traits';
import type { Claim, Explain, Run, Say } from '../rule';

export const HOOK_MAY_HAVE_REWRITTEN =
  'A hook allowed the call and may have replaced its arguments. The log does not hold its answer.';

/** Whether a record says that a hook allowed a call, and leaves out the answer, which may hold other arguments. */
export function unseenAnswerReader(table: EventTable): (decision: number) => boolean {
  const [decider, outcome] = [table.column('decided_by'), table.column('outcome')];
  const traitsAt = traitsReader(table);
  return (decision) =>
    decision !== NONE &&
    decider[decision] === WORD.hook &&
    outcome[decision] === WORD.allow &&
    traitsAt(decision).omitsHookAnswers === true;
}

/** Two values differ, and something other than a substitution may be the reason. */
export function sayExcused(say: Say, run: Run, difference: Explain, reason: string): void {
  const explain = (): Claim => {
    const claim = difference();
    return { ...claim, sentence: `${claim.sentence} ${reason}` };
  };
  say.lead(explain);
  if (run !== 'blocked') say.unsure(explain);
}
