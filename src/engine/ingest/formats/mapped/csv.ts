import Papa from 'papaparse';
import { InputError } from '../../../model/limits';
import { counted } from '../../../model/text';
import type { Ignored, TextReader, TextRecord } from '../../format';

const DELIMITERS = [',', ';', '\t', '|'];
const SEPARATOR_LINE = /^"?sep=(.)/i;
/** A header is looked for in this many lines, below any title. */
export const HEADER_WITHIN = 50;

export type HeaderTest = (names: readonly string[]) => boolean;

/** What is left of a column's name without its letter case and spacing: `Event ID` is `event_id`. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '');
}

/** How one file separates its cells. */
class Dialect {
  private readonly parser: Papa.Parser;
  private readonly padding: RegExp | undefined;

  /** `isPadded`: spaces follow the separators, as in a typed file, and are no part of the values. */
  constructor(
    readonly delimiter: string,
    readonly isPadded = false,
  ) {
    this.parser = new Papa.Parser({ delimiter, newline: '\n' });
    this.padding = isPadded ? new RegExp(`("[^"]*")|(^|[${delimiter}]) +`, 'g') : undefined;
  }

  /** Nothing if the quotes do not pair up. */
  cells(text: string): string[] | undefined {
    // The parser's setting up costs more than a plain row does.
    if (!this.padding && !text.includes('"')) return text.split(this.delimiter);
    const bare = this.padding ? text.replace(this.padding, '$1$2') : text;
    const { data, errors } = this.parser.parse(bare, 0, false) as Papa.ParseResult<string[]>;
    if (errors.length > 0 || data.length !== 1) return undefined;
    return this.padding ? data[0].map((cell) => cell.trim()) : data[0];
  }

  /** A quote opens only at the start of a cell, so one in `a 5" disk` does not swallow the rows below it. */
  endsInQuotes(line: string, startsInQuotes: boolean): boolean {
    let isOpen = startsInQuotes;
    for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
      if (!isOpen) {
        let before = at - 1;
        while (this.isPadded && line[before] === ' ') before--;
        isOpen = before < 0 || line[before] === this.delimiter;
      } else if (line[at + 1] === '"') at++;
      else isOpen = false;
    }
    return isOpen;
  }
}

export interface Header {
  readonly dialect: Dialect;
  /** Trimmed, and without the empty columns at the end. */
  readonly names: readonly string[];
}

const DIALECTS = DELIMITERS.map((delimiter) => new Dialect(delimiter));

/** Each way of reading a line as a header, the one with the most columns first. */
export function headerReadings(line: string): Header[] {
  return DIALECTS.filter(({ delimiter }, index) => index === 0 || line.includes(delimiter))
    .map((plain): Header => {
      const { delimiter } = plain;
      const gaps = line.split(delimiter).slice(1);
      const isPadded = gaps.length > 0 && gaps.every((gap) => gap === '' || gap.startsWith(' '));
      const dialect = isPadded ? new Dialect(delimiter, true) : plain;
      const names = (dialect.cells(line) ?? []).map((name) => name.trim());
      return { dialect, names: names.slice(0, names.findLastIndex(Boolean) + 1) };
    })
    .sort((a, b) => b.names.length - a.names.length);
}

const LONGEST_HEADER = 65536;

function asHeader(line: string, test: HeaderTest): Header | undefined {
  if (line.length > LONGEST_HEADER || line.startsWith('{')) return undefined;
  return headerReadings(line).find(({ names }) => test(names));
}

export function findHeader(
  lines: readonly string[],
  test: HeaderTest,
): (Header & { index: number }) | undefined {
  for (const [index, line] of lines.slice(0, HEADER_WITHIN).entries()) {
    const header = asHeader(line, test);
    if (header) return { ...header, index };
  }
  return undefined;
}

export function headerLine(lines: readonly string[], test: HeaderTest): string | undefined {
  const header = findHeader(lines, test);
  return header && lines[header.index];
}

/** Gives nameless and repeated columns names of their own, so that no cell hides another. */
export function distinctNames(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names.map((name, index) => {
    const own = name === '' || seen.has(columnKey(name)) ? `${name || 'column'} ${index + 1}` : name;
    seen.add(columnKey(own));
    return own;
  });
}

export type RowReader = (cells: readonly string[], at: TextRecord) => Ignored;

const isEmpty = (cell: string): boolean => cell.trim() === '';

/** Reads the rows below the first line that passes as the header. A later header starts a new table. */
export class CsvReader implements TextReader {
  private table: (Header & { readRow: RowReader; keys: Set<string> }) | undefined;
  private isInQuotes = false;
  /** The framer asks about a line before it hands over the record above it, so this is one line ahead. */
  private newestLine = '';
  private isRagged = false;
  private firstHeader: string | undefined;
  /** It has met a short row or another header, which bear on the rows below them. */
  private hasHistory = false;

  /** `header` is given if reading starts below it. */
  constructor(
    private readonly isHeader: HeaderTest,
    private readonly begin: (names: readonly string[]) => RowReader,
    header?: string,
  ) {
    if (header !== undefined) this.startTable(header);
  }

  isAtRest(): boolean {
    return !this.isInQuotes && !this.hasHistory;
  }

  continues(line: string): boolean {
    const wasInQuotes = this.isInQuotes;
    this.isInQuotes = this.table?.dialect.endsInQuotes(line, wasInQuotes) ?? false;
    this.newestLine = line;
    return wasInQuotes;
  }

  read(record: TextRecord): Ignored {
    const { table } = this;
    const { text } = record;
    if (!table)
      return this.startTable(text) ? 'header' : SEPARATOR_LINE.test(text) ? 'sep= line' : 'above the header';

    const cells = table.dialect.cells(text);
    if (!cells) {
      const lines = text.split('\n').length;
      const extent = lines > 1 ? `, so the row runs over ${counted(lines, 'line')}` : '';
      throw new InputError(`a quote is not closed, or one inside a quoted cell is not doubled${extent}`);
    }
    if (cells.every(isEmpty)) return 'empty row';
    if (table.keys.has(cells[0]) && this.startTable(text)) return 'header';
    const width = table.names.length;
    if (cells.length > width && !cells.slice(width).every(isEmpty)) {
      throw new InputError(
        `the row has ${cells.length} cells and the header ${width}; a cell that holds the separator needs quotes`,
      );
    }
    if (cells.length < width) {
      if (text.startsWith('#')) return 'comment';
      this.hasHistory = true;
      // Some writers leave out empty cells at the end. Where no other row does, the file was cut off here.
      if (text === this.newestLine && !this.isRagged) {
        throw new InputError(
          `the last row has ${counted(cells.length, 'cell')} and the header ${width}, so the file may be cut off; if the row is whole, end it in separators`,
        );
      }
      this.isRagged = true;
    }
    return table.readRow(cells, record);
  }

  private startTable(text: string): boolean {
    const header = asHeader(text, this.isHeader);
    if (!header) return false;
    this.firstHeader ??= text;
    this.hasHistory ||= text !== this.firstHeader;
    const names = distinctNames(header.names);
    this.table = { ...header, readRow: this.begin(names), keys: new Set(names) };
    this.isInQuotes = header.dialect.endsInQuotes(this.newestLine, false);
    return true;
  }
}
