import type { Analysis } from '../checks/analysis';
import { FAULT_BIT } from '../checks/faults';
import { ANSWER_BITS, CANNOT_TELL, HAS_LEAD, LEAD, STAGE_BIT, VIOLATED } from '../checks/judge';
import type { Column } from '../model/contract';
import { canonicalJson } from '../model/json';
import { type Fault, NONE, type Stage, VERDICTS, type Verdict } from '../model/words';
import { substringMatcher } from './text-search';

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

/** Marks, by row, the events that have a text. */
function rowsWithText({ merged: table }: Analysis, text: string): Uint8Array {
  const hits = new Uint8Array(table.size);
  const contains = substringMatcher(table.strings, text);
  const names: readonly Column[] = DIGEST_PART.test(text) ? [...NAMES, 'args_digest'] : NAMES;
  for (const name of names.filter((name) => table.has(name))) {
    const column = table.column(name);
    for (let row = 0; row < column.length; row++)
      if (column[row] && !hits[row] && contains(column[row])) hits[row] = 1;
  }
  const code = table.strings.find(text);
  for (const name of code ? IDS.filter((name) => table.has(name)) : []) {
    const column = table.column(name);
    for (let row = column.indexOf(code); row >= 0; row = column.indexOf(code, row + 1)) hits[row] = 1;
  }
  return hits;
}

function rowTests(
  analysis: Analysis,
  { component, pivot, range, text }: ChainFilter,
): ((row: number) => boolean)[] {
  const { merged, table } = analysis;
  const hasValue = (field: Column, value: string): ((row: number) => boolean) => {
    const column = merged.column(field);
    const code = merged.strings.find(value) || NONE;
    return (row) => column[row] === code;
  };
  const hits = text?.trim() ? rowsWithText(analysis, text.trim()) : undefined;
  return [
    component !== undefined && hasValue('component', component),
    pivot && hasValue(pivot.field, pivot.value),
    range && ((row: number): boolean => table.ms[row] >= range[0] && table.ms[row] <= range[1]),
    hits && ((row: number): boolean => hits[row] === 1),
  ].filter((test) => typeof test === 'function');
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
  for (const test of rowTests(analysis, filter)) keep((chain) => chains.some(chain, test));
  return matches;
}

const latest = new WeakMap<Analysis, { key: string; matches: Uint8Array }>();

/** The same, remembered: the list, the graph and the timeline all ask for one filter. */
export function filtered(analysis: Analysis, filter: ChainFilter): Uint8Array {
  const key = canonicalJson(filter);
  let entry = latest.get(analysis);
  if (entry?.key !== key) {
    entry = { key, matches: matchingChains(analysis, filter) };
    latest.set(analysis, entry);
  }
  return entry.matches;
}
