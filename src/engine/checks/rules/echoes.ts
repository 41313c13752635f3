import type { EventTable } from '../../model/table';

export type EffectFilter = (rows: readonly number[], effects: readonly number[]) => readonly number[];

/**
 * A proxy's log line with the request id of a native receipt is that request again, in words that compare with
 * nothing. Gives `rows` without such echoes of the chain's `effects`. An id that one log repeats names no one request.
 */
export function withoutEchoes(table: EventTable): EffectFilter {
  if (!table.has('request_id') || !table.has('source_format')) return (rows) => rows;
  const [request, format] = [table.column('request_id'), table.column('source_format')];
  return (rows, effects) => {
    if (effects.length < 2 || effects.every((row) => format[row] || !request[row])) return rows;
    const counts = new Map<string, number>();
    const keyOf = (row: number): string => `${request[row]} ${format[row]}`;
    for (const row of effects) counts.set(keyOf(row), (counts.get(keyOf(row)) ?? 0) + 1);
    const isEcho = (row: number): boolean =>
      format[row] !== 0 &&
      request[row] !== 0 &&
      counts.has(`${request[row]} 0`) &&
      counts.get(keyOf(row)) === 1;
    return rows.filter((row) => !isEcho(row));
  };
}
