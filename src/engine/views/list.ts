import type { Analysis } from '../checks/analysis';
import { faultsIn } from '../checks/faults';
import { ANSWER_BITS, BLOCKED, HAS_LEAD, LEAD, stagesIn, VIOLATED } from '../checks/judge';
import { remembered } from '../model/arrays';
import { type Fault, type Stage, VERDICTS, type Verdict } from '../model/words';
import { type ChainFilter, filtered } from './filter';
import { type ChainLabel, chainLabel } from './labels';

/** How a call ended, by its own account. */
export type Ending = 'ran' | 'failed' | 'refused' | 'unknown';

export interface ChainRow extends ChainLabel {
  readonly id: string;
  readonly verdict: Verdict;
  readonly ending: Ending;
  /** The start of its arguments, if it has no target to be known by. */
  readonly arguments?: string;
  readonly timestamp?: string;
  /** Titles of the rules that it violates, and of those that raised a lead. */
  readonly violations: readonly string[];
  readonly leads: readonly string[];
  /** The receipts that its sources should have had. An imported log's standing gaps are said once, elsewhere. */
  readonly missing: readonly Stage[];
  readonly faults: readonly Fault[];
}

export interface ChainPage {
  readonly total: number;
  readonly rows: readonly ChainRow[];
}

const RANKS = 6;

/** Violations come first, those with an applied write before the rest; then leads, gaps and passes. */
function rank({ judgement, chains }: Analysis, chain: number): number {
  const verdict = VERDICTS[judgement.verdicts[chain]];
  if (verdict === 'violated')
    return chains.effects.count(chain) > 0 && judgement.viewer.whole(chain).writes.length > 0 ? 0 : 1;
  if (judgement.flags[chain] & HAS_LEAD) return verdict === 'unverifiable' ? 2 : 4;
  return verdict === 'unverifiable' ? 3 : 5;
}

/** Chains by rank. Each rank is put in time order only when a page of it is wanted. */
class Listing {
  readonly total: number;
  private readonly ranks: number[][] = Array.from({ length: RANKS }, () => []);
  private readonly isSorted = new Set<number>();

  constructor(
    private readonly analysis: Analysis,
    matches: Uint8Array,
  ) {
    for (let chain = 0; chain < matches.length; chain++)
      if (matches[chain]) this.ranks[rank(analysis, chain)].push(chain);
    this.total = this.ranks.reduce((sum, chains) => sum + chains.length, 0);
  }

  slice(start: number, end: number): number[] {
    let first = 0;
    return this.ranks.flatMap(({ length }, rank) => {
      const [from, to] = [Math.max(0, start - first), end - first];
      first += length;
      return from < length && to > 0 ? this.sorted(rank).slice(from, to) : [];
    });
  }

  indexOf(chain: number): number {
    const own = rank(this.analysis, chain);
    const index = this.sorted(own).indexOf(chain);
    return index < 0 ? index : this.ranks.slice(0, own).reduce((sum, chains) => sum + chains.length, index);
  }

  private sorted(rank: number): number[] {
    if (!this.isSorted.has(rank)) this.analysis.inOrder(this.ranks[rank]);
    this.isSorted.add(rank);
    return this.ranks[rank];
  }
}

const listings = remembered((matches: Uint8Array, analysis: Analysis) => new Listing(analysis, matches));

/** The chains that pass a filter, the most serious first. */
export function listing(analysis: Analysis, filter: ChainFilter): Listing {
  return listings(filtered(analysis, filter), analysis);
}

export function ending({ judgement, merged, chains }: Analysis, chain: number): Ending {
  if (judgement.flags[chain] & BLOCKED) return 'refused';
  const tool = chains.tools.all(chain).at(-1);
  if (tool === undefined || merged.column('unanswered')[tool]) return 'unknown';
  const status = merged.text('status', tool) ?? 'completed';
  return (
    ({ completed: 'ran', failed: 'failed', incomplete: 'unknown' } as Record<string, Ending>)[status] ??
    'refused'
  );
}

export function chainRow(analysis: Analysis, chain: number): ChainRow {
  const { judgement, chains, merged } = analysis;
  const anchor = chains.anchor(chain);
  const titles = (test: (answer: number) => unknown): string[] =>
    judgement.rules
      .filter(({ id }) => test(judgement.answers.get(id)?.[chain] ?? 0))
      .map(({ title }) => title);
  return {
    id: analysis.chainId(chain),
    verdict: analysis.verdict(chain),
    ending: ending(analysis, chain),
    ...chainLabel(analysis, chain),
    arguments: merged.column('target')[anchor] ? undefined : merged.text('arguments', anchor)?.slice(0, 80),
    timestamp: merged.timestamp(anchor),
    violations: titles((answer) => (answer & ANSWER_BITS) === VIOLATED),
    leads: titles((answer) => answer & LEAD),
    missing: merged.column('source_format')[anchor] ? [] : stagesIn(judgement.missing[chain]),
    faults: faultsIn(judgement.faults[chain]),
  };
}

export function chainPage(analysis: Analysis, filter: ChainFilter, start: number, end: number): ChainPage {
  const list = listing(analysis, filter);
  return { total: list.total, rows: list.slice(start, end).map((chain) => chainRow(analysis, chain)) };
}
