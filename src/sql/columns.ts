import type { Data } from 'apache-arrow';
import type { FieldKind } from '../engine/model/contract';
import type { Dictionary } from '../engine/model/dictionary';
import { FEW, fewCodes } from '../engine/model/few-codes';
import type { EventTable } from '../engine/model/table';
import { type Instant, parseTime } from '../engine/model/time';
import { byteData, flagData, integerData, internedData, listData, numberData, timeData } from './arrow';
import { listLiteral, literal } from './literal';

/** A column of a view, and what is stored for it. `C` is a chunk of the table's rows. */
export interface SqlColumn<C> {
  readonly type: string;
  /** Absent if no row has a value, so that the column costs nothing. */
  readonly stored?: { readonly type: string; data(chunk: C): Data };
  /** If set, a row stores a number: 0 for NULL, else the place from 1 of its value among these SQL literals. */
  readonly values?: readonly string[];
}

/** Rows of the event table, or chains. */
export type Items = Int32Array;

const SQL_TYPES: Record<FieldKind, string> = {
  text: 'VARCHAR',
  word: 'VARCHAR',
  json: 'VARCHAR',
  time: 'TIMESTAMP',
  list: 'VARCHAR[]',
  count: 'BIGINT',
  flag: 'BOOLEAN',
};

const LONGEST_CODED = 512;

/** The value for each item. A plain loop, since a typed array's `map` and `from` are several times slower. */
export function gather(items: Items, value: (item: number) => number): Int32Array {
  const values = new Int32Array(items.length);
  for (let index = 0; index < items.length; index++) values[index] = value(items[index]);
  return values;
}

/** The same for values that are in an array already, which spares a call for each. */
export function pick(items: Items, values: Int32Array): Int32Array {
  const picked = new Int32Array(items.length);
  for (let index = 0; index < items.length; index++) picked[index] = values[items[index]];
  return picked;
}

export function plain<C>(type: string, data: (chunk: C) => Data): SqlColumn<C> {
  return { type, stored: { type, data } };
}

export const integers = (value: (item: number) => number): SqlColumn<Items> =>
  plain('INTEGER', (items) => integerData(gather(items, value)));

export const flags = (test: (item: number) => unknown): SqlColumn<Items> =>
  plain('BOOLEAN', (items) => flagData(items.length, (index) => Boolean(test(items[index]))));

export const times = (time: (item: number) => Instant | undefined): SqlColumn<Items> =>
  plain('TIMESTAMP', (items) => timeData(items.length, (index) => time(items[index])));

/** A column with few distinct values takes a byte a row, and is grouped as quickly as a number. */
export function coded(
  type: string,
  values: readonly string[],
  code: (item: number) => number,
): SqlColumn<Items> {
  const column =
    values.length > FEW
      ? integers(code)
      : plain<Items>('UTINYINT', (items) => byteData(new Uint8Array(gather(items, code))));
  return { type, values, stored: column.stored };
}

/** Lists of names that are known by a key, such as the bits of a chain's faults. */
export function nameLists<K>(
  count: number,
  keyOf: (item: number) => K,
  names: (item: number) => readonly string[],
): SqlColumn<Items> {
  const values: string[] = [];
  const codeOf = new Map<K, number>();
  const codes = new Int32Array(count);
  for (let item = 0; item < count; item++) {
    const key = keyOf(item);
    if (!codeOf.has(key)) codeOf.set(key, values.push(listLiteral(names(item))));
    codes[item] = codeOf.get(key) as number;
  }
  return coded('VARCHAR[]', values, (item) => codes[item]);
}

export const files = (table: EventTable, rowOf: (item: number) => number): SqlColumn<Items> =>
  coded(
    'VARCHAR',
    table.sources.map(({ name }) => literal(name)),
    (item) => table.sourceIndex(rowOf(item)) + 1,
  );

/** A column of the event table, from its dictionary codes by item. */
export function interned(
  kind: FieldKind,
  strings: Dictionary,
  codes: Int32Array | undefined,
): SqlColumn<Items> {
  const type = SQL_TYPES[kind];
  if (!codes) return { type };
  const text = (item: number): string | undefined => (codes[item] ? strings.text(codes[item]) : undefined);
  if (kind === 'time') return times((item) => (codes[item] ? parseTime(text(item) as string) : undefined));

  const few = fewCodes(codes);
  if (few?.every((code) => strings.starts[code + 1] - strings.starts[code] <= LONGEST_CODED)) {
    const places = new Uint8Array(Math.max(0, ...few) + 1);
    const values = few.map((code, index) => {
      places[code] = index + 1;
      const value = strings.text(code);
      return kind === 'list' ? listLiteral(JSON.parse(value)) : literal(value);
    });
    const placesOf = (items: Items): Uint8Array => {
      const picked = new Uint8Array(items.length);
      for (let index = 0; index < items.length; index++) picked[index] = places[codes[items[index]]];
      return picked;
    };
    return { type, values, stored: { type: 'UTINYINT', data: (items) => byteData(placesOf(items)) } };
  }
  if (kind === 'count')
    return plain(type, (items) => numberData(Float64Array.from(items, (item) => Number(text(item)))));
  if (kind === 'list') {
    const list = (item: number): string[] | undefined =>
      codes[item] ? JSON.parse(text(item) as string) : undefined;
    return plain(type, (items) => listData(Array.from(items, list)));
  }
  return plain(type, (items) => internedData(strings, pick(items, codes)));
}
