import {
  type AsyncBuffer,
  type ParquetParsers,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type RowGroup,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { isObject, tryParseJson } from '../model/json';
import { InputError, LIMITS } from '../model/limits';
import { JSON_COLUMNS, UNKNOWN_FIELDS } from '../model/parquet-layout';
import { formatTime } from '../model/time';
import type { Bytes } from './bytes';

const ROWS_PER_BLOCK = 4096;
const encoder = new TextEncoder();
const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Binary columns hold text as often as ids. What is not text is shown in hexadecimal, never garbled. */
function textOrHex(bytes: Uint8Array): string {
  try {
    return strict.decode(bytes);
  } catch {
    return bytes.toHex();
  }
}

/** A time that no calendar holds, such as `infinity`, stays a number and is rejected with its row. */
function timeText(nanos: bigint): string {
  const ns = ((nanos % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const ms = Number((nanos - ns) / 1_000_000n);
  return Math.abs(ms) <= 8.64e15 ? formatTime({ ms, ns: Number(ns) }) : String(nanos);
}

/** The library's own parsers make dates, which lose everything below a millisecond. */
const parsers: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (millis) => timeText(millis * 1_000_000n),
  timestampFromMicroseconds: (micros) => timeText(micros * 1000n),
  timestampFromNanoseconds: timeText,
  stringFromBytes: (bytes) => bytes && textOrHex(bytes),
  jsonFromBytes: (bytes) => bytes && (tryParseJson(textOrHex(bytes)) ?? textOrHex(bytes)),
};

function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (value instanceof Uint8Array) return value.toHex();
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}

/** Writes rows as JSON objects. A null cell is a field that the event does not have. */
function lineWriter(names: readonly string[]): (row: readonly unknown[]) => string {
  const columns = names.map((name) => ({
    name,
    key: `,${JSON.stringify(name)}:`,
    isJson: JSON_COLUMNS.has(name),
  }));
  const has = (row: readonly unknown[], name: string): boolean =>
    name !== UNKNOWN_FIELDS && (row[names.indexOf(name)] ?? null) !== null;
  return (row) => {
    let members = '';
    columns.forEach(({ name, key, isJson }, index) => {
      const cell = row[index];
      if (cell === null || cell === undefined) return;
      const value = typeof cell !== 'string' ? plain(cell) : isJson ? (tryParseJson(cell) ?? cell) : cell;
      if (name !== UNKNOWN_FIELDS || !isObject(value)) members += key + JSON.stringify(value);
      else {
        for (const [own, inner] of Object.entries(value))
          if (!has(row, own)) members += `,${JSON.stringify(own)}:${JSON.stringify(inner)}`;
      }
    });
    return `{${members.slice(1)}}`;
  };
}

/** Plain columns that hold no value in a row group, which need not be decoded. */
function emptyColumns({ columns, num_rows: rows }: RowGroup): Set<string> {
  return new Set(
    columns.flatMap(({ meta_data: chunk }) =>
      chunk?.path_in_schema.length === 1 && chunk.statistics?.null_count === rows ? chunk.path_in_schema : [],
    ),
  );
}

/** A Parquet file as JSON Lines, a row group at a time. A row's number is its line. */
export async function* parquetLines(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const file: AsyncBuffer = {
    byteLength: bytes.size,
    // A damaged footer can name any range, and Node aborts on a blob's range that is no number. A read that is only
    // prefetched must not reject either, so such a range is empty, and fails when it is decoded.
    slice: async (start, end = bytes.size) =>
      start >= 0 && start <= end ? (await bytes.read(start, end)).slice().buffer : new ArrayBuffer(0),
  };
  const metadata = await parquetMetadataAsync(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    if (group.num_rows > LIMITS.parquetGroupRows) {
      const limit = LIMITS.parquetGroupRows.toLocaleString('en');
      throw new InputError(
        `a row group has more than the limit of ${limit} rows; write it with smaller groups`,
      );
    }
    const empty = emptyColumns(group);
    const used = names.filter((name) => !empty.has(name));
    const rowEnd = rowStart + Number(group.num_rows);
    const columns = used.length > 0 ? used : names;
    let rows: unknown[][] = [];
    await parquetRead({
      file,
      metadata,
      columns,
      rowStart,
      rowEnd,
      compressors,
      parsers,
      onComplete: (all) => {
        rows = all;
      },
    });
    const jsonLine = lineWriter(columns);
    for (let at = 0; at < rows.length; at += ROWS_PER_BLOCK) {
      const lines = rows.slice(at, at + ROWS_PER_BLOCK).map(jsonLine);
      yield encoder.encode(`${lines.join('\n')}\n`);
    }
    rowStart = rowEnd;
  }
}
