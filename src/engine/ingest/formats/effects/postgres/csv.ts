import Papa from 'papaparse';
import { byName } from '../request';

const parserFor = byName((delimiter) => new Papa.Parser({ delimiter, newline: '\n' }));

/** The cells of one CSV record. Papa's own `parse` sets up a stream for each call, which costs more than the work. */
export function cellsOf(record: string, delimiter = ','): string[] {
  return parserFor(delimiter).parse(record, 0, false).data[0] ?? [];
}
