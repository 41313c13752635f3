import type { EventTable } from '../model/table';
import { WORD } from '../model/words';
import { type CallKey, callKeys } from './call-keys';
import { type Folding, WITNESS } from './folding';
import type { Cast } from './scene';

/**
 * A span or a proxy's log often has the gate inside it, so its error may be only the refusal that another log records.
 * Returns the table in which it is not known whether such a call ran. A tool receipt or a write settles it.
 */
export function doubtRefusedCalls(
  table: EventTable,
  folding: Folding,
  { decisions, tools }: Cast,
): EventTable {
  if (!table.has('call_id') || !table.has('outcome')) return table;
  const [outcome, format, status] = (['outcome', 'source_format', 'status'] as const).map((name) =>
    table.column(name),
  );
  const keyOf = callKeys(table, decisions);
  const denials = new Map<CallKey, number>();
  for (const row of decisions) if (outcome[row] === WORD.deny) denials.set(keyOf(row), row);
  denials.delete(undefined);
  if (denials.size === 0) return table;

  let unanswered: Int32Array | undefined;
  for (const tool of tools) {
    const denial = status[tool] === WORD.failed ? denials.get(keyOf(tool)) : undefined;
    if (denial === undefined) continue;
    const isOnlooker = (row: number): boolean => format[row] !== 0 && format[row] !== format[denial];
    if (![tool, ...folding.behind(tool, WITNESS)].every(isOnlooker)) continue;
    unanswered ??= table.column('unanswered').slice();
    unanswered[tool] = WORD.true;
  }
  return unanswered ? table.with({ columns: { ...table.rows.columns, unanswered } }) : table;
}
