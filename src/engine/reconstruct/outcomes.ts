import type { ContractEvent } from '../model/contract';
import type { EventTable } from '../model/table';
import { WORD } from '../model/words';

/** Whether an imported record of a call leaves open how it ended. */
export function lacksOutcome(table: EventTable, row: number): boolean {
  if (!table.column('source_format')[row] || table.column('status')[row] !== WORD.incomplete) return false;
  return table.column('unanswered')[row] !== 0 || table.list('withheld', row).includes('status');
}

/** An event less all that it says of its outcome. */
export function withoutOutcome({ status, unanswered, withheld, ...rest }: ContractEvent): ContractEvent {
  const others = withheld?.filter((field) => field !== 'status');
  return (others?.length ? { ...rest, withheld: others } : rest) as ContractEvent;
}
