import { base64 } from '@scure/base';
import type { Analysis } from '../engine/checks/analysis';
import { sequenceOf } from './projection';
import { textIndex } from './text-index';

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
  const hits = text ? textIndex(merged).rowsWith(text) : undefined;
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
