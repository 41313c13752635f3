import type { ContractEvent } from '../model/contract';
import { orderedRows } from '../model/order';
import type { EventTable } from '../model/table';
import { fold } from '../reconstruct';
import { WITNESS } from '../reconstruct/folding';

/**
 * The table as contract events, in order. One call is one event, with its other records under `witnesses`. Repeats
 * and conflicting versions are kept, so reading the result gives the same verdicts and faults.
 */
export function* contractEvents(table: EventTable): Generator<ContractEvent> {
  const { folding, table: merged } = fold(table);
  const bare = (row: number): ContractEvent => {
    const { witness_of: _witnessOf, ...event } = table.event(row);
    return event;
  };
  const isWitness = (row: number): boolean => folding.kind[folding.sameAs(row)] === WITNESS;
  for (const row of orderedRows(merged, (row) => !isWitness(row))) {
    const witnesses = folding.behind(row, WITNESS);
    yield witnesses.length > 0 ? { ...bare(row), witnesses: witnesses.map(bare) } : bare(row);
  }
}

export function* jsonLines(events: Iterable<object>): Generator<string> {
  for (const event of events) yield `${JSON.stringify(event)}\n`;
}
