import type { Column } from '../model/contract';
import type { EventTable } from '../model/table';
import { quotePair } from '../model/text';
import type { Stage } from '../model/words';
import { isHidden, type Likeness } from './compare';
import type { Claim } from './rule';

const NOUNS: Partial<Record<Column, string>> = {
  args_digest: 'argument digest',
  idempotency_key: 'idempotency key',
  delegation_depth: 'delegation depth',
};

export function fieldNoun(field: Column): string {
  return NOUNS[field] ?? field.replaceAll('_', ' ');
}

const DID: Record<Stage, string> = {
  prompt: 'the prompt has',
  decision: 'the decision names',
  tool: 'the tool call has',
  effect: 'the effect has',
};

/** Two events differ in a field. */
export function mismatch(table: EventTable, field: Column, expectedRow: number, actualRow: number): Claim {
  const expected = table.text(field, expectedRow) ?? '';
  const actual = table.text(field, actualRow) ?? '';
  const [was, is] = quotePair(expected, actual);
  const sentence = `${DID[table.stage(expectedRow)]} the ${fieldNoun(field)} ${was}, but ${DID[table.stage(actualRow)]} ${is}.`;
  return { sentence: `T${sentence.slice(1)}`, rows: [expectedRow, actualRow], field, expected, actual };
}

export function unrecorded(table: EventTable, field: Column, row: number): Claim {
  const verb = isHidden(table, field, row) ? 'withholds' : 'does not show';
  return { sentence: `The ${table.stage(row)} ${verb} its ${fieldNoun(field)}.`, rows: [row], field };
}

/** Why a field of two events could not be compared. */
export function incomparable(table: EventTable, field: Column, why: Likeness, a: number, b: number): Claim {
  if (why !== 'foreign') {
    const lacks = (row: number): boolean =>
      why === 'absent' ? table.column(field)[row] === 0 : isHidden(table, field, row);
    // Both may be shown, and differ, while the aliases that could reconcile them are not.
    if (field === 'target' && !lacks(a) && !lacks(b))
      return { sentence: `The ${table.stage(a)} withholds an alias of its target.`, rows: [a, b], field };
    return unrecorded(table, field, lacks(a) ? a : b);
  }
  const sentence = `The ${table.stage(a)} and the ${table.stage(b)} come from logs that write the ${fieldNoun(field)} differently, so it is not compared.`;
  return { sentence, rows: [a, b], field };
}

export function noReceipt(stage: Stage, rows: readonly number[]): Claim {
  return { sentence: `There is no ${stage} receipt.`, rows: rows.slice(0, 1) };
}
