import { type ContractEvent, OWN_SUFFIX } from '../model/contract';
import { orderedRows } from '../model/order';
import type { EventTable } from '../model/table';
import { fold } from '../reconstruct';
import { WITNESS } from '../reconstruct/folding';
import { lacksOutcome, withoutOutcome } from '../reconstruct/outcomes';
import { logNumberer } from '../reconstruct/server-logs';

/**
 * The table as contract events, in order. One call is one event, with its other records under `witnesses`. It takes
 * their outcome if it has none. Repeats and conflicting versions are kept, so reading the result gives the same
 * verdicts and faults.
 */
export function* contractEvents(table: EventTable): Generator<ContractEvent> {
  const { folding, table: merged } = fold(table);
  const numbered = logNumberer(table);
  const bare = (row: number): ContractEvent => {
    const event = table.event(row);
    delete event.witness_of;
    return numbered(row, event);
  };
  const whole = (row: number): ContractEvent => {
    if (!lacksOutcome(table, row)) return bare(row);
    const status = merged.text('status', folding.sameAs(row)) as ContractEvent['status'];
    return status !== 'incomplete' ? { ...withoutOutcome(bare(row)), status } : bare(row);
  };
  const isWitness = (row: number): boolean => folding.kind[folding.sameAs(row)] === WITNESS;
  for (const row of orderedRows(merged, (row) => !isWitness(row))) {
    const witnesses = folding.behind(row, WITNESS);
    yield witnesses.length > 0 ? { ...whole(row), witnesses: witnesses.map(bare) } : whole(row);
  }
}

/** A producer's own fields get back the names that they had. */
export function* jsonLines(events: Iterable<object>): Generator<string> {
  for (const event of events) {
    const line = JSON.stringify(event);
    if (!line.includes(`${OWN_SUFFIX}":`)) yield `${line}\n`;
    else {
      const own = (key: string): string =>
        key.endsWith(OWN_SUFFIX) ? key.slice(0, -OWN_SUFFIX.length) : key;
      const entries = Object.entries(event).map(([key, value]) => [
        Object.hasOwn(event, own(key)) ? key : own(key),
        value,
      ]);
      yield `${JSON.stringify(Object.fromEntries(entries))}\n`;
    }
  }
}
