import type { EventTable } from './table';

export type RowOrder = (a: number, b: number) => number;

/**
 * The one order of events: by time, then those without a time. Native receipts at one instant go by stage and
 * id, so that shuffling them changes nothing. Elsewhere file order stands for time.
 */
export function rowOrder(table: EventTable): RowOrder {
  const { ms, ns, strings } = table;
  const { offset } = table.rows;
  const stage = table.column('stage');
  const id = table.column('event_id');
  const format = table.column('source_format');
  return (a, b) => {
    const byTime = ms[a] === ms[b] ? ns[a] - ns[b] : ms[a] - ms[b];
    if (byTime) return byTime;
    if (ms[a] === ms[b]) {
      if (!format[a] !== !format[b]) return format[a] ? 1 : -1;
      if (!format[a]) return stage[a] - stage[b] || strings.compare(id[a], id[b]) || a - b;
    } else if (Number.isNaN(ms[a]) !== Number.isNaN(ms[b])) return Number.isNaN(ms[a]) ? 1 : -1;
    return (
      table.sourceIndex(a) - table.sourceIndex(b) || offset[a] - offset[b] || stage[a] - stage[b] || a - b
    );
  };
}

/** The rows that pass a test, in order. A plain array sorts nearly ordered logs far faster than a typed one. */
export function orderedRows(table: EventTable, keep: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = 0; row < table.size; row++) if (keep(row)) rows.push(row);
  return rows.sort(rowOrder(table));
}
