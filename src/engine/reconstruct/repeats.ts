import { ensure } from '../model/arrays';
import { type ContractEvent, FIELDS, isField } from '../model/contract';
import { canonicalJson, isObject } from '../model/json';
import type { EventTable } from '../model/table';
import { compareText } from '../model/text';
import { type Folding, REPEAT, VERSION } from './folding';
import { lacksOutcome, withoutOutcome } from './outcomes';
import { LOG_NUMBER } from './server-logs';

/** An event's values in a form that is equal exactly when they are: lists are sets, and key order is lost. */
export function comparableFields(event: ContractEvent): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [name, value] of Object.entries(event)) {
    if (name === 'witness_of' || name === 'observations' || value === null) continue;
    if (name === 'details' && event.source_format && isObject(value)) {
      const own = Object.entries(value).filter(([key]) => key !== LOG_NUMBER);
      if (own.length > 0) fields.set(name, canonicalJson(Object.fromEntries(own)));
      continue;
    }
    const isList = isField(name) && FIELDS[name].kind === 'list';
    const text =
      typeof value === 'string'
        ? value
        : canonicalJson(isList ? [...new Set(value as string[])].sort() : value);
    fields.set(name, text);
  }
  return fields;
}

/** Folds exact repeats, and notes events that share an id and differ. */
export function foldRepeats(table: EventTable, folding: Folding): void {
  const ids = table.column('event_id');
  const columns = table.usedColumns().map((name) => table.column(name));
  const { ms, ns } = table;
  const sameCodes = (a: number, b: number): boolean =>
    Object.is(ms[a], ms[b]) && ns[a] === ns[b] && columns.every((column) => column[a] === column[b]);

  const firstWithId = new Int32Array(table.strings.size);
  const suspects = new Map<number, number[]>();
  for (let row = 0; row < table.size; row++) {
    const first = firstWithId[ids[row]] - 1;
    if (first < 0) firstWithId[ids[row]] = row + 1;
    else if (sameCodes(first, row)) folding.fold(row, first, REPEAT);
    else ensure(suspects, first, () => [first]).push(row);
  }
  for (const rows of suspects.values()) foldSuspects(table, rows, folding);
}

const contentOf = (event: ContractEvent): string =>
  canonicalJson(Object.fromEntries(comparableFields(event)));

/** `convert` gives a call the outcome that only a witness has. Its output then repeats the original, and adds that. */
function foldUnfinished(table: EventTable, distinct: Map<string, number>, folding: Folding): void {
  const unfinished = [...distinct].filter(([, row]) => lacksOutcome(table, row));
  if (unfinished.length === 0) return;
  const restOf = (row: number): string => contentOf(withoutOutcome(table.event(row)));
  const finished = new Map<string, number>();
  for (const row of distinct.values()) if (!lacksOutcome(table, row)) finished.set(restOf(row), row);
  for (const [content, row] of unfinished) {
    const copy = finished.get(restOf(row));
    if (copy === undefined) continue;
    folding.fold(row, copy, REPEAT);
    distinct.delete(content);
  }
}

/** Folds the copies of one event. The version that stands for the rest is chosen by content, not by file order. */
function foldCopies(table: EventTable, rows: readonly number[], folding: Folding): number[] {
  if (rows.length === 1) return [rows[0]];
  const distinct = new Map<string, number>();
  for (const row of rows) {
    const first = ensure(distinct, contentOf(table.event(row)), () => row);
    if (first !== row) folding.fold(row, first, REPEAT);
  }
  if (distinct.size > 1) foldUnfinished(table, distinct, folding);
  const versions = [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
  for (const row of versions.slice(1)) folding.fold(row, versions[0], VERSION);
  return versions;
}

/** Rows with one event id are versions of one event or, if their identities differ, unrelated events. */
function foldSuspects(table: EventTable, rows: readonly number[], folding: Folding): void {
  const byIdentity = new Map<string, number[]>();
  for (const row of rows) ensure(byIdentity, table.identity(row).join(), () => []).push(row);
  const events = [...byIdentity.values()]
    .map((copies) => ({ key: table.key(copies[0]), versions: foldCopies(table, copies, folding) }))
    .sort((a, b) => compareText(a.key, b.key));
  events.forEach(({ versions: [primary, version] }, index) => {
    const other = version ?? events[index === 0 ? 1 : 0]?.versions[0];
    if (other !== undefined) folding.conflicts.set(primary, other);
  });
}
