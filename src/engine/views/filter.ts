import type { Analysis } from '../checks/analysis';
import { FAULT_BIT } from '../checks/faults';
import { ANSWER_BITS, CANNOT_TELL, HAS_LEAD, LEAD, STAGE_BIT, VIOLATED } from '../checks/judge';
import { rememberedLast } from '../model/arrays';
import type { Column } from '../model/contract';
import { canonicalJson } from '../model/json';
import type { EventTable } from '../model/table';
import { type Fault, NONE, type Stage, VERDICTS, type Verdict } from '../model/words';
import { markText } from './text-search';

/** Every part that is set must hold. */
export interface ChainFilter {
  readonly verdict?: Verdict;
  readonly withLeads?: boolean;
  /** Violated by this rule or led to by it; among unverifiable chains, also those where it cannot tell. */
  readonly rule?: string;
  /** Where it went wrong: the stage has a violation or lacks its receipt. */
  readonly stage?: Stage;
  readonly fault?: Fault;
  readonly component?: string;
  readonly text?: string;
  /** Some event of the chain has exactly this value. */
  readonly pivot?: { readonly field: Column; readonly value: string };
  /** Some event of the chain is within these epoch milliseconds, inclusive. */
  readonly range?: readonly [number, number];
  /** A set of chains that a view has picked, by the keys of events in them. */
  readonly picked?: { readonly label: string; readonly keys: readonly string[] };
}

/** Any part of these matches. */
const NAMES: readonly Column[] = [
  'operation',
  'target',
  'principal',
  'component',
  'server',
  'text',
  'arguments',
  'other_targets',
];
/** These match whole. */
const IDS: readonly Column[] = [
  'event_id',
  'trace_id',
  'span_id',
  'action_id',
  'call_id',
  'session_id',
  'idempotency_key',
  'args_digest',
  'request_id',
];
const DIGEST_PART = /^(?:[\w-]+:)?[0-9a-f]{6,}$/i;

function markValue(rows: Uint8Array, column: Int32Array, code: number): Uint8Array {
  for (let row = code ? column.indexOf(code) : NONE; row >= 0; row = column.indexOf(code, row + 1))
    rows[row] = 1;
  return rows;
}

/** By row, 1 for the events that have a text. */
function rowsWithText(table: EventTable, text: string): Uint8Array {
  const rows = new Uint8Array(table.size);
  const columns = (names: readonly Column[]): Int32Array[] =>
    names.flatMap((name) => table.rows.columns[name] ?? []);
  markText(rows, columns(DIGEST_PART.test(text) ? [...NAMES, 'args_digest'] : NAMES), table.strings, text);
  const code = table.strings.find(text);
  for (const column of columns(IDS)) markValue(rows, column, code);
  return rows;
}

/** The text stays while the analyst brushes, and the timeline asks for it beside the list. */
const textRows = rememberedLast(rowsWithText);

/** By row, 1 for the events within these epoch milliseconds, inclusive. */
export function rowsWithin({ ms }: EventTable, [from, to]: readonly [number, number]): Uint8Array {
  const rows = new Uint8Array(ms.length);
  for (let row = 0; row < ms.length; row++) if (ms[row] >= from && ms[row] <= to) rows[row] = 1;
  return rows;
}

/** For each part of a filter that is about events, those that pass it. */
function passingRows(
  { merged, table }: Analysis,
  { component, pivot, range, text }: ChainFilter,
): Uint8Array[] {
  const withValue = (field: Column, value: string): Uint8Array =>
    markValue(new Uint8Array(merged.size), merged.column(field), merged.strings.find(value));
  return [
    component !== undefined && withValue('component', component),
    pivot && withValue(pivot.field, pivot.value),
    range && rowsWithin(table, range),
    text?.trim() && textRows(merged, text.trim()),
  ].filter((rows) => rows instanceof Uint8Array);
}

/** 1 for each chain that passes the filter. */
export function matchingChains(analysis: Analysis, filter: ChainFilter): Uint8Array {
  const { chains, judgement, folding } = analysis;
  const { verdicts, flags, violatedAt, missing, faults } = judgement;
  const { verdict, withLeads, rule, stage, fault, picked } = filter;
  const matches = new Uint8Array(chains.count).fill(picked ? 0 : 1);
  const keep = (test: (chain: number) => unknown): void => {
    for (let chain = 0; chain < matches.length; chain++)
      if (matches[chain] && !test(chain)) matches[chain] = 0;
  };
  for (const row of analysis.recorded.rowsOfKeys(picked?.keys ?? []).values()) {
    const chain = chains.chainOf[folding.primaryOf(row)];
    if (chain !== NONE) matches[chain] = 1;
  }
  if (verdict) {
    const code = VERDICTS.indexOf(verdict);
    keep((chain) => verdicts[chain] === code);
  }
  if (withLeads) keep((chain) => flags[chain] & HAS_LEAD);
  if (stage) keep((chain) => (violatedAt[chain] | missing[chain]) & STAGE_BIT[stage]);
  if (fault) keep((chain) => faults[chain] & FAULT_BIT[fault]);
  if (rule) {
    const answers = judgement.answers.get(rule) ?? new Uint8Array(chains.count);
    const wanted = verdict === 'unverifiable' ? CANNOT_TELL : VIOLATED;
    keep((chain) => (answers[chain] & ANSWER_BITS) === wanted || answers[chain] & LEAD);
  }
  for (const rows of passingRows(analysis, filter)) chains.keepHolding(rows, matches);
  return matches;
}

/** The same, remembered: the list, the graph and the timeline all ask for one filter. */
export const filtered = rememberedLast(matchingChains, canonicalJson);
