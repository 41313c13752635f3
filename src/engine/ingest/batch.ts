import { grown } from '../model/arrays';
import { COLUMNS, type Column, FIELDS } from '../model/contract';
import { Dictionary, mixHash, type PackedStrings, SLACK } from '../model/dictionary';
import type { JsonObject } from '../model/json';
import type { Rows } from '../model/rows';
import type { Location } from '../model/source';
import { parseTime } from '../model/time';
import { STAGES } from '../model/words';

/** The events of one slice of a file, coded against the slice's own dictionary. */
export interface Batch extends Rows {
  readonly strings: PackedStrings;
  /** By row, the `DERIVED` bits of the ids that were made from the content and still lack their occurrence number. */
  readonly derived: Uint8Array;
}

export const DERIVED = { event_id: 1, span_id: 2, parent_id: 4 } as const;

export const COLUMN_INDEX: ReadonlyMap<string, number> = new Map(COLUMNS.map((name, index) => [name, index]));
const indexOf = (column: Column): number => COLUMN_INDEX.get(column) as number;
export const EVENT_ID = indexOf('event_id');
export const STAGE = indexOf('stage');
export const EXTRA = indexOf('extra');
export const SOURCE_FORMAT = indexOf('source_format');
export const WITNESS_OF = indexOf('witness_of');
export const VOCABULARY = indexOf('vocabulary');
/** In place of a column's index. */
const OTHER = -1;
const TIMESTAMP = -2;
const UNSTORED = -3;
const WRITABLE = new Map([
  ...COLUMN_INDEX,
  ['extra', OTHER],
  ['timestamp', TIMESTAMP],
  ['schema_version', UNSTORED],
]);
const IS_TIME = Uint8Array.from(COLUMNS, (name) => Number(name !== 'extra' && FIELDS[name].kind === 'time'));
/** What a column's values count for in a derived id. Observations change when a key is supplied, and ids must not. */
const WEIGHTS = ((names) =>
  Int32Array.from(COLUMNS, (name) => (name === 'observations' ? 0 : names.hashes[names.intern(name)] | 1)))(
  new Dictionary(1024),
);

/** How many recent values are kept for each column. */
const RECENT = 16;
const HEADROOM = 1.1;

/** A derived id is its stage and sixteen hex digits. It is written as bytes, since it is seldom read as text. */
const ID_TEMPLATES = STAGES.map((stage) => ({
  view: new DataView(new TextEncoder().encode(`${stage}-${'0'.repeat(16 + SLACK)}`).buffer),
  start: stage.length + 1,
}));

/** Four hex digits at once: each half of a byte is spread to a byte of its own, and those above 9 become letters. */
function hexDigits(value: number): number {
  const bytes = ((value & 0xff00) << 8) | (value & 0xff);
  const digits = ((bytes & 0xf000f0) << 4) | (bytes & 0x0f000f);
  return digits + 0x30303030 + 39 * (((digits + 0x06060606) >> 4) & 0x01010101);
}

function writeHex(view: DataView, start: number, value: number): void {
  view.setInt32(start, hexDigits(value >>> 16));
  view.setInt32(start + 4, hexDigits(value));
}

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
  derived: Uint8Array;
  private readonly related: number[] = [];
  /** The indexes of the columns that exist. */
  private readonly used: number[] = [];
  private readonly recentTexts = new Array<string>(COLUMNS.length * RECENT).fill('');
  private readonly recentMarks = new Int32Array(COLUMNS.length * RECENT).fill(-1);
  private readonly recentCodes = new Int32Array(COLUMNS.length * RECENT);
  /** By column, from `UNSTORED`: the field that last came after it in an event, and that field's column. */
  private readonly nextNames = new Array<string>(COLUMNS.length - UNSTORED).fill('');
  private readonly nextIndexes = new Int32Array(COLUMNS.length - UNSTORED).fill(OTHER);
  /** By code, once worked out. */
  private secondHashes = new Int32Array(0);

  constructor(rows = 256, strings = rows * 4, bytes = rows * 128) {
    this.strings = new Dictionary(strings, bytes);
    this.ms = new Float64Array(rows);
    this.ns = new Int32Array(rows);
    this.line = new Int32Array(rows);
    this.offset = new Float64Array(rows);
    this.length = new Int32Array(rows);
    this.derived = new Uint8Array(rows);
    this.ms[0] = Number.NaN;
  }

  /** Returns what makes builders with room for a little more than this one holds. */
  likeness(): () => BatchBuilder {
    const { size, starts } = this.strings;
    const [rows, strings, bytes] = [this.size, size, starts[size]].map(
      (count) => Math.ceil(count * HEADROOM) + 64,
    );
    return () => new BatchBuilder(rows, strings, bytes);
  }

  column(index: number): Int32Array {
    let column = this.columns[index];
    if (!column) {
      column = this.columns[index] = new Int32Array(this.ms.length);
      this.used.push(index);
    }
    return column;
  }

  /** Writes one value into the open row. Most columns repeat a few values, which spares the dictionary. */
  set(index: number, text: string): void {
    const { length } = text;
    // Comparing texts is slow, and values of one length mostly differ at the end.
    const mark = (length << 16) ^ (text.charCodeAt(length - 1) | 0);
    const slot = index * RECENT + ((mark + length) & (RECENT - 1));
    let code = this.recentCodes[slot];
    if (mark !== this.recentMarks[slot] || text !== this.recentTexts[slot]) {
      const known = this.strings.size;
      code = this.strings.intern(text);
      // A value that is new is unlikely to come again, and keeping it would be work for the garbage collector.
      if (code < known) {
        this.recentMarks[slot] = mark;
        this.recentCodes[slot] = code;
        this.recentTexts[slot] = text;
      }
    }
    this.column(index)[this.size] = code;
  }

  /**
   * Writes the fields of an event into the open row. A later call overwrites what an earlier one wrote. Returns
   * whether the event has members that are no contract fields.
   */
  write(fields: object): boolean {
    const { nextNames, nextIndexes } = this;
    let hasOthers = false;
    let index = UNSTORED;
    for (const name in fields) {
      const value = (fields as JsonObject)[name];
      if (value === undefined) continue;
      const place = index - UNSTORED;
      if (nextNames[place] !== name) {
        nextNames[place] = name;
        nextIndexes[place] = WRITABLE.get(name) ?? OTHER;
      }
      index = nextIndexes[place];
      if (index >= 0) {
        if (typeof value === 'string') {
          if (value.length > 0 && (!IS_TIME[index] || parseTime(value))) this.set(index, value);
        } else if (value !== null && value !== false && (!IS_TIME[index] || parseTime(value as number)))
          this.set(index, typeof value === 'object' ? JSON.stringify(value) : String(value));
      } else if (index === OTHER) hasOthers = true;
      else if (index === TIMESTAMP && value !== null) this.writeTime(value as string | number);
    }
    return hasOthers;
  }

  private writeTime(value: string | number): void {
    const time = parseTime(value);
    this.ms[this.size] = time?.ms ?? Number.NaN;
    this.ns[this.size] = time?.ns ?? 0;
  }

  writeExtra(extra: JsonObject): void {
    this.set(EXTRA, JSON.stringify(extra));
  }

  /** The code of the open row's event id. If it has none, it gets one made from its content. */
  ensureId(): number {
    const { size: row, strings, columns, used } = this;
    const ids = this.column(EVENT_ID);
    if (ids[row]) return ids[row];
    if (this.secondHashes.length < strings.size)
      this.secondHashes = grown(this.secondHashes, strings.size * 2);
    const { secondHashes } = this;
    const time = this.ms[row] || 0;
    let high = mixHash(time | 0, this.ns[row]);
    let low = mixHash((time / 2 ** 32) | 0, time | 0);
    // Sums keep the id the same whatever the order of the columns.
    for (const index of used) {
      const code = (columns[index] as Int32Array)[row];
      if (!code) continue;
      secondHashes[code] ||= strings.secondHash(code);
      high = (high + Math.imul(WEIGHTS[index], strings.hashes[code])) | 0;
      low = (low + Math.imul(WEIGHTS[index], secondHashes[code])) | 0;
    }
    const { view, start } = ID_TEMPLATES[this.column(STAGE)[row] - 1];
    writeHex(view, start, high);
    writeHex(view, start + 8, low);
    ids[row] = strings.internBytes(view, 0, start + 16);
    this.derived[row] |= DERIVED.event_id;
    return ids[row];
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

  /** Makes room for a little more than this many times what it holds, which spares the copies of doubling. */
  expect(times: number): void {
    const { strings } = this;
    const more = times * HEADROOM - 1;
    const rows = Math.ceil(this.size * times * HEADROOM);
    if (rows > this.ms.length) this.grow(rows);
    strings.reserve(Math.ceil(strings.size * more), Math.ceil(strings.starts[strings.size] * more));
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
