import type { Column } from '../model/contract';
import { isMasked, masksIn } from '../model/masks';
import type { EventTable } from '../model/table';
import { ARGS_DIGEST_PREFIX, WORD } from '../model/words';
import { isSameTool } from '../reconstruct/tool-names';
import { mayBeSameFile } from './paths';

/** `absent`: a side did not record the value. `withheld`: it is redacted. `foreign`: the sides name things differently. */
export type Likeness = 'same' | 'different' | 'absent' | 'withheld' | 'foreign';

export type BoundField = 'principal' | 'operation' | 'target' | 'args_digest' | 'idempotency_key';
export type Comparer = (a: number, b: number) => Likeness;

/** `http(s)` targets go through the standard URL parser. Everything else compares exactly. */
export function normalTarget(target: string): string {
  return /^https?:\/\//i.test(target) && URL.canParse(target) ? new URL(target).href : target;
}

export function isWithheld(table: EventTable, field: string, row: number): boolean {
  return table.rows.columns.withheld !== undefined && table.list('withheld', row).includes(field);
}

/** Whether a value is withheld, or a mask stands in its place. */
export function isHidden(table: EventTable, field: Column, row: number): boolean {
  return isWithheld(table, field, row) || isMasked(table, field, row);
}

/** Whether two imported records of one call, from different logs, can be expected to agree on a field. */
function acrossLogs(table: EventTable, field: BoundField, a: number, b: number): Likeness | undefined {
  const both = (column: Column): boolean => table.column(column)[a] !== 0 && table.column(column)[b] !== 0;
  const kind = table.column('target_kind');
  const sameTool = isSameTool(table.text('operation', a) ?? '', table.text('operation', b) ?? '');
  if (field === 'operation') return sameTool ? 'same' : both('server') ? undefined : 'foreign';
  if (field === 'target') return kind[a] === kind[b] ? undefined : 'foreign';
  return field === 'principal' || !sameTool ? 'foreign' : undefined;
}

/** Whether two records of a call to one of an agent's own tools may spell one file in two ways. */
function isRespelled(table: EventTable, a: number, b: number): boolean {
  const target = table.column('target');
  const isOwnFile = (row: number): boolean =>
    table.column('target_kind')[row] === WORD.file && !table.column('server')[row];
  if (target[a] === target[b] || !isOwnFile(a) || !isOwnFile(b)) return false;
  return mayBeSameFile(table.strings.text(target[a]), table.strings.text(target[b]));
}

/** Compares a field of two events, like with like. */
export function comparer(table: EventTable, field: BoundField): Comparer {
  const values = table.column(field);
  const { strings } = table;
  const exactly: Comparer = (a, b) => {
    if (!values[a] || !values[b]) return 'absent';
    if (values[a] === values[b]) return 'same';
    const isSameUrl =
      field === 'target' && normalTarget(strings.text(values[a])) === normalTarget(strings.text(values[b]));
    return isSameUrl ? 'same' : 'different';
  };
  const hasMasks = masksIn(table).size > 0;
  if (!table.has('vocabulary') && !table.has('withheld') && !hasMasks) return exactly;
  const hides = hasMasks ? isHidden : isWithheld;

  const vocabulary = table.column('vocabulary');
  const format = table.column('source_format');
  const isContractLike = (row: number): boolean => vocabulary[row] === 0 || vocabulary[row] === WORD.mapped;
  const isOwnDigest = (row: number): boolean => strings.text(values[row]).startsWith(ARGS_DIGEST_PREFIX);
  const isMappedOnto = (mapped: number, other: number): boolean =>
    vocabulary[mapped] === WORD.mapped && (isContractLike(other) || vocabulary[other] === WORD.agent);
  return (a, b) => {
    if (hides(table, field, a) || hides(table, field, b)) return 'withheld';
    if (!values[a] || !values[b]) return 'absent';
    if (vocabulary[a] !== vocabulary[b] && !isMappedOnto(a, b) && !isMappedOnto(b, a)) return 'foreign';
    if (values[a] === values[b]) return 'same';
    if (field === 'args_digest' && isOwnDigest(a) !== isOwnDigest(b)) return 'foreign';
    if (
      field === 'operation' &&
      vocabulary[a] !== vocabulary[b] &&
      !(isContractLike(a) && isContractLike(b))
    ) {
      return isSameTool(strings.text(values[a]), strings.text(values[b])) ? 'same' : 'different';
    }
    const isAgent = vocabulary[a] === WORD.agent && vocabulary[b] === WORD.agent;
    if (isAgent && (field === 'target' || field === 'args_digest') && isRespelled(table, a, b))
      return 'foreign';
    const isCrossLog = isAgent && format[a] !== format[b];
    return (isCrossLog && acrossLogs(table, field, a, b)) || exactly(a, b);
  };
}
