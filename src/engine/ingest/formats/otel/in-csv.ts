import { type JsonObject, tryParseJson } from '../../../model/json';
import type { JsonFormat, TextFormat, TextReader } from '../../format';
import { CsvReader, columnKey, findHeader, type HeaderTest, type RowReader } from '../mapped/csv';
import { refuseMangled } from '../mapped/values';

/** Langfuse writes a text or a time as JSON inside its cell, and databases have marks for null. */
function cellValue(cell = ''): unknown {
  const value = cell.startsWith('"') ? (tryParseJson(cell) ?? cell) : cell;
  return value === '' || cell === '\\N' || cell === 'NULL' ? null : value;
}

/** Gives a header's names the spelling of the known columns, the nearest first: `SPAN KIND` is `span_kind`. */
function speller(columns: readonly string[]): (name: string) => string {
  const forms = [
    (name: string): string => name,
    (name: string): string => name.toLowerCase().replaceAll(' ', '_'),
    columnKey,
  ];
  const known = forms.map((form) => new Map(columns.toReversed().map((column) => [form(column), column])));
  return (name) =>
    forms.map((form, index) => known[index].get(form(name))).find(Boolean) ??
    // Any other column holds an attribute, whose name begins in lower case.
    (/^[A-Z]/.test(name) ? forms[1](name) : name);
}

/** The format that reads the records of another from the rows of a table. */
export function inCsv(
  format: JsonFormat,
  foundAt: string,
  columns: readonly string[],
  hasColumns: HeaderTest,
): TextFormat {
  const spelled = speller(columns);
  const isHeader: HeaderTest = (names) => hasColumns(names.map(spelled));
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
      const begin = (header: readonly string[]): RowReader => {
        const names = header.map(spelled);
        const ids = names.flatMap((name, index) =>
          /id$/i.test(name) && columns.includes(name) ? [index] : [],
        );
        return (cells, { line, offset, length }) => {
          for (const index of ids) refuseMangled(cells[index] ?? '');
          const value: JsonObject = Object.create(null);
          for (let index = 0; index < names.length; index++) value[names[index]] ??= cellValue(cells[index]);
          return reader.read({ line, offset, length, value, path: '', parents: [] });
        };
      };
      return Object.assign(new CsvReader(isHeader, begin), { finish: () => reader.finish?.() });
    },
  };
}
