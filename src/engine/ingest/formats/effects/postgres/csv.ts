/**
 * The cells of one CSV record, still in their quotes. Few of a record's cells are wanted, and a general parser, which
 * sets itself up and unquotes them all, takes longer over them than the rest of the import.
 */
export function rawCells(record: string, delimiter = ','): string[] {
  const cells: string[] = [];
  for (let start = 0, end = 0; end >= 0; start = end + 1) {
    let from = start;
    while (record[from] === '"') from = record.indexOf('"', from + 1) + 1 || record.length;
    end = record.indexOf(delimiter, from);
    cells.push(record.slice(start, end < 0 ? record.length : end));
  }
  return cells;
}

export function unquoted(cell = ''): string {
  if (cell.length < 2 || cell[0] !== '"' || cell[cell.length - 1] !== '"') return cell;
  const text = cell.slice(1, -1);
  return text.includes('"') ? text.replaceAll('""', '"') : text;
}
