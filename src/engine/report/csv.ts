import Papa from 'papaparse';

export type CsvCell = string | number | boolean | null | undefined;

/** What a spreadsheet would run, in its full-width spellings too. A plain negative number is harmless. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Starts a file, so that Excel reads it as UTF-8. */
export const BYTE_ORDER_MARK = '\uFEFF';

/**
 * Rows as RFC 4180 lines, each with its line end. A cell that a spreadsheet would take for a formula gets a leading
 * apostrophe. Text with a semicolon or a tab is quoted too, since some spreadsheets split on those.
 */
export function csvLines(rows: readonly (readonly CsvCell[])[]): string {
  if (rows.length === 0) return '';
  const quotes = (cell: unknown): boolean => typeof cell === 'string' && /^$|[;\t]/.test(cell);
  return `${Papa.unparse(rows as CsvCell[][], { escapeFormulae: FORMULA, quotes })}\r\n`;
}

/** A whole file. */
export function csvFile(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  return BYTE_ORDER_MARK + csvLines([header]) + csvLines(rows);
}
