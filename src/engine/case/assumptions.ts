import type { Assumptions } from '../checks/analysis';
import type { EventTable } from '../model/table';
import { NONE } from '../model/words';
import type { Casework } from './casework';
import { rowsOfMarks } from './locate';

/** The parts of casework that change an analysis. */
export type Premises = Pick<Casework, 'judgements' | 'offsets' | 'rules'>;

export function assumptionsOf({ judgements, offsets }: Premises, table: EventTable): Assumptions {
  const marks = judgements.flatMap(({ child, parent }) => [child, parent]);
  const ids = rowsOfMarks(table, marks).map((row, index) =>
    row === NONE ? marks[index].eventId : table.eventId(row),
  );
  return {
    offsets,
    judgements: judgements.map(({ action }, index) => ({
      child: ids[index * 2],
      parent: ids[index * 2 + 1],
      action,
    })),
  };
}
