import { ensure } from '../model/arrays';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';

/** A record without the model's call id, and a record of the same call from the host's log. */
export type Match = [loose: number, host: number];

/** Records that ask for the same thing, each side in order. */
export interface Rivals {
  readonly loose: number[];
  readonly hosts: number[];
}

export const zip = ({ loose, hosts }: Rivals): Match[] =>
  loose.length === hosts.length ? loose.map((row, index) => [row, hosts[index]]) : [];

export function rivalsBy(
  table: EventTable,
  { loose, hosts }: Rivals,
  keyOf: (row: number) => string,
): Rivals[] {
  const found = new Map<string, Rivals>();
  for (const row of loose) ensure(found, keyOf(row), () => ({ loose: [], hosts: [] })).loose.push(row);
  if (found.size > 0) for (const row of hosts) found.get(keyOf(row))?.hosts.push(row);
  const order = rowOrder(table);
  return [...found.values()]
    .filter(({ hosts }) => hosts.length > 0)
    .map(({ loose, hosts }) => ({ loose: loose.sort(order), hosts: hosts.sort(order) }));
}
