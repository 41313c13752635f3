import type { Analysis } from '../engine/checks/analysis';
import { rowsWithin } from '../engine/views/filter';
import { sequenceOf } from './projection';
import { textIndex } from './text-index';

function marked(rows: Int32Array, marks: Uint8Array): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    kept[count] = rows[index];
    count += marks[rows[index]];
  }
  return kept.subarray(0, count);
}

/** In time order, the rows that have a text in any field and lie in a time range, clock offsets applied. */
export function findHits(
  { merged, table }: Analysis,
  text: string,
  range: readonly [number, number] | undefined,
): Int32Array {
  const { rows } = sequenceOf(merged);
  const withText = text ? marked(rows, textIndex(merged).rowsWith(text)) : rows;
  return range ? marked(withText, rowsWithin(table, range)) : withText;
}
