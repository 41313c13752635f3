import { bisect } from './arrays';
import type { Column } from './contract';

/** Events as parallel columns. A column that no event uses is left out. */
export interface Rows {
  readonly size: number;
  /** Dictionary codes. Lists and observations are stored as JSON text, and a true flag as `true`. */
  readonly columns: Partial<Record<Column, Int32Array>>;
  /** NaN where the event has no time. */
  readonly ms: Float64Array;
  readonly ns: Int32Array;
  readonly line: Int32Array;
  readonly offset: Float64Array;
  readonly length: Int32Array;
  /** Further records behind an event, such as its result: runs of row, line, offset and length, by row. */
  readonly related: Float64Array;
}

/** Rows `start .. end` of a table, sharing its memory. */
export function sliceRows(rows: Rows, start: number, end: number): Rows {
  const firstRelated = (row: number): number =>
    4 * bisect(rows.related.length / 4, (index) => rows.related[index * 4] >= row);
  const related = rows.related.slice(firstRelated(start), firstRelated(end));
  for (let at = 0; at < related.length; at += 4) related[at] -= start;
  const columns = Object.entries(rows.columns).map(
    ([name, column]) => [name, column.subarray(start, end)] as const,
  );
  return {
    size: end - start,
    columns: Object.fromEntries(columns.filter(([, column]) => column.some((code) => code !== 0))),
    ms: rows.ms.subarray(start, end),
    ns: rows.ns.subarray(start, end),
    line: rows.line.subarray(start, end),
    offset: rows.offset.subarray(start, end),
    length: rows.length.subarray(start, end),
    related,
  };
}

export function concatRows(parts: readonly Rows[]): Rows {
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  const rows: Rows = {
    size,
    columns: {},
    ms: new Float64Array(size),
    ns: new Int32Array(size),
    line: new Int32Array(size),
    offset: new Float64Array(size),
    length: new Int32Array(size),
    related: new Float64Array(parts.reduce((sum, part) => sum + part.related.length, 0)),
  };
  let first = 0;
  let related = 0;
  for (const part of parts) {
    for (const name of ['ms', 'ns', 'line', 'offset', 'length'] as const) rows[name].set(part[name], first);
    for (const [name, column] of Object.entries(part.columns) as [Column, Int32Array][]) {
      rows.columns[name] ??= new Int32Array(size);
      rows.columns[name].set(column, first);
    }
    rows.related.set(part.related, related);
    for (const end = related + part.related.length; related < end; related += 4)
      rows.related[related] += first;
    first += part.size;
  }
  return rows;
}
