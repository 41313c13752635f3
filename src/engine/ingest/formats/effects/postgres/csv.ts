import { byName } from '../request';

const CELL = '("[^"]*(?:""[^"]*)*"|[^,]*)';

/**
 * Finds the first cells of a CSV record: group 1 is the first, and a group is undefined if the record ends before it.
 * A general parser takes five times as long over these records, of which few cells are wanted.
 */
export function cellsPattern(count: number): (delimiter: string) => RegExp {
  const source = `^${CELL}${`(?:,${CELL}`.repeat(count - 1)}${')?'.repeat(count - 1)}`;
  return byName((delimiter) => new RegExp(source.replaceAll(',', delimiter)));
}

export function unquoted(cell = ''): string {
  return cell.length > 1 && cell[0] === '"' && cell.endsWith('"')
    ? cell.slice(1, -1).replaceAll('""', '"')
    : cell;
}
