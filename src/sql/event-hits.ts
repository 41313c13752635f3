import type { Analysis } from '../engine/checks/analysis';
import { textIndex } from './text-index';

/** By row, 1 for the events that are looked for. Nothing stands for all of them. */
export type Hits = Uint8Array | undefined;

/** The events that have a text in any field and lie in a time range, clock offsets applied. */
export function findHits(
  { merged, table: { ms } }: Analysis,
  text: string,
  range: readonly [number, number] | undefined,
): Hits {
  const hits = text ? textIndex(merged).rowsWith(text) : range && new Uint8Array(merged.size).fill(1);
  if (!hits || !range) return hits;
  const [from, to] = range;
  for (let row = 0; row < hits.length; row++) if (!(ms[row] >= from && ms[row] <= to)) hits[row] = 0;
  return hits;
}
