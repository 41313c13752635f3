import { WORD } from '../model/words';
import { type Weights, withLostParents } from './absent-parents';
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
  infer(scene, cause, scene.tools, voters, ranUnapproved);
}

/** A trace may hold the user's prompt and an injected one. Neither must stand in for the other. */
export function inferPastLostPrompts(scene: Scene, cause: Links, voters: readonly number[]): void {
  infer(scene, cause, scene.decisions, voters, () => false);
}

function infer(
  scene: Scene,
  cause: Links,
  peers: Int32Array,
  voters: readonly number[],
  fitsBadly: Weights['fitsBadly'],
): void {
  const isWeak = (row: number): boolean => !(cause.votesFor(row) & SPECIFIC);
  for (const row of withLostParents(scene, cause, peers, voters, { isWeak, fitsBadly }))
    cause.set(row, cause.parent[row], 'likeness', cause.votesFor(row));
}
