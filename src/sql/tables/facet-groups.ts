import type { Analysis } from '../../engine/checks/analysis';
import { noRows, remembered } from '../../engine/model/arrays';
import { mixHash } from '../../engine/model/dictionary';
import { NONE } from '../../engine/model/words';
import { PRIMARY, VERSION } from '../../engine/reconstruct/folding';
import { internedData, textData } from '../arrow';
import { type Items, integers, pick, plain, type SqlColumn } from '../columns';
import { chainOfRow } from '../projection';
import { type Columns, inChunks, SqlTable } from '../table';

const FIELD_FACETS = ['stage', 'component', 'operation', 'principal', 'status'] as const;

interface Groups {
  /** By row, its group. `NONE` for a repeat or a witness, which the list does not show. */
  readonly groupOf: Int32Array;
  /** By group, its first row. */
  readonly firsts: Int32Array;
}

/** Events that agree in every facet are a group. A million events mostly make a few thousand. */
export const facetGroups = remembered((analysis: Analysis): Groups => {
  const { merged, folding } = analysis;
  const { size, sourceStarts } = merged;
  const places = new Int32Array(size);
  for (let source = 0, row = 0; row < size; row++) {
    while (row >= sourceStarts[source + 1]) source++;
    places[row] = 2 * source + Number(chainOfRow(analysis, row) === NONE);
  }
  const columns = [places, ...FIELD_FACETS.map((name) => merged.column(name))];
  const agree = (a: number, b: number): boolean => {
    for (const column of columns) if (column[a] !== column[b]) return false;
    return true;
  };
  const groupOf = noRows(size);
  const firsts: number[] = [];
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * size + 2)));
  const mask = slots.length - 1;
  for (let row = 0; row < size; row++) {
    if (folding.kind[row] !== PRIMARY && folding.kind[row] !== VERSION) continue;
    let hash = 0;
    for (const column of columns) hash = mixHash(hash, column[row]);
    let slot = hash & mask;
    while (slots[slot] !== 0 && !agree(firsts[slots[slot] - 1], row)) slot = (slot + 1) & mask;
    slots[slot] ||= firsts.push(row);
    groupOf[row] = slots[slot] - 1;
  }
  return { groupOf, firsts: Int32Array.from(firsts) };
});

function countHits(groupOf: Int32Array, groups: number, hits: Items): Int32Array {
  const counts = new Int32Array(groups);
  for (let index = 0; index < hits.length; index++) {
    const group = groupOf[hits[index]];
    if (group !== NONE) counts[group]++;
  }
  return counts;
}

/** One row for each group with hits, and their number. Counting facets over it spares DuckDB a scan of every event. */
export function facetGroupsTable(analysis: Analysis, hits: Items): SqlTable<Items> {
  const { merged } = analysis;
  const { groupOf, firsts } = facetGroups(analysis);
  const counts = countHits(groupOf, firsts.length, hits);
  const texts = (text: (row: number) => string): SqlColumn<Items> =>
    plain('VARCHAR', (rows) => textData(Array.from(rows, text)));
  const columns: Columns<Items> = {
    id: [integers((row) => groupOf[row]), ''],
    n: [integers((row) => counts[groupOf[row]]), ''],
    chain: [texts((row) => (chainOfRow(analysis, row) === NONE ? 'unclaimed' : 'in a chain')), ''],
    file: [texts((row) => merged.source(row).name), ''],
  };
  for (const name of FIELD_FACETS)
    columns[name] = [
      plain('VARCHAR', (rows) => internedData(merged.strings, pick(rows, merged.column(name)))),
      '',
    ];
  const found = firsts.filter((_, group) => counts[group] > 0);
  return new SqlTable('facet_groups', '', columns, () => inChunks(found, (row) => merged.rows.length[row]));
}
