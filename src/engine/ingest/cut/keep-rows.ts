import { Dictionary } from '../../model/dictionary';
import type { JobResult } from '../job';

export const OUTSIDE_THE_CUT = 'outside --since, --until or --trace';

/** A slice's result with only these rows, in ascending order. They keep their lines, and the rest is counted. */
export function keepRows(result: JobResult, rows: readonly number[]): JobResult {
  const { batch, tally } = result;
  const { pool, starts, hashes } = batch.strings;
  const view = new DataView(pool.buffer, pool.byteOffset);
  const strings = new Dictionary(rows.length * 4 + 64);
  const recode = (code: number): number =>
    code && strings.internBytes(view, starts[code], starts[code + 1], hashes[code]);
  const columns = Object.entries(batch.columns).map(([name, codes]) => [
    name,
    Int32Array.from(rows, (row) => recode(codes[row])),
  ]);

  const places = new Map(rows.map((row, place) => [row, place]));
  const records = new Set(rows.map((row) => batch.offset[row]));
  const related: number[] = [];
  for (let at = 0; at < batch.related.length; at += 4) {
    const place = places.get(batch.related[at]);
    if (place === undefined) continue;
    related.push(place, ...batch.related.subarray(at + 1, at + 4));
    records.add(batch.related[at + 2]);
  }

  const used = rows.length === batch.size ? tally.used : Math.min(tally.used, records.size);
  const ignored =
    used < tally.used ? { ...tally.ignored, [OUTSIDE_THE_CUT]: tally.used - used } : tally.ignored;
  return {
    ...result,
    tally: { ...tally, used, ignored, events: rows.length },
    batch: {
      size: rows.length,
      columns: rows.length > 0 ? Object.fromEntries(columns) : {},
      strings: strings.pack(),
      ms: Float64Array.from(rows, (row) => batch.ms[row]),
      ns: Int32Array.from(rows, (row) => batch.ns[row]),
      line: Int32Array.from(rows, (row) => batch.line[row]),
      offset: Float64Array.from(rows, (row) => batch.offset[row]),
      length: Int32Array.from(rows, (row) => batch.length[row]),
      derived: Uint8Array.from(rows, (row) => batch.derived[row]),
      related: Float64Array.from(related),
    },
  };
}
