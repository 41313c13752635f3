import { bisect, ensure, once } from './arrays';
import { COLUMNS, type Column, type ContractEvent, FIELD_NAMES, FIELDS, type Observation } from './contract';
import { type Dictionary, hex32, mixHash } from './dictionary';
import { asObject, parseJson } from './json';
import type { Rows } from './rows';
import type { Source, SourceRef } from './source';
import { formatTime, type Instant, parseTime, readTime } from './time';
import { NONE, STAGES, type Stage } from './words';

const RECENT = 1024;
const NO_STRINGS: readonly string[] = [];

/** The immutable events of a case. A row number names an event within one table. */
export class EventTable {
  readonly size: number;
  readonly ms: Float64Array;
  readonly ns: Int32Array;
  private readonly zeros = once(() => new Int32Array(this.size));
  readonly usedFields = once(() => FIELD_NAMES.filter((name) => name === 'timestamp' || this.has(name)));
  private readonly recentCodes = new Int32Array(RECENT);
  private readonly recentTexts = new Array<string>(RECENT);
  private readonly lists = new Map<number, readonly string[]>();

  constructor(
    readonly strings: Dictionary,
    readonly rows: Rows,
    /** In canonical order, whatever order the files came in. */
    readonly sources: readonly Source[],
    /** The rows of source `i` are `sourceStarts[i] .. sourceStarts[i + 1]`. */
    readonly sourceStarts: Int32Array,
  ) {
    this.size = rows.size;
    this.ms = rows.ms;
    this.ns = rows.ns;
  }

  /** The same events with some columns replaced. */
  with(changes: Partial<Rows>): EventTable {
    return new EventTable(this.strings, { ...this.rows, ...changes }, this.sources, this.sourceStarts);
  }

  has(column: Column): boolean {
    return this.rows.columns[column] !== undefined;
  }

  /** Dictionary codes by row; 0 means "not recorded". */
  column(column: Column): Int32Array {
    return this.rows.columns[column] ?? this.zeros();
  }

  text(column: Column, row: number): string | undefined {
    const code = this.rows.columns[column]?.[row];
    if (!code) return undefined;
    // Most columns repeat a few values, and decoding costs more than remembering.
    const slot = code & (RECENT - 1);
    if (this.recentCodes[slot] !== code) {
      this.recentCodes[slot] = code;
      this.recentTexts[slot] = this.strings.text(code);
    }
    return this.recentTexts[slot];
  }

  list(column: Column, row: number): readonly string[] {
    const code = this.rows.columns[column]?.[row];
    if (!code) return NO_STRINGS;
    if (this.lists.size > 4096) this.lists.clear();
    return ensure(this.lists, code, () => JSON.parse(this.strings.text(code)) as string[]);
  }

  observations(row: number): readonly Observation[] {
    return JSON.parse(this.text('observations', row) ?? '[]') as Observation[];
  }

  stage(row: number): Stage {
    return STAGES[this.column('stage')[row] - 1];
  }

  eventId(row: number): string {
    return this.strings.text(this.column('event_id')[row]);
  }

  time(row: number): Instant | undefined {
    return Number.isNaN(this.ms[row]) ? undefined : { ms: this.ms[row], ns: this.ns[row] };
  }

  timestamp(row: number): string | undefined {
    const time = this.time(row);
    return time && formatTime(time);
  }

  /** The value of a time field other than `timestamp`. */
  instant(column: Column, row: number): Instant | undefined {
    const code = this.rows.columns[column]?.[row];
    if (!code) return undefined;
    const { pool, starts } = this.strings;
    const instant = { ms: 0, ns: 0 };
    return readTime(pool, starts[code], starts[code + 1], instant) ? instant : undefined;
  }

  /** The time from one event to another in milliseconds, or NaN if either has none. */
  gap(from: number, to: number): number {
    return this.ms[to] - this.ms[from] + (this.ns[to] - this.ns[from]) / 1e6;
  }

  /** The event as contract JSON, unknown fields included. */
  event(row: number): ContractEvent {
    const event: Record<string, unknown> = { schema_version: '1' };
    for (const name of this.usedFields()) {
      const text = name === 'timestamp' ? this.timestamp(row) : this.text(name, row);
      if (text === undefined) continue;
      const { kind } = FIELDS[name];
      if (kind === 'time' && name !== 'timestamp') event[name] = formatTime(parseTime(text) as Instant);
      else event[name] = kind === 'text' || kind === 'word' || kind === 'time' ? text : JSON.parse(text);
    }
    const extra = this.text('extra', row);
    const unknown = asObject(extra && parseJson(extra));
    // Spreading two objects takes V8 longer than all the rest, and assigning `__proto__` would not make a member.
    return (
      Object.hasOwn(unknown, '__proto__') ? { ...event, ...unknown } : Object.assign(event, unknown)
    ) as ContractEvent;
  }

  /** The columns that some event uses. */
  usedColumns(): Column[] {
    return COLUMNS.filter((column) => this.has(column));
  }

  sourceIndex(row: number): number {
    return bisect(this.sources.length, (index) => this.sourceStarts[index + 1] > row);
  }

  source(row: number): Source {
    return this.sources[this.sourceIndex(row)];
  }

  /** The record that the event was read from. */
  ref(row: number): SourceRef {
    const { id, name } = this.source(row);
    const { line, offset, length } = this.rows;
    return { sourceId: id, file: name, line: line[row], offset: offset[row], length: length[row] };
  }

  relatedRefs(row: number): SourceRef[] {
    const { related } = this.rows;
    const refs: SourceRef[] = [];
    const first = bisect(related.length / 4, (index) => related[index * 4] >= row);
    for (let at = first * 4; related[at] === row; at += 4) {
      refs.push({
        ...this.ref(row),
        line: related[at + 1],
        offset: related[at + 2],
        length: related[at + 3],
      });
    }
    return refs;
  }

  /**
   * An opaque name for an event that comes from its content alone: the same under every profile and file order,
   * and safe in a URL. Call it on the unmasked table.
   */
  key(row: number): string {
    const { strings } = this;
    const id = this.column('event_id')[row];
    const identity = this.identity(row).reduce((hash, code) => mixHash(hash, strings.hashes[code]), 0);
    return hex32(strings.hashes[id]) + hex32(strings.secondHash(id) ^ identity);
  }

  /** Beside the event id, what tells two unrelated events apart from two versions of one. */
  identity(row: number): number[] {
    const span = this.column('span_id')[row];
    const stage = this.column('stage')[row];
    return span ? [stage, span] : [stage, this.column('action_id')[row], this.column('trace_id')[row]];
  }

  /** The first row with this key, or `NONE`. */
  rowOfKey(key: string): number {
    return this.rowsOfKeys([key]).get(key) ?? NONE;
  }

  /** The first row with each key that is in the table. One pass finds them all. */
  rowsOfKeys(keys: readonly string[]): Map<string, number> {
    const rows = new Map<string, number>();
    const wanted = new Set(keys);
    const sieve = new Uint8Array(1 << 16);
    const idHashes = new Set(keys.map((key) => Number.parseInt(key.slice(0, 8), 16) | 0));
    for (const hash of idHashes) sieve[hash & 0xffff] = 1;
    const { hashes } = this.strings;
    const ids = this.column('event_id');
    for (let row = 0; row < this.size && rows.size < wanted.size; row++) {
      if (!sieve[hashes[ids[row]] & 0xffff] || !idHashes.has(hashes[ids[row]])) continue;
      const key = this.key(row);
      if (wanted.has(key) && !rows.has(key)) rows.set(key, row);
    }
    return rows;
  }
}
