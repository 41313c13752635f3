import { bisect } from '../engine/model/arrays';
import type { Column } from '../engine/model/contract';
import type { Rows } from '../engine/model/rows';
import { EventTable } from '../engine/model/table';

/** A changed copy of some evidence. The original is never written to. */
export interface Copy {
  readonly table: EventTable;
  /** By row of the copy, the row of the original. It never decreases. */
  readonly origin: Int32Array;
}

export function unchanged(table: EventTable): Copy {
  return { table, origin: new Int32Array(table.size).map((_, row) => row) };
}

/** Each row as many times as `times` says. Every row still points at its source line. */
export function repeatRows(table: EventTable, times: (row: number) => number): Copy {
  const { rows } = table;
  const kept: number[] = [];
  const related: number[] = [];
  for (let row = 0, first = 0, end = 0; row < table.size; row++, first = end) {
    while (rows.related[end] === row) end += 4;
    for (let left = times(row); left > 0; left--) {
      for (let at = first; at < end; at += 4)
        related.push(kept.length, ...rows.related.subarray(at + 1, at + 4));
      kept.push(row);
    }
  }
  const origin = Int32Array.from(kept);
  const pick = <T extends Int32Array | Float64Array>(values: T): T => {
    const picked = new (values.constructor as new (length: number) => T)(origin.length);
    for (let row = 0; row < origin.length; row++) picked[row] = values[origin[row]];
    return picked;
  };
  const copy: Rows = {
    size: origin.length,
    columns: Object.fromEntries(table.usedColumns().map((name) => [name, pick(table.column(name))])),
    ms: pick(rows.ms),
    ns: pick(rows.ns),
    line: pick(rows.line),
    offset: pick(rows.offset),
    length: pick(rows.length),
    related: Float64Array.from(related),
  };
  const starts = table.sourceStarts.map((start) => bisect(origin.length, (row) => origin[row] >= start));
  return { table: new EventTable(table.strings, copy, table.sources, starts), origin };
}

/** The table with one column replaced, or left out if no event has a value in it any more. */
export function withColumn(table: EventTable, name: Column, codes: Int32Array | undefined): EventTable {
  const { [name]: _old, ...others } = table.rows.columns;
  return table.with({ columns: codes?.some((code) => code !== 0) ? { ...others, [name]: codes } : others });
}
