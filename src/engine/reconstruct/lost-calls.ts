import { differs, once } from '../model/arrays';
import { VOTING_KEYS } from '../model/bases';
import { NONE, WORD } from '../model/words';
import { Ballot } from './ballot';
import type { SideEdges } from './edges';
import type { Linking } from './links';
import { type Scene, where } from './scene';

/**
 * When a tool event is lost, the keys that its effect shares with a sibling call name that call alone, and the vote
 * would accuse it. Returns the effects, of those linked by vote, that show signs of belonging to a lost call.
 * `unclaimed` are the decisions that no tool has.
 */
export function effectsOfLostCalls(
  scene: Scene,
  { cause }: Linking,
  side: SideEdges,
  effects: readonly number[],
  unclaimed: readonly number[],
): number[] {
  const { table } = scene;
  const [parentId, action, key, outcome] = (
    ['parent_id', 'action_id', 'idempotency_key', 'outcome'] as const
  ).map((name) => table.column(name));
  const columns = VOTING_KEYS.map((name) => table.column(name));
  const shares = (column: Int32Array, a: number, b: number): boolean =>
    column[a] !== 0 && column[a] === column[b];
  const isOneAction = (a: number, b: number): boolean => shares(action, a, b) || shares(key, a, b);
  const likeness = (a: number, b: number): number => columns.filter((column) => shares(column, a, b)).length;

  const rivals = new Ballot(table, VOTING_KEYS, effects, unclaimed);
  const fitsAnotherDecision = (effect: number, tool: number): boolean => {
    const stated = side.effectToDecision.get(effect);
    if (stated !== undefined) return stated !== cause.parent[tool] && !isOneAction(stated, tool);
    const rival = rivals.vote(effect).winner;
    if (rival === NONE || isOneAction(rival, tool)) return false;
    if (shares(key, effect, rival) && differs(key, effect, tool)) return true;
    const lead = likeness(effect, rival) - likeness(effect, tool);
    return lead > 0 || (lead === 0 && outcome[rival] !== WORD.deny);
  };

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
    return parentId[effect] !== 0 && (hasOtherKey || named().has(tool));
  };

  return where(effects, (effect) => {
    const tool = cause.parent[effect];
    return fitsAnotherDecision(effect, tool) || namesAnotherCall(effect, tool);
  });
}
