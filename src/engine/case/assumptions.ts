import type { Assumptions } from '../checks/analysis';
import { ownRules } from '../checks/own';
import type { EventTable } from '../model/table';
import { NONE } from '../model/words';
import type { Casework } from './casework';
import { rowsOfMarks } from './locate';

/** The parts of casework that change an analysis. */
export type Premises = Pick<Casework, 'judgements' | 'offsets' | 'rules'>;

/** Throws an `InputError` if the rules are invalid. */
export function assumptionsOf({ judgements, offsets, rules }: Premises, table: EventTable): Assumptions {
  const marks = judgements.flatMap(({ child, parent }) => [child, parent]);
  const ids = rowsOfMarks(table, marks).map((row, index) =>
    row === NONE ? marks[index].eventId : table.eventId(row),
  );
  return {
    ...ownRules(rules),
    offsets,
    judgements: judgements.map(({ action }, index) => ({
      child: ids[index * 2],
      parent: ids[index * 2 + 1],
      action,
    })),
  };
}
