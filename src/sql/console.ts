import { formatTime, parseTime } from '../engine/model/time';
import { BYTE_ORDER_MARK, csvLines } from '../engine/report/csv';
import { type Database, rowsOf } from './database';
import { literal } from './literal';

const SHOWN_ROWS = 10_000;
const SHOWN_CELLS = 200_000;
const SHOWN_CHARS = 1000;

export interface ResultColumn {
  readonly name: string;
  readonly type: string;
  readonly isNumber: boolean;
}

export type Cell = string | null;

export interface QueryResult {
  readonly columns: readonly ResultColumn[];
  readonly rows: readonly (readonly Cell[])[];
  /** There are more rows. An export has them all. */
  readonly isCut: boolean;
}

const NUMBER = /^(?:U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/;
const TIME = /^TIMESTAMP(?:_\w+| WITH TIME ZONE)?$/;

/** The `query` function takes one SELECT and refuses all else, which is what makes the console read-only. */
const asSelect = (sql: string): string => `query(${literal(sql)})`;

/** DuckDB's message, without the lines that quote our own wrapping of the query. */
function explain(error: unknown): Error {
  const [message] = (error as Error).message.split(/\n+LINE \d+:/);
  return new Error(
    message.includes('Expected a single SELECT statement')
      ? 'The console is read-only and runs one query at a time: SELECT, FROM, WITH, DESCRIBE, SUMMARIZE or SHOW.'
      : message,
  );
}

async function* batches(database: Database, sql: string, signal: AbortSignal): AsyncGenerator<Cell[][]> {
  try {
    for await (const batch of database.stream(sql, signal)) yield rowsOf(batch) as Cell[][];
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error);
  }
}

async function describe(database: Database, sql: string, signal: AbortSignal): Promise<ResultColumn[]> {
  const columns: ResultColumn[] = [];
  for await (const rows of batches(database, `DESCRIBE FROM ${asSelect(sql)}`, signal)) {
    for (const [name, type] of rows as string[][]) columns.push({ name, type, isNumber: NUMBER.test(type) });
  }
  return columns;
}

/**
 * DuckDB spells each value by its type, so decimals, 128-bit sums, intervals and lists come out exact. Times are
 * then put in RFC 3339, as everywhere else.
 */
async function* textRows(
  database: Database,
  sql: string,
  columns: readonly ResultColumn[],
  signal: AbortSignal,
  limit?: number,
): AsyncGenerator<Cell[][]> {
  const cells = columns.map((_, index) => {
    const text = `#${index + 1}::VARCHAR`;
    return limit ? `left(${text}, ${SHOWN_CHARS}) || if(length(${text}) > ${SHOWN_CHARS}, '…', '')` : text;
  });
  const times = columns.flatMap(({ type }, index) => (TIME.test(type) ? index : []));
  const select = `SELECT ${cells.join(', ')} FROM (FROM ${asSelect(sql)}${limit ? ` LIMIT ${limit}` : ''})`;
  for await (const rows of batches(database, select, signal)) {
    for (const row of rows) {
      for (const index of times) {
        const time = parseTime(`${row[index]?.replace(/\+00$/, '')}Z`);
        if (time) row[index] = formatTime(time);
      }
    }
    yield rows;
  }
}

/** The first rows of the analyst's query. */
export async function runQuery(database: Database, sql: string, signal: AbortSignal): Promise<QueryResult> {
  const columns = await describe(database, sql, signal);
  const most = Math.min(SHOWN_ROWS, Math.max(1, Math.floor(SHOWN_CELLS / columns.length / 100)) * 100);
  const rows: Cell[][] = [];
  for await (const batch of textRows(database, sql, columns, signal, most + 1)) rows.push(...batch);
  return { columns, rows: rows.slice(0, most), isCut: rows.length > most };
}

/** Every row of it, uncut. */
export async function exportQuery(database: Database, sql: string, signal: AbortSignal): Promise<Blob> {
  const columns = await describe(database, sql, signal);
  const parts = [new Blob([BYTE_ORDER_MARK, csvLines([columns.map(({ name }) => name)])])];
  for await (const rows of textRows(database, sql, columns, signal)) parts.push(new Blob([csvLines(rows)]));
  return new Blob(parts, { type: 'text/csv' });
}
