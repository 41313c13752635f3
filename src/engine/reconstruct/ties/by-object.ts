import { type Calls, MOST_WEIGHED, UNIQUE_BYTES } from './calls';
import { mentions } from './mentions';
import { patternOf, type Said } from './resemblance';
import { looks, makes, wordsOf } from './verbs';

/** The calls that return the id of an object which an effect made. */
export interface Showing {
  /** Those that can be taken to have made it. */
  makers(effect: number): readonly number[] | undefined;
  /** Those that may as well have come upon it. */
  others(effect: number): readonly number[] | undefined;
}

/** An id in a call's output shows that the call saw the object. That it made it needs its words and its time to agree. */
export function callsShowingObjects(
  calls: Calls,
  effects: readonly number[],
  said: (tool: number) => Said,
): Showing | undefined {
  const { table } = calls;
  if (!table.has('object_ids')) return undefined;
  const wanted = new Set(effects.flatMap((effect) => table.list('object_ids', effect)));
  const index = mentions(calls, 'output', (id) => (wanted.has(id) ? id : undefined));
  if (index.size === 0) return undefined;
  const { start, end } = calls.times();
  for (const [id, tools] of index) {
    // Later calls mention the object too. Only one that began before the first had ended can have made it.
    const able = tools
      .filter((tool) => makes(said(tool).verbs) || !looks(said(tool).verbs))
      .sort((a, b) => start[a] - start[b] || 0);
    index.set(id, able.filter((tool) => !(start[tool] > end[able[0]])).slice(0, MOST_WEIGHED + 1));
  }

  const asksFor = (tool: number, effect: number): boolean => {
    const operation = wordsOf(table.text('operation', effect) ?? '');
    const isNamed = operation.length > 1 && operation.every((word) => said(tool).words.has(word));
    return isNamed || (patternOf(table, effect)?.fits(said(tool)) ?? false);
  };
  const isMaker = (tool: number, effect: number): boolean => {
    const { verbs } = said(tool);
    if (calls.beganAfter(tool, effect)) return !looks(verbs) && asksFor(tool, effect);
    if (looks(verbs)) return asksFor(tool, effect);
    return makes(verbs) || calls.isDuring(tool, effect);
  };
  const find = (effect: number, test: (tool: number) => boolean): readonly number[] | undefined => {
    const found = table
      .list('object_ids', effect)
      .flatMap((id) =>
        (index.get(id) ?? []).filter(
          (tool) =>
            (id.length >= UNIQUE_BYTES || calls.isDuring(tool, effect)) &&
            calls.canCause(tool, effect) &&
            test(tool),
        ),
      );
    return found.length > 0 ? [...new Set(found)] : undefined;
  };
  return {
    makers: (effect) => find(effect, (tool) => isMaker(tool, effect)),
    others: (effect) => find(effect, (tool) => !calls.beganAfter(tool, effect) || makes(said(tool).verbs)),
  };
}
