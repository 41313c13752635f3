import type { Analysis } from '../../engine/checks/analysis';
import { FIELD_NAMES, FIELDS, type Field } from '../../engine/model/contract';
import { NONE } from '../../engine/model/words';
import { PRIMARY, REPEAT, VERSION, WITNESS } from '../../engine/reconstruct/folding';
import { internedData } from '../arrow';
import {
  coded,
  files,
  gather,
  type Items,
  integers,
  interned,
  plain,
  type SqlColumn,
  times,
} from '../columns';
import { literal } from '../literal';
import { chainOfRow, type Projection } from '../projection';
import { type Columns, inChunks, SqlTable, STORE, type TableInfo } from '../table';

const KINDS = { [PRIMARY]: 'event', [REPEAT]: 'repeat', [VERSION]: 'version', [WITNESS]: 'witness' };

/** Picks the stored rows that the status line counts as events. */
const IS_EVENT = `(records.kind = ${PRIMARY + 1} OR records.kind = ${VERSION + 1})`;

/** What `SELECT *` shows first. */
const LEADING: readonly Field[] = ['timestamp', 'stage', 'component', 'principal', 'operation', 'target'];

export function chainIdColumn(projection: Projection, chainOf: (item: number) => number): SqlColumn<Items> {
  return plain('VARCHAR', (items) =>
    internedData(
      projection.chainIds,
      gather(items, (item) => projection.idCode(chainOf(item))),
    ),
  );
}

/** Every field as it was recorded, whatever the profile. Only `chain_id` depends on that. */
export function recordsTable(projection: Projection): SqlTable<Items> {
  const { analysis, sequence } = projection;
  const { merged: table, folding } = analysis;
  const { columns, line, length } = table.rows;
  const fields = (names: readonly Field[]): Columns<Items> =>
    Object.fromEntries(
      names.map((name) => {
        const { kind, about } = FIELDS[name];
        return name === 'timestamp'
          ? [name, [times((row) => table.time(row)), 'As recorded, in UTC, to the microsecond.']]
          : [name, [interned(kind, table.strings, columns[name]), about]];
      }),
    );
  return new SqlTable(
    'records',
    'The events, and also their exact repeats and the other witnesses of each call.',
    {
      ...fields(LEADING),
      chain_id: [
        chainIdColumn(projection, (row) => chainOfRow(analysis, row)),
        'A chain that holds the event. A prompt or a decision may be in others too.',
      ],
      file: [files(table, (row) => row), 'The file that it was read from.'],
      line: [integers((row) => line[row]), 'Its line in that file.'],
      seq: [integers((row) => projection.seq(row)), 'Its place in time order, to the nanosecond.'],
      kind: [
        coded('VARCHAR', Object.values(KINDS).map(literal), (row) => folding.kind[row] + 1),
        'event; version (its id again, with other values); in records also repeat and witness.',
      ],
      ...fields(FIELD_NAMES.filter((name) => name !== 'schema_version' && !LEADING.includes(name))),
      extra: [interned('json', table.strings, columns.extra), 'Unknown fields, as JSON text.'],
    },
    () => inChunks(sequence.rows, (row) => length[row]),
  );
}

export function eventsView(records: SqlTable<Items>): { definition: string; info: TableInfo } {
  const { columns } = records.info;
  return {
    definition: `CREATE OR REPLACE VIEW events AS ${records.select()} WHERE ${IS_EVENT}`,
    info: { name: 'events', about: 'One row for each event, unclaimed effects included.', columns },
  };
}

/** The rows whose chain has another id than it had under an earlier analysis of the same evidence. */
export function movedRows(before: Analysis, after: Analysis): Items {
  const anchor = (analysis: Analysis, row: number): number => {
    const chain = chainOfRow(analysis, row);
    return chain === NONE ? NONE : analysis.chains.anchor(chain);
  };
  const moved: number[] = [];
  for (let row = 0; row < after.merged.size; row++)
    if (anchor(before, row) !== anchor(after, row)) moved.push(row);
  return new Int32Array(moved);
}

export function movesTable(projection: Projection, rows: Items): SqlTable<Items> {
  const columns: Columns<Items> = {
    seq: [integers((row) => projection.seq(row)), 'The event.'],
    chain_id: [chainIdColumn(projection, (row) => chainOfRow(projection.analysis, row)), 'Its new chain.'],
  };
  return new SqlTable('moves', 'Events that change chain.', columns, () => inChunks(rows));
}

export const APPLY_MOVES = `UPDATE ${STORE}.records SET chain_id = moves.chain_id FROM moves WHERE records.seq = moves.seq;
  DROP VIEW main.moves; DROP TABLE ${STORE}.moves`;
