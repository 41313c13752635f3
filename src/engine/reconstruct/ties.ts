import { ensure, once } from '../model/arrays';
import type { Basis } from '../model/bases';
import type { Column } from '../model/contract';
import { NONE } from '../model/words';
import { LISTED_CANDIDATES, type Linking } from './links';
import { type Scene, where } from './scene';
import { idRanks } from './ties/by-id';
import { findLikeCalls } from './ties/by-likeness';
import { callsShowingObjects } from './ties/by-object';
import { Calls, MOST_WEIGHED } from './ties/calls';
import { patternOf, type Said, saidBy } from './ties/resemblance';

/** The bases that an id in a call's text can give, and the field in which a call would state that id. */
const ID_COLUMNS: Partial<Record<Basis, Column>> = {
  request: 'request_id',
  object: 'object_ids',
  idempotency: 'idempotency_key',
};

/**
 * Ties the records of independent effect sources to the calls that caused them, by the strongest evidence first.
 * Where that fits several calls, weaker evidence may choose among them. If none does, they stay candidates.
 */
export function tieEffects(scene: Scene, linking: Linking, effects: readonly number[]): void {
  if (scene.tools.length === 0) return;
  const { cause, doubts } = linking;
  const calls = new Calls(scene);
  const undecided = new Map<number, readonly number[]>();

  const sayings = new Map<number, Said>();
  const said = (tool: number): Said => ensure(sayings, tool, () => saidBy(calls, tool));
  const isLike = (tool: number, effect: number): boolean =>
    patternOf(scene.table, effect)?.fits(said(tool)) ?? false;
  /**
   * An id in the text of a call that was refused shows what it meant to do, and something else may have sent that id.
   * A call that began after the effect may only have been told of it, unless it asks for the same thing.
   */
  const onlyShowsId = (tool: number, effect: number, basis: Basis): boolean => {
    const column = ID_COLUMNS[basis];
    if (!column) return false;
    if (
      !calls.isBlocked(tool) &&
      (basis === 'object' || !calls.beganAfter(tool, effect) || isLike(tool, effect))
    )
      return false;
    const ids = scene.table.column(column);
    return !calls.records(tool).some((row) => ids[row] === ids[effect]);
  };
  const weigh = (effect: number, found: readonly number[], basis: Basis, isComplete = true): void => {
    const earlier = undecided.get(effect);
    const fitting =
      earlier && Math.max(earlier.length, found.length) <= MOST_WEIGHED
        ? found.filter((tool) => earlier.includes(tool))
        : found;
    if (fitting.length === 0) return;
    const action = linking.action(fitting[0]);
    const isOneAction =
      fitting.length <= MOST_WEIGHED && fitting.every((tool) => linking.action(tool) === action);
    if (isOneAction && isComplete) {
      cause.set(effect, fitting[0], onlyShowsId(fitting[0], effect, basis) ? 'likeness' : basis);
      undecided.delete(effect);
    } else if (!earlier || fitting.length < earlier.length) undecided.set(effect, fitting);
  };

  const showing = once(() => callsShowingObjects(calls, effects, said));
  let open = effects;
  for (const [basis, prepare] of idRanks(calls, effects, () => showing()?.makers)) {
    const find = open.length > 0 ? prepare() : undefined;
    if (!find) continue;
    for (const effect of open) {
      const found = find(effect);
      if (found) weigh(effect, found, basis);
    }
    open = where(open, (effect) => cause.parent[effect] === NONE);
  }
  findLikeCalls(calls, open, (effect, found, isComplete) => weigh(effect, found, 'likeness', isComplete));
  for (const effect of open) {
    const found = cause.parent[effect] === NONE && !undecided.has(effect) && showing()?.others(effect);
    if (found) weigh(effect, found, 'likeness');
  }

  // Many effects may share one long list, such as the calls of a trace. It is walked once.
  const raised = new Set<readonly number[]>();
  for (const [effect, candidates] of undecided) {
    for (const tool of raised.has(candidates) ? candidates.slice(0, LISTED_CANDIDATES) : candidates)
      doubts.add(effect, tool);
    if (candidates.length > LISTED_CANDIDATES) raised.add(candidates);
  }
}
