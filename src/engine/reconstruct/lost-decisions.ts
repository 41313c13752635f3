import { WORD } from '../model/words';
import { withLostParents } from './absent-parents';
import { SPECIFIC } from './ballot';
import type { Links } from './links';
import type { Scene } from './scene';

/**
 * A denial may be overruled and an approval renewed, under the same keys. If the later decision is lost, the vote
 * gives the call the earlier one. Makes the link an inferred one where the call's own parent id points to such a loss.
 */
export function inferPastLostDecisions(scene: Scene, cause: Links, voters: readonly number[]): void {
  const { table } = scene;
  const [outcome, status] = [table.column('outcome'), table.column('status')];
  const ranUnapproved = (tool: number): boolean => {
    if (status[tool] === WORD.denied || status[tool] === WORD.not_started) return false;
    const decision = cause.parent[tool];
    const expiry = table.instant('expires_at', decision);
    return outcome[decision] === WORD.deny || (expiry !== undefined && expiry.ms <= table.ms[tool]);
  };
  const lost = withLostParents(scene, cause, scene.tools, voters, {
    isWeak: (tool) => !(cause.votesFor(tool) & SPECIFIC),
    fitsBadly: ranUnapproved,
  });
  for (const tool of lost) cause.set(tool, cause.parent[tool], 'likeness', cause.votesFor(tool));
}
