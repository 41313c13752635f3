import { isObject, type JsonObject, spelled, tryParseJson } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { type Bytes, NOT_UTF8 } from '../../bytes';
import { TextFramer } from '../../framing/text';
import { Head } from '../../head';
import { CsvReader, distinctNames, HEADER_WITHIN, headerReadings, type RowReader } from './csv';
import { dateParts } from './dates';
import { rowRecord } from './format';
import { lineParser, PAIRS } from './lines';
import { opened } from './paths';
import type { Mapping } from './schema';

const HEAD_BYTES = 256 * 1024;
const LONG_HEAD_BYTES = 8 * 1024 * 1024;
export const SAMPLE_RECORDS = 200;
const MOST_COLUMNS = 200;
const DEEPEST = 5;

/** How a file holds its records. */
export type Layout = Pick<Mapping, 'input' | 'records' | 'line'>;

/** The first records of a file as a table. Its columns are the paths that a mapping can name. */
export interface Sample {
  readonly layout: Layout;
  readonly columns: readonly string[];
  readonly rows: readonly { line: number; cells: ReadonlyMap<string, string> }[];
}

/** The distinct values of a column. */
export function valuesOf({ rows }: Sample, column: string): string[] {
  return [...new Set(rows.flatMap(({ cells }) => cells.get(column)?.trim() || []))];
}

export async function readHead(file: Bytes): Promise<Head> {
  const head = await Head.read(file, HEAD_BYTES);
  const hasLongLines = !head.isWhole && head.lines.length > 0 && head.lines.length < 5;
  const hasNothing = !head.isWhole && head.lines.length === 0 && listPaths(head).length === 0;
  return hasLongLines || (hasNothing && head.records().length === 0)
    ? Head.read(file, LONG_HEAD_BYTES)
    : head;
}

function flatten(record: JsonObject, into: Map<string, string>, prefix = '', depth = 1): Map<string, string> {
  for (const [key, value] of Object.entries(record)) {
    if (value === undefined || value === null || value === '' || key === '') continue;
    into.set(prefix + key, spelled(value));
    const inner = opened(value);
    if (isObject(inner) && depth < DEEPEST) flatten(inner, into, `${prefix}${key}.`, depth + 1);
  }
  return into;
}

/** The paths of the lists of objects in the head, which may end in the middle of one. */
function listPaths({ bytes }: Head): string[] {
  const text = new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
  const paths = new Set<string>();
  const keys: string[] = [];
  let key = '';
  let before = '';
  for (const [token, name] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$))|[[\]{}]/g)) {
    if (name) key = String(tryParseJson(name));
    else if (token === '}' || token === ']') keys.pop();
    else {
      if (token === '{' && before === '[' && keys.length <= DEEPEST)
        paths.add(keys.filter(Boolean).join('.'));
      keys.push(before.startsWith('"') ? key : '');
    }
    before = token;
  }
  return [...paths].filter(Boolean).slice(0, 8);
}

const isLabel = (name: string): boolean => /\p{L}/u.test(name) && !dateParts(name);

/** The header is the first line that names most of the columns that the lines usually have. */
function guessHeader(lines: readonly string[]): readonly string[] | undefined {
  const readings = lines.slice(0, HEADER_WITHIN).map((line) => headerReadings(line)[0].names);
  const filled = readings.map((names) => names.filter(Boolean).length);
  const usual = filled.filter((count) => count > 1).sort((a, b) => a - b);
  const least = Math.max(2, usual[usual.length >> 1] ?? 0);
  return readings.find(
    (names, index) => filled[index] >= least && names.filter(isLabel).length > 0.8 * filled[index],
  );
}

function csvRecords(head: Head, add: (line: number, record: JsonObject) => void): readonly string[] {
  const header = guessHeader(head.lines) ?? [];
  const begin = (names: readonly string[]): RowReader => {
    const columns = names.map((name, index) => ({ name, index }));
    return (cells, { line }) => void add(line, rowRecord(cells, columns));
  };
  const reader = new CsvReader((names) => names.join() === header.join(), begin);
  new TextFramer({
    continues: (line) => reader.continues(line),
    reject: () => {},
    record(record): void {
      try {
        reader.read(record);
      } catch {
        // The preview lists the rows that cannot be read.
      }
    },
  }).push(head.bytes, 0, head.isWhole);
  return distinctNames(header);
}

export function sampleOf(head: Head, layout: Layout): Sample {
  const rows: Sample['rows'][number][] = [];
  const add = (line: number, record: JsonObject | undefined): void => {
    if (record && rows.length < SAMPLE_RECORDS) rows.push({ line, cells: flatten(record, new Map()) });
  };
  const header = layout.input === 'csv' ? csvRecords(head, add) : [];
  if (layout.input === 'json') {
    const { records = '' } = layout;
    for (const { line, value, path } of head.records(records ? [records] : []))
      if (path === records) add(line, value);
  } else if (layout.input === 'text') {
    const parse = lineParser(layout.line ?? '');
    const sink = {
      record: ({ line, text }: { line: number; text: string }) => add(line, parse(text)),
      reject: () => {},
    };
    new TextFramer(sink).push(head.bytes, 0, head.isWhole);
  }
  const columns = new Set([...header, ...rows.flatMap(({ cells }) => [...cells.keys()])]);
  return { layout, rows, columns: [...columns].slice(0, MOST_COLUMNS) };
}

/** The ways in which a file may hold its records, the plainest first. */
export function guessLayouts(head: Head): Layout[] {
  const { lines, bytes } = head;
  if (bytes.includes(0) || (lines.length === 0 && head.problems.includes(NOT_UTF8)))
    throw new InputError(NOT_UTF8);
  const isMostly = (test: RegExp): boolean =>
    lines.filter((line) => test.test(line)).length * 2 > lines.length;
  if (/^\s*(?:\{|\[\s*\{)/.test(new TextDecoder().decode(bytes.subarray(0, 1024))) || isMostly(/^\{/)) {
    return [{ input: 'json' }, ...listPaths(head).map((records): Layout => ({ input: 'json', records }))];
  }
  if (isMostly(/ [\w.]+=\S* [\w.]+=/)) {
    return [{ input: 'text', line: isMostly(/^[\w.]+=/) ? `{${PAIRS}}` : `{time} {${PAIRS}}` }];
  }
  return guessHeader(lines) ? [{ input: 'csv' }] : [{ input: 'text', line: '{message}' }];
}
