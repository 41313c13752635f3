import type { EventTable } from '../model/table';
import { type Folding, PRIMARY } from './folding';

/** The rows that take part in linking, by stage. */
export interface Cast {
  readonly prompts: Int32Array;
  readonly decisions: Int32Array;
  readonly tools: Int32Array;
  readonly effects: Int32Array;
}

/** What a reconstructor works from. */
export interface Scene extends Cast {
  /** Masked by the profile. */
  readonly table: EventTable;
  readonly folding: Folding;
}

export function castOf(table: EventTable, folding: Folding): Cast {
  const stage = table.column('stage');
  const counts = new Int32Array(5);
  for (let row = 0; row < table.size; row++) if (folding.kind[row] === PRIMARY) counts[stage[row]]++;
  const lists = Array.from(counts, (count) => new Int32Array(count));
  counts.fill(0);
  for (let row = 0; row < table.size; row++) {
    if (folding.kind[row] === PRIMARY) lists[stage[row]][counts[stage[row]]++] = row;
  }
  const [, prompts, decisions, tools, effects] = lists;
  return { prompts, decisions, tools, effects };
}

/** The rows that pass a test. Quicker than a typed array's own `filter`. */
export function where(rows: Int32Array | readonly number[], test: (row: number) => boolean): number[] {
  const kept: number[] = [];
  for (let index = 0; index < rows.length; index++) if (test(rows[index])) kept.push(rows[index]);
  return kept;
}
