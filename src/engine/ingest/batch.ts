import { grown } from '../model/arrays';
import { COLUMNS, type Column, FIELDS } from '../model/contract';
import { Dictionary, hex32, mixHash, type PackedStrings } from '../model/dictionary';
import type { JsonObject } from '../model/json';
import type { Rows } from '../model/rows';
import type { Location } from '../model/source';
import { parseTime } from '../model/time';
import { STAGES, WORD } from '../model/words';

/** The events of one slice of a file, coded against the slice's own dictionary. */
export interface Batch extends Rows {
  readonly strings: PackedStrings;
  /** 1 where the event id was derived from the content and still lacks its occurrence number. */
  readonly derived: Uint8Array;
}

export const COLUMN_INDEX: ReadonlyMap<string, number> = new Map(COLUMNS.map((name, index) => [name, index]));
const indexOf = (column: Column): number => COLUMN_INDEX.get(column) as number;
export const EVENT_ID = indexOf('event_id');
export const STAGE = indexOf('stage');
export const EXTRA = indexOf('extra');
const KINDS = COLUMNS.map((name) => (name === 'extra' ? undefined : FIELDS[name].kind));
const NAME_HASHES = ((names) => COLUMNS.map((name) => names.hashes[names.intern(name)]))(
  new Dictionary(1024),
);

/** Collects events into columns. The row being written is `size`; `commit` closes it. */
export class BatchBuilder {
  size = 0;
  readonly strings: Dictionary;
  readonly columns: (Int32Array | undefined)[] = COLUMNS.map(() => undefined);
  ms: Float64Array;
  ns: Int32Array;
  private line: Int32Array;
  private offset: Float64Array;
  private length: Int32Array;
  private derived: Uint8Array;
  private readonly related: number[] = [];

  constructor(rows = 256) {
    this.strings = new Dictionary(rows * 4, rows * 128);
    this.ms = new Float64Array(rows);
    this.ns = new Int32Array(rows);
    this.line = new Int32Array(rows);
    this.offset = new Float64Array(rows);
    this.length = new Int32Array(rows);
    this.derived = new Uint8Array(rows);
    this.ms[0] = Number.NaN;
  }

  column(index: number): Int32Array {
    this.columns[index] ??= new Int32Array(this.ms.length);
    return this.columns[index];
  }

  /** Writes the fields of an event into the open row. A later call overwrites what an earlier one wrote. */
  write(fields: object): void {
    const { size: row, strings } = this;
    for (const name in fields) {
      const value = (fields as JsonObject)[name];
      if (value === undefined || value === null || value === '' || value === false) continue;
      if (name === 'timestamp') {
        const time = parseTime(value as string);
        this.ms[row] = time?.ms ?? Number.NaN;
        this.ns[row] = time?.ns ?? 0;
        continue;
      }
      const index = COLUMN_INDEX.get(name);
      const kind = index === undefined ? undefined : KINDS[index];
      if (index === undefined || kind === undefined || name === 'schema_version') continue;
      if (kind === 'time' && !parseTime(value as string)) continue;
      const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
      this.column(index)[row] = value === true ? WORD.true : strings.intern(text);
    }
  }

  writeExtra(extra: JsonObject): void {
    this.column(EXTRA)[this.size] = this.strings.intern(JSON.stringify(extra));
  }

  /** The open row's event id. If it has none, it gets one made from its content. */
  ensureId(): string {
    const { size: row, strings, columns } = this;
    const ids = this.column(EVENT_ID);
    if (ids[row]) return strings.text(ids[row]);
    const time = this.ms[row] || 0;
    let high = mixHash(time | 0, this.ns[row]);
    let low = mixHash((time / 2 ** 32) | 0, time | 0);
    // Sums keep the id the same whatever the order of the columns.
    for (let index = 0; index < columns.length; index++) {
      const code = columns[index]?.[row];
      if (!code) continue;
      high = (high + mixHash(NAME_HASHES[index], strings.hashes[code])) | 0;
      low = (low + mixHash(NAME_HASHES[index], strings.secondHash(code))) | 0;
    }
    const id = `${STAGES[this.column(STAGE)[row] - 1]}-${hex32(high)}${hex32(low)}`;
    ids[row] = strings.intern(id);
    this.derived[row] = 1;
    return id;
  }

  relate({ line, offset, length }: Location): void {
    this.related.push(this.size, line, offset, length);
  }

  commit(line: number, offset: number, length: number): void {
    const row = this.size++;
    this.line[row] = line;
    this.offset[row] = offset;
    this.length[row] = length;
    if (this.size === this.ms.length) this.grow(this.size * 2);
    this.ms[this.size] = Number.NaN;
  }

  /** Empties the open row. */
  discard(): void {
    for (const column of this.columns) if (column) column[this.size] = 0;
    this.ms[this.size] = Number.NaN;
    this.ns[this.size] = 0;
    this.derived[this.size] = 0;
  }

  finish(): Batch {
    const { size } = this;
    const columns: Rows['columns'] = {};
    this.columns.forEach((column, index) => {
      if (column?.some((code) => code !== 0)) columns[COLUMNS[index]] = column.subarray(0, size);
    });
    return {
      size,
      columns,
      strings: this.strings.pack(),
      ms: this.ms.subarray(0, size),
      ns: this.ns.subarray(0, size),
      line: this.line.subarray(0, size),
      offset: this.offset.subarray(0, size),
      length: this.length.subarray(0, size),
      derived: this.derived.subarray(0, size),
      related: Float64Array.from(this.related),
    };
  }

  private grow(rows: number): void {
    this.columns.forEach((column, index) => {
      if (column) this.columns[index] = grown(column, rows);
    });
    this.ms = grown(this.ms, rows);
    this.ns = grown(this.ns, rows);
    this.line = grown(this.line, rows);
    this.offset = grown(this.offset, rows);
    this.length = grown(this.length, rows);
    this.derived = grown(this.derived, rows);
  }
}

/** The buffers to hand over, and not copy, when a batch goes to another thread. */
export function batchBuffers(batch: Batch): ArrayBuffer[] {
  const { columns, strings, size: _size, ...arrays } = batch;
  return [columns, strings, arrays].flatMap(Object.values).map((array) => array.buffer);
}
