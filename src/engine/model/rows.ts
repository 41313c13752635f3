import { bisect, grown } from './arrays';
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

const PLAIN = ['ms', 'ns', 'line', 'offset', 'length'] as const;

/** Puts runs of rows one after another. Room that is never written costs no memory, so it may be asked for freely. */
export class RowJoiner {
  /** The first run is not copied unless a second comes. */
  private only: Rows | undefined;
  private size = 0;
  private readonly plain = {
    ms: new Float64Array(),
    ns: new Int32Array(),
    line: new Int32Array(),
    offset: new Float64Array(),
    length: new Int32Array(),
  };
  private readonly columns: Rows['columns'] = {};
  private related = new Float64Array();
  private relatedSize = 0;

  /** Makes room for this many rows in all. */
  reserve(rows: number): void {
    const { plain, columns, size } = this;
    if (rows <= plain.ms.length) return;
    for (const name of PLAIN) Object.assign(plain, { [name]: grown(plain[name].subarray(0, size), rows) });
    for (const [name, column] of Object.entries(columns))
      columns[name as Column] = grown(column.subarray(0, size), rows);
  }

  add(part: Rows): void {
    if (this.only) this.append(this.only);
    this.only = this.size === 0 ? part : undefined;
    if (!this.only) this.append(part);
  }

  private append(part: Rows): void {
    const { plain, columns, size: first, relatedSize } = this;
    if (first + part.size > plain.ms.length) this.reserve(Math.max(first + part.size, 2 * first));
    for (const name of PLAIN) plain[name].set(part[name], first);
    for (const [name, column] of Object.entries(part.columns) as [Column, Int32Array][]) {
      columns[name] ??= new Int32Array(plain.ms.length);
      columns[name].set(column, first);
    }
    this.size += part.size;
    this.relatedSize += part.related.length;
    if (this.relatedSize > this.related.length)
      this.related = grown(this.related, relatedSize + this.relatedSize);
    this.related.set(part.related, relatedSize);
    for (let at = relatedSize; at < this.relatedSize; at += 4) this.related[at] += first;
  }

  finish(): Rows {
    if (this.only) return this.only;
    const { plain, columns, size } = this;
    return sliceRows(
      { size, columns, ...plain, related: this.related.subarray(0, this.relatedSize) },
      0,
      size,
    );
  }
}

export function concatRows(parts: readonly Rows[]): Rows {
  const joiner = new RowJoiner();
  if (parts.length > 1) joiner.reserve(parts.reduce((sum, part) => sum + part.size, 0));
  for (const part of parts) joiner.add(part);
  return joiner.finish();
}
