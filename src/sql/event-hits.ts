import { base64 } from '@scure/base';
import type { Analysis } from '../engine/checks/analysis';
import type { EventTable } from '../engine/model/table';
import { substringMatcher } from '../engine/views/text-search';
import { sequenceOf } from './projection';

interface TextHits {
  readonly text: string;
  /** By dictionary code, 1 if the value has the text. */
  readonly values: Uint8Array;
  readonly rows: Uint8Array;
}

const latest = new WeakMap<EventTable, TextHits>();

/** Each distinct value is searched once, where ILIKE would search every cell. Typing on narrows the last search. */
function rowsWithText(table: EventTable, text: string): Uint8Array {
  const before = latest.get(table);
  if (before?.text === text) return before.rows;
  const { strings } = table;
  const contains = substringMatcher(strings, text);
  const values = before && text.includes(before.text) ? before.values : new Uint8Array(strings.size).fill(1);
  let isFound = false;
  for (let code = 0; code < values.length; code++) {
    if (values[code] === 0) continue;
    if (contains(code)) isFound = true;
    else values[code] = 0;
  }
  const rows = new Uint8Array(table.size);
  for (const name of isFound ? table.usedColumns() : []) {
    const column = table.column(name);
    for (let row = 0; row < column.length; row++) rows[row] |= values[column[row]];
  }
  latest.set(table, { text, values, rows });
  return rows;
}

/**
 * An SQL condition for the events that have a text in any field and lie in a time range, clock offsets applied.
 * It carries one bit for each event, so DuckDB needs no join and keeps its order.
 */
export function hitCondition(
  { merged, table }: Analysis,
  text: string,
  range: readonly [number, number] | undefined,
): string {
  if (!text && !range) return 'true';
  const { rows } = sequenceOf(merged);
  const { ms } = table;
  const hits = text ? rowsWithText(merged, text) : undefined;
  const bits = new Uint8Array((rows.length + 7) >> 3);
  let first = -1;
  let last = -1;
  let count = 0;
  for (let seq = 0; seq < rows.length; seq++) {
    const row = rows[seq];
    if (hits?.[row] === 0 || (range && !(ms[row] >= range[0] && ms[row] <= range[1]))) continue;
    bits[seq >> 3] |= 128 >> (seq & 7);
    if (count++ === 0) first = seq;
    last = seq;
  }
  if (count === 0) return 'false';
  const within = `seq BETWEEN ${first} AND ${last}`;
  if (count === last - first + 1) return within;
  return `${within} AND get_bit(from_base64('${base64.encode(bits)}')::BIT, seq) = 1`;
}
