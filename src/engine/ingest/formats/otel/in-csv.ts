import { type JsonObject, tryParseJson } from '../../../model/json';
import type { JsonFormat, TextFormat, TextReader } from '../../format';
import { CsvReader, findHeader, type HeaderTest, type RowReader } from '../mapped/csv';

/** Langfuse writes a text or a time as JSON inside its cell, and ClickHouse has a mark for null. */
function cellValue(cell = ''): unknown {
  const value = cell.startsWith('"') ? (tryParseJson(cell) ?? cell) : cell;
  return value === '' || cell === '\\N' ? null : value;
}

/** The format that reads the records of another from the rows of a table. */
export function inCsv(format: JsonFormat, foundAt: string, isHeader: HeaderTest): TextFormat {
  const { id, title, carries, proves, cannotProve, grouped } = format;
  return {
    id: `${id}-csv`,
    title: `${title} in CSV`,
    foundAt,
    carries,
    proves,
    cannotProve,
    grouped,
    framing: 'text',
    detect: (lines) => (findHeader(lines, isHeader) ? 0.85 : 0),
    open(out, options): TextReader {
      const reader = format.open(out, options);
      const begin =
        (names: readonly string[]): RowReader =>
        (cells, { line, offset, length }) => {
          const value: JsonObject = Object.create(null);
          for (let index = 0; index < names.length; index++) value[names[index]] = cellValue(cells[index]);
          return reader.read({ line, offset, length, value, path: '', parents: [] });
        };
      return Object.assign(new CsvReader(isHeader, begin), { finish: () => reader.finish?.() });
    },
  };
}
