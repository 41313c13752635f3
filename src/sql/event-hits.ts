import type { Analysis } from '../engine/checks/analysis';
import { rowsWithin } from '../engine/views/filter';
import { textIndex } from './text-index';

/** By row, 1 for the events that are looked for. Nothing stands for all of them. */
export type Hits = Uint8Array | undefined;

/** The events that have a text in any field and lie in a time range, clock offsets applied. */
export function findHits(
  { merged, table }: Analysis,
  text: string,
  range: readonly [number, number] | undefined,
): Hits {
  const [hits, within] = [
    text ? textIndex(merged).rowsWith(text) : undefined,
    range && rowsWithin(table, range),
  ];
  for (let row = 0; hits && within && row < hits.length; row++) hits[row] &= within[row];
  return hits ?? within;
}
