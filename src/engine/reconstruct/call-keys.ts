import { isUniqueCallId } from '../model/call-ids';
import type { EventTable } from '../model/table';

export type CallKey = number | string | undefined;

/** Names a call by its id and, if the id is short, its session. A call whose id none of `among` has gets no name. */
export function callKeys(table: EventTable, among: Iterable<number>): (row: number) => CallKey {
  const [id, session] = [table.column('call_id'), table.column('session_id')];
  const isWanted = new Uint8Array(table.strings.size);
  for (const row of among) if (id[row]) isWanted[id[row]] = 1;
  return (row) => {
    if (!isWanted[id[row]]) return undefined;
    return isUniqueCallId(table.text('call_id', row)) ? id[row] : `${id[row]} ${session[row]}`;
  };
}
