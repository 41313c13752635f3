import { isObject, type JsonObject } from '../../../model/json';
import { quote } from '../../../model/text';
import { STAGES } from '../../../model/words';
import {
  type Format,
  type FormatInfo,
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  share,
  type TextFormat,
  type TextReader,
} from '../../format';
import { withoutCollector } from '../effects/collectors';
import { CsvReader, columnKey, findHeader, type HeaderTest, headerLine, type RowReader } from './csv';
import { type Reading, RecordMapper } from './events';
import { MAPPED_PREFIX } from './ids';
import { lineParser } from './lines';
import { type Getter, OUTER, opened, pathGetter, pathsOf, whereTest } from './paths';
import type { Mapping } from './schema';
import { cellText } from './values';

/** Surer than any reader that goes by the look of a file, and less sure than the contract's. */
const ANALYST_IS_SURE = 0.95;

/** A mapped line continues no other, so spaces after a time are its own padding. */
const OWN_TIME = /^\s*\d{4}-\d\d-\d\d/;

type Reader<F extends Format> = Omit<F, keyof FormatInfo>;

/** Whether a record shows that its file is one that the mapping is for. */
function fitTest({ requires, where }: Mapping): Getter<boolean> {
  return whereTest([...requires.map((path) => ({ path, exists: true })), ...(where ?? [])]);
}

function confidence<T>({ isShipped }: Reading, items: readonly T[], fits: (item: T) => boolean): number {
  // A shipped mapping yields to a reader that was written for the file and is as sure of it.
  if (isShipped) return share(items, fits) * 0.9;
  return items.some(fits) ? ANALYST_IS_SURE : 0;
}

function nestedIn(value: unknown, steps: readonly Getter[]): JsonObject[] {
  const inner = opened(value);
  if (Array.isArray(inner)) return inner.flatMap((item) => nestedIn(item, steps));
  if (!isObject(inner)) return [];
  return steps.length === 0 ? [inner] : nestedIn(steps[0](inner), steps.slice(1));
}

function jsonReader(reading: Reading): Reader<JsonFormat> {
  const { mapping } = reading;
  const fits = fitTest(mapping);
  // Streamed records come before the members that follow their list, so a mapping that needs those reads it whole.
  const isWhole = pathsOf(mapping).some((path) => path.startsWith(OUTER));
  const steps = mapping.records?.split('.').map(pathGetter) ?? [];
  const recordsOf = ({ value, path }: JsonRecord): JsonObject[] =>
    isWhole ? nestedIn(value, steps) : path === (mapping.records ?? '') ? [value] : [];
  return {
    framing: 'json',
    stateless: true,
    containers: mapping.records && !isWhole ? [mapping.records] : undefined,
    detect: (records) =>
      confidence(reading, records, (found) => recordsOf(found).some((record) => fits(record, found.value))),
    open(out, { zone }): JsonReader {
      const mapper = new RecordMapper(reading, out, zone);
      return {
        read: (record) => mapper.read(record, recordsOf(record), record.value),
        finish: () => mapper.finish(),
      };
    },
  };
}

/** `a.b.c` may be a column, or lead into the JSON in column `a` or `a.b`. */
function columnsOf(path: string): string[] {
  return path.split('.').map((_, index, segments) => segments.slice(0, index + 1).join('.'));
}

export function rowRecord(
  cells: readonly string[],
  columns: readonly { name: string; index: number }[],
): JsonObject {
  const record: JsonObject = {};
  for (const { name, index } of columns) record[name] = cellText(cells[index]);
  return record;
}

function csvReader(reading: Reading): Reader<TextFormat> {
  const { mapping, isShipped } = reading;
  const required = mapping.requires.map((path) => columnsOf(path).map(columnKey));
  const wanted = [...new Set(pathsOf(mapping).flatMap(columnsOf))];
  const isHeader: HeaderTest = (names) => {
    const keys = new Set(names.map(columnKey));
    return required.every((choices) => choices.some((key) => keys.has(key)));
  };
  return {
    framing: 'text',
    detect: (lines) => (findHeader(lines, isHeader) ? (isShipped ? 0.8 : ANALYST_IS_SURE) : 0),
    headerIn: (lines) => headerLine(lines, isHeader),
    open(out, { zone }, header): TextReader {
      const mapper = new RecordMapper(reading, out, zone);
      const begin = (names: readonly string[]): RowReader => {
        const keys = names.map(columnKey);
        const columns = wanted
          .map((name) => ({ name, index: keys.indexOf(columnKey(name)) }))
          .filter(({ index }) => index >= 0);
        const has = (path: string): boolean => columnsOf(path).some((name) => keys.includes(columnKey(name)));
        const lacking = isShipped ? [] : pathsOf(mapping).filter((path) => !has(path));
        if (lacking.length > 0)
          out.notice({
            sentence: `The mapping reads columns that the header lacks: ${lacking.map(quote).join(', ')}.`,
          });
        return (cells, at) => mapper.read(at, [rowRecord(cells, columns)]);
      };
      return Object.assign(new CsvReader(isHeader, begin, header), { finish: () => mapper.finish() });
    },
  };
}

function textReader(reading: Reading): Reader<TextFormat> {
  const { mapping, isShipped } = reading;
  const parseLine = lineParser(mapping.line ?? '', pathsOf(mapping).flatMap(columnsOf));
  // An analyst's template describes the whole line, with any prefix.
  const parse = isShipped
    ? (line: string): JsonObject | undefined => parseLine(withoutCollector(line, OWN_TIME))
    : parseLine;
  const fits = fitTest(mapping);
  return {
    framing: 'text',
    stateless: true,
    // A JSON record may quote such a line, as a transcript does when an agent reads the log.
    detect: (lines) =>
      confidence(reading, lines, (line) => !/^\s*[{"]/.test(line) && fits(parse(line) ?? {})),
    open(out, { zone }): TextReader {
      const mapper = new RecordMapper(reading, out, zone);
      return {
        read(line): Ignored {
          const record = parse(line.text);
          return record ? mapper.read(line, [record]) : 'another kind of line';
        },
        finish: () => mapper.finish(),
      };
    },
  };
}

const READERS = { json: jsonReader, csv: csvReader, text: textReader };

export function mappingFormat(mapping: Mapping, isShipped = false): Format {
  const { name, about = {}, input, events } = mapping;
  const id = isShipped ? name : MAPPED_PREFIX + name;
  return {
    id,
    title: about.title ?? `Mapped log “${name}”`,
    foundAt: about.found_at ?? "Read through the analyst's field mapping.",
    carries: STAGES.filter((stage) => events.some((event) => event.stage === stage)),
    proves: about.proves ?? 'What its mapped fields record.',
    cannotProve: about.cannot_prove ?? 'That the mapping reads each field as its producer meant it.',
    ...READERS[input]({ id, mapping, isShipped }),
  };
}
