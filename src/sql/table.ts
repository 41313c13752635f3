import { toIpc } from './arrow';
import type { Items, SqlColumn } from './columns';

/** The schema that holds the rows. The analyst queries views of it. */
export const STORE = 'store';

/** These make one of DuckDB's row groups, which is what it compresses at a time. */
export const CHUNKS_PER_GROUP = 8;
const CHUNK_ROWS = 122_880 / CHUNKS_PER_GROUP;
/** With multi-megabyte values, a chunk of the usual length would not fit in DuckDB's memory. */
const CHUNK_BYTES = 24 * 1024 * 1024;

/** A column as the schema list shows it. */
export interface ColumnInfo {
  readonly name: string;
  readonly type: string;
  readonly about: string;
  readonly isEmpty: boolean;
}

export interface TableInfo {
  readonly name: string;
  readonly about: string;
  readonly columns: readonly ColumnInfo[];
}

export type Columns<C> = Record<string, readonly [column: SqlColumn<C>, about: string]>;

/** One of the tables that DuckDB is given: its statements, and its rows as Arrow IPC. */
export class SqlTable<C = never> {
  readonly info: TableInfo;

  constructor(
    readonly name: string,
    about: string,
    private readonly columns: Columns<C>,
    private readonly chunks: () => Iterable<C>,
  ) {
    const infos = Object.entries(columns).map(([name, [{ type, stored }, about]]) => ({
      name,
      type,
      about,
      isEmpty: !stored,
    }));
    this.info = { name, about, columns: infos };
  }

  /** A column's value, from the stored table. */
  private expression(name: string): string {
    const [{ type, stored, values }] = this.columns[name];
    if (!stored) return `NULL::${type}`;
    return values ? `([${values.join(', ')}]::${type}[])["${name}"]` : `"${name}"`;
  }

  /** The query behind its view. */
  select(): string {
    const shown = Object.keys(this.columns).map((name) => `${this.expression(name)} AS "${name}"`);
    return `SELECT ${shown.join(', ')} FROM ${STORE}.${this.name}`;
  }

  /** Makes the stored table, empty. */
  storage(): string {
    const stored = Object.entries(this.columns).flatMap(([name, [{ stored }]]) =>
      stored ? `"${name}" ${stored.type}` : [],
    );
    return `CREATE SCHEMA IF NOT EXISTS ${STORE};
      CREATE OR REPLACE TABLE ${STORE}.${this.name} (${stored.join(', ')});`;
  }

  definition(): string {
    return `${this.storage()} CREATE OR REPLACE VIEW ${this.name} AS ${this.select()};`;
  }

  /** With each chunk, how many are still to come, where that is known ahead. */
  *ipc(): Generator<{ ipc: Uint8Array; left: number }> {
    const chunks = this.chunks();
    let left = Array.isArray(chunks) ? chunks.length : 0;
    for (const chunk of chunks) {
      const data = Object.entries(this.columns).flatMap(([name, [{ stored }]]) =>
        stored ? [[name, stored.data(chunk)] as const] : [],
      );
      yield { ipc: toIpc(Object.fromEntries(data)), left: Math.max(0, --left) };
    }
  }
}

/** Any table, whatever its chunks are made of. */
export type AnyTable = Pick<SqlTable, 'name' | 'info' | 'definition' | 'ipc'>;

export function inChunks(items: Items, bytesOf: (item: number) => number = () => 0): Items[] {
  const chunks: Items[] = [];
  for (let start = 0, end = 0; start < items.length; start = end) {
    const last = Math.min(items.length, start + CHUNK_ROWS);
    for (let bytes = 0; end < last && bytes < CHUNK_BYTES; end++) bytes += bytesOf(items[end]);
    chunks.push(items.subarray(start, end));
  }
  return chunks;
}
