import type { ContractEvent } from '../model/contract';
import { asObject } from '../model/json';
import type { EventTable } from '../model/table';
import { traitsReader } from './format-traits';

/** The detail by which `convert` keeps apart, in one file, the logs of servers that do not name themselves. */
export const LOG_NUMBER = 'log_number';

/** Names the file that a record was first read from, even if `convert` has since joined it to others. */
export function logOf(table: EventTable, row: number): string {
  const isNumbered = table.text('extra', row)?.includes(LOG_NUMBER);
  return `${table.sourceIndex(row)} ${isNumbered ? asObject(table.event(row).details)[LOG_NUMBER] : ''}`;
}

/** Gives an event the number of its log, if its format names no server and the case has several logs of that format. */
export function logNumberer(table: EventTable): (row: number, event: ContractEvent) => ContractEvent {
  const traitsAt = traitsReader(table);
  const format = table.column('source_format');
  const logs = new Map<number, Map<string, number>>();
  for (let row = 0; table.sources.length > 1 && row < table.size; row++) {
    if (!format[row] || !traitsAt(row).isOfOneServer) continue;
    const numbers = logs.get(format[row]) ?? new Map<string, number>();
    const log = logOf(table, row);
    if (!numbers.has(log)) logs.set(format[row], numbers.set(log, numbers.size + 1));
  }
  return (row, event) => {
    const numbers = logs.get(format[row]);
    if (!numbers || numbers.size < 2) return event;
    const details = { ...asObject(event.details), [LOG_NUMBER]: numbers.get(logOf(table, row)) };
    return Object.assign(event, { details });
  };
}
