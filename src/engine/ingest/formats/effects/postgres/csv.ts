import Papa from 'papaparse';

/** The cells of one CSV record. Papa's own `parse` sets up a stream for each call, which costs more than the work. */
export function cellsOf(record: string, delimiter = ','): string[] {
  return new Papa.Parser({ delimiter, newline: '\n' }).parse(record, 0, false).data[0] ?? [];
}
