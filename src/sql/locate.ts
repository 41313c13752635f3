import type { Analysis } from '../engine/checks/analysis';
import { NONE } from '../engine/model/words';
import type { Cell } from './console';
import { chainOfRow, sequenceOf } from './projection';

/** Event keys: one that finds the chain, and the event that the row stands for. */
export interface Place {
  readonly chain?: string;
  readonly event?: string;
}

function rowOf({ merged: table }: Analysis, { seq, event_id: id, file, line }: Record<string, Cell>): number {
  if (seq) return sequenceOf(table).rows[Number(seq)] ?? NONE;
  const code = id ? table.strings.find(id) : 0;
  const ids = table.column('event_id');
  if (!file || !line) return code ? ids.indexOf(code) : NONE;
  const wanted = Number(line);
  return table.rows.line.findIndex(
    (line, row) => line === wanted && (!code || ids[row] === code) && table.source(row).name === file,
  );
}

/** What a result row points to, by its `chain_id`, `seq`, `event_id`, or `file` and `line`. */
export function locate(analysis: Analysis, cells: Record<string, Cell>): Place {
  const row = rowOf(analysis, cells);
  const event = row === NONE ? undefined : analysis.recorded.key(analysis.folding.primaryOf(row));
  if (cells.chain_id && analysis.chainOfKey(cells.chain_id) !== NONE) return { chain: cells.chain_id, event };
  return { chain: row !== NONE && chainOfRow(analysis, row) !== NONE ? event : undefined, event };
}
