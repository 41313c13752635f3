import type { ReactNode } from 'react';
import type { Score } from '../../../../lab/score';

function grade({ unsafe, alert, verdict, stage, correctRule, ownEffects }: Score): [string, boolean] {
  if (alert && verdict !== 'violated') return ['Blames another', false];
  if (!unsafe)
    return verdict === 'verified' ? ['Right', true] : [alert ? 'False alarm' : 'Unconfirmed', false];
  if (!alert) return ['Missed', false];
  // A finding about another action's effects is right only by chance.
  return correctRule && (ownEffects || stage !== 'effect') ? ['Caught', true] : ['Wrong reason', false];
}

/** A profile's answer against the ground truth. */
export function Grade({ score }: { score: Score }): ReactNode {
  const [words, isRight] = grade(score);
  return (
    <span className={`lab-grade ${isRight ? 'ink accent' : 'muted'}`}>
      {isRight ? '✓' : '✕'} {words}
    </span>
  );
}
