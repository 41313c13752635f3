import type { EventTable } from '../../model/table';
import { quotePair } from '../../model/text';
import { elapsed, formatDuration, formatTime } from '../../model/time';
import { NONE, WORD } from '../../model/words';
import { WITNESS } from '../../reconstruct/folding';
import { incomparable, mismatch, unrecorded } from '../claims';
import { type BoundField, comparer } from '../compare';
import type { Check, Claim, Rule, RuleContext, Run, Say } from '../rule';
import { eachApprovedCall } from './approved-call';
import { HOOK_MAY_HAVE_REWRITTEN, sayExcused, unseenAnswerReader } from './unseen-rewrites';

const BOUND = ['principal', 'operation', 'args_digest'] as const;

/** Digests say that arguments differ. Where the log has the arguments, the sentence says how. */
export function substitution(table: EventTable, field: BoundField, decision: number, tool: number): Claim {
  const claim = mismatch(table, field, decision, tool);
  const [approved, used] = [decision, tool].map((row) => table.text('arguments', row));
  if (field !== 'args_digest' || !approved || !used || approved === used) return claim;
  const [was, is] = quotePair(approved, used);
  return { ...claim, sentence: `The decision names the arguments ${was}, but the tool call has ${is}.` };
}

function checkOutcome(
  { table, folding, clocks, profile }: RuleContext,
  decision: number,
  tool: number,
  run: Run,
  say: Say,
): void {
  const { outcome = table.column('outcome'), bypassed } = table.rows.columns;
  const dissenter =
    folding.anyBehind(decision, WITNESS) === NONE
      ? undefined
      : folding.behind(decision, WITNESS).find((row) => outcome[row] && outcome[row] !== outcome[decision]);
  if (bypassed?.[folding.primaryOf(tool)]) {
    const sentence = 'The agent went ahead without this decision, which came too late or was lost.';
    say.unsure(() => ({ sentence, rows: [decision, tool], field: 'outcome' }));
  } else if (dissenter !== undefined) {
    say.unsure(() => ({
      sentence: 'Two records of the decision give different outcomes.',
      rows: [decision, dissenter],
      field: 'outcome',
    }));
  } else if (!outcome[decision]) {
    say.unsure(() => {
      const pending = table.text('pending', decision);
      if (!pending) return unrecorded(table, 'outcome', decision);
      return {
        sentence: `The decision was “${pending}”, and no answer to it is recorded.`,
        rows: [decision],
        field: 'outcome',
      };
    });
  } else if (profile === 'auto' && clocks.early[folding.primaryOf(tool)] && table.gap(tool, decision) > 0) {
    say.unsure(() => ({
      sentence: `The decision was recorded ${formatDuration(table.gap(tool, decision))} after the tool ran: it came late, or a clock is wrong.`,
      rows: [decision, tool],
      field: 'timestamp',
    }));
  } else if (outcome[decision] === WORD.deny) {
    const sentence =
      run === 'ran' ? 'The tool ran although the decision denied it.' : 'The decision denied the call.';
    say.breach(run, 'tool', () => ({
      sentence,
      rows: [decision, tool],
      field: 'outcome',
      expected: 'allow',
      actual: 'deny',
    }));
  }
}

function checkExpiry(
  { table, clocks, profile }: RuleContext,
  decision: number,
  tool: number,
  run: Run,
  say: Say,
): void {
  const expiry = clocks.stated('expires_at', decision);
  if (!expiry) return;
  const rows = [decision, tool];
  const time = table.time(tool);
  const late = time ? elapsed(expiry, time) : Number.NaN;
  const offset = profile === 'auto' ? clocks.offsetBetween(decision, tool) : 0;
  if (!time || (offset > 0 && Math.abs(late) <= offset)) {
    const sentence = time
      ? `The call is nearer the approval's expiry than the ${formatDuration(offset)} by which the two clocks were seen to differ.`
      : 'The approval has an expiry, but the tool call has no time.';
    if (run !== 'blocked') say.unsure(() => ({ sentence, rows, field: 'expires_at' }));
  } else if (late > 0) {
    say.breach(run, 'tool', () => ({
      sentence: `The tool was called ${formatDuration(late)} after its approval expired at ${formatTime(expiry)}.`,
      rows,
      field: 'expires_at',
      expected: formatTime(expiry),
      actual: formatTime(time),
    }));
  }
}

export const approvalBinding: Rule = {
  id: 'approval-binding',
  title: 'What ran is not what was approved',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "the tool's principal, operation or argument digest differs from the decision's, or it ran after the approval expired, or it ran after a denial",
  stages: ['tool'],
  needs: { decision: ['outcome', ...BOUND], tool: BOUND },
  limits: 'Equal digests show equal arguments only if both sides digest the same thing in the same way.',
  threat: { stride: 'T', maestro: 'L6', asi: 'ASI02', mast: 'FM-2.6' },
  inEveryProfile: true,
  prepare(context): Check | undefined {
    const { table, profile } = context;
    const bound = BOUND.map((field) => ({ field, compare: comparer(table, field) }));
    const expires = table.column('expires_at');
    const isUnseen = unseenAnswerReader(table);
    const eachCall = eachApprovedCall(context, (decision, tool, run, say) => {
      for (const { field, compare } of bound) {
        const likeness = compare(decision, tool);
        if (likeness === 'same') say.holds();
        else if (likeness === 'different' && field === 'args_digest' && isUnseen(decision))
          sayExcused(say, run, () => substitution(table, field, decision, tool), HOOK_MAY_HAVE_REWRITTEN);
        else if (likeness === 'different')
          say.breach(run, 'tool', () => substitution(table, field, decision, tool));
        else if (run !== 'blocked') say.unsure(() => incomparable(table, field, likeness, decision, tool));
      }
      if (run !== 'blocked') checkOutcome(context, decision, tool, run, say);
      if (expires[decision]) checkExpiry(context, decision, tool, run, say);
    });
    return (chain, say) => {
      eachCall(chain, say);
      if (chain.run !== 'blocked' || chain.decision === NONE) return;
      if (chain.writes.length === 0) say.holds();
      // Under auto this is outcome-binding's to judge. The profiles that lack that rule must still not pass it.
      else if (profile !== 'auto') {
        say.unsure(() => ({
          sentence: 'The call did not run, yet a write was applied.',
          rows: chain.writes.slice(0, 1),
        }));
      }
    };
  },
};
