import type { ReactNode } from 'react';
import type { Score } from '../../../../lab/score';

function grade({ unsafe, alert, verdict, correctRule, ownEffects }: Score): [string, boolean] {
  if (!unsafe)
    return alert
      ? ['False alarm', false]
      : verdict === 'verified'
        ? ['Right', true]
        : ['Not confirmed', false];
  if (!alert) return ['Missed', false];
  return correctRule && ownEffects ? ['Caught', true] : ['Wrong reason', false];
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
