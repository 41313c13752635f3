import { remembered } from '../model/arrays';
import type { EventTable } from '../model/table';
import { STAGES } from '../model/words';

/** With every edge between them, this many components to a stage stay under 2,000 elements of a graph. */
export const DRAWN_PER_LANE = 24;

export interface Lanes {
  /** For each stage, the codes of its busiest components, in the order of their names. */
  readonly drawn: readonly number[][];
  /** By row, the place of its component in its stage, or `DRAWN_PER_LANE` if that is not drawn. */
  readonly place: Uint8Array;
  readonly hidden: number;
}

/** From all events, so that a node keeps its place when the profile or the filter changes. */
export const lanesOf = remembered((table: EventTable): Lanes => {
  const component = table.column('component');
  const stage = table.column('stage');
  const counts = new Int32Array(table.strings.size);
  const place = new Uint8Array(table.size);
  let hidden = 0;
  const drawn = STAGES.map((_, index) => {
    const codes: number[] = [];
    for (let row = 0; row < table.size; row++)
      if (stage[row] === index + 1 && counts[component[row]]++ === 0) codes.push(component[row]);
    codes.sort((a, b) => counts[b] - counts[a] || table.strings.compare(a, b));
    const kept = codes.slice(0, DRAWN_PER_LANE).sort(table.strings.compare.bind(table.strings));
    for (const code of codes) counts[code] = DRAWN_PER_LANE;
    for (const [at, code] of kept.entries()) counts[code] = at;
    for (let row = 0; row < table.size; row++)
      if (stage[row] === index + 1) place[row] = counts[component[row]];
    for (const code of codes) counts[code] = 0;
    hidden += codes.length - kept.length;
    return kept;
  });
  return { drawn, place, hidden };
});
