import { differs, once } from '../model/arrays';
import { VOTING_KEYS } from '../model/bases';
import { NONE, WORD } from '../model/words';
import { withLostParents } from './absent-parents';
import { Ballot } from './ballot';
import type { SideEdges } from './edges';
import type { Linking } from './links';
import { rivalFinder } from './rival-decisions';
import { type Scene, where } from './scene';

/**
 * When a tool event is lost, the keys that its effect shares with a sibling call name that call alone, and the vote
 * would accuse it. Returns the effects, of those linked by vote, that show signs of belonging to a lost call.
 * `unclaimed` are the decisions whose call the vote cannot have weighed.
 */
export function effectsOfLostCalls(
  scene: Scene,
  { cause }: Linking,
  side: SideEdges,
  effects: readonly number[],
  unclaimed: readonly number[],
): number[] {
  const { table } = scene;
  const [parentId, trace, action, key, digest, outcome, status] = (
    ['parent_id', 'trace_id', 'action_id', 'idempotency_key', 'args_digest', 'outcome', 'status'] as const
  ).map((name) => table.column(name));
  const columns = VOTING_KEYS.map((name) => table.column(name));
  const shares = (column: Int32Array, a: number, b: number): boolean =>
    column[a] !== 0 && column[a] === column[b];
  const isOneAction = (a: number, b: number): boolean => shares(action, a, b) || shares(key, a, b);
  const likeness = (a: number, b: number): number => columns.filter((column) => shares(column, a, b)).length;

  const outranks = (rival: number, effect: number, tool: number): boolean => {
    const isOwn = rival === cause.parent[tool];
    if (isOneAction(rival, tool) || (isOwn && cause.isFirm(tool))) return false;
    if (shares(key, effect, rival) && differs(key, effect, tool)) return true;
    const lead = likeness(effect, rival) - likeness(effect, tool);
    if (isOwn) return lead > 0 && differs(digest, effect, tool);
    if (lead > 0 || outcome[rival] === WORD.deny) return lead > 0;
    // An approval that has lost its trace id may be of any trace.
    return (
      lead === 0 ||
      (lead === -1 && !trace[rival] && shares(trace, effect, tool) && !isOneAction(effect, tool))
    );
  };
  const ballot = new Ballot(table, VOTING_KEYS, effects, unclaimed);
  const someRival = once(() => rivalFinder(table, unclaimed));
  const fitsAnotherDecision = (effect: number, tool: number): boolean => {
    const stated = side.effectToDecision.get(effect);
    if (stated !== undefined) return stated !== cause.parent[tool] && !isOneAction(stated, tool);
    const { winner } = ballot.vote(effect);
    if (winner !== NONE && outranks(winner, effect, tool)) return true;
    if (isOneAction(effect, tool)) return false;
    // Several decisions that fit equally well win no vote, and each is still a rival.
    return someRival()(
      effect,
      (rival) =>
        !differs(action, effect, rival) && !differs(key, effect, rival) && outranks(rival, effect, tool),
    );
  };

  const isBlocked = (tool: number): boolean =>
    status[tool] === WORD.denied || status[tool] === WORD.not_started;
  /** The calls that an effect names as its parent. One that names something else is not theirs. */
  const named = once(
    () => new Set(where(scene.effects, (row) => cause.isEdge(row)).map((row) => cause.parent[row])),
  );
  /** An exchanged action id is that of another call on record, and says nothing of a lost one. */
  const knownActions = once(() => new Set(scene.tools.map((tool) => action[tool])));
  const namesAnotherCall = (effect: number, tool: number): boolean => {
    if (isOneAction(effect, tool) || side.effectToDecision.has(effect)) return false;
    const hasOtherKey = differs(key, effect, tool);
    if (hasOtherKey && differs(action, effect, tool) && !knownActions().has(action[effect])) return true;
    if (hasOtherKey && isBlocked(tool)) return true;
    return parentId[effect] !== 0 && (hasOtherKey || named().has(tool));
  };

  const isWeak = (effect: number): boolean => !isOneAction(effect, cause.parent[effect]);
  const orphans = withLostParents(scene, cause, scene.effects, effects, {
    isWeak,
    fitsBadly: (effect) =>
      isWeak(effect) && (isBlocked(cause.parent[effect]) || differs(digest, effect, cause.parent[effect])),
  });
  return where(effects, (effect) => {
    const tool = cause.parent[effect];
    return fitsAnotherDecision(effect, tool) || namesAnotherCall(effect, tool);
  }).concat(orphans);
}
