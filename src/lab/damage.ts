import type { Analysis } from '../engine/checks/analysis';
import { comparer } from '../engine/checks/compare';
import { ANSWER_BITS, CANNOT_TELL, LEAD, VIOLATED } from '../engine/checks/judge';
import type { Say } from '../engine/checks/rule';
import { eachApprovedCall } from '../engine/checks/rules/approved-call';
import { noRows } from '../engine/model/arrays';
import { ANSWERS, NONE } from '../engine/model/words';

/** What becomes of a finding. It vanishes if nothing shows that it could no longer be checked. */
export type Fate = 'survives' | 'unverifiable' | 'vanishes';

/** What a loss of evidence does to a case. A finding is one violated rule in one chain. */
export interface Damage extends Readonly<Record<Fate, number>> {
  /** Chains that were not violated, and now are. */
  readonly accused: number;
  /** Chains that were verified, and now are unverifiable or gone. */
  readonly unverified: number;
  /** By rule, the chains in which it held and no longer does. */
  readonly checksLost: Readonly<Record<string, number>>;
  readonly leadsLost: number;
  /** Chains that lose a receipt. */
  readonly receiptsLost: number;
  /** See `approvalComparisons`. */
  readonly comparisonsLost: number;
}

const HOLDS = ANSWERS.indexOf('holds');
const APPROVED = ['principal', 'operation', 'target', 'args_digest'] as const;
const ignore = (): void => {};
const SILENT: Say = { holds: ignore, unsure: ignore, violated: ignore, lead: ignore, breach: ignore };

/**
 * How many values of calls that were not blocked are compared with their decisions'. A rule's answer does not show
 * this: one that cannot tell for want of a principal would still catch a swapped digest.
 */
export function approvalComparisons(analysis: Analysis): number {
  const { viewer } = analysis.judgement;
  const comparers = APPROVED.map((field) => comparer(analysis.table, field));
  let count = 0;
  const visit = eachApprovedCall(analysis, (decision, tool, run) => {
    if (run === 'blocked') return;
    for (const compare of comparers) {
      const likeness = compare(decision, tool);
      if (likeness === 'same' || likeness === 'different') count++;
    }
  });
  for (let chain = 0; chain < analysis.chains.count; chain++) visit(viewer.firm(viewer.whole(chain)), SILENT);
  return count;
}

/** Two analyses of one case, before and after a loss. */
export class Aftermath {
  /** For each chain before, the chain after that holds its anchor. */
  private readonly successor: Int32Array;

  constructor(
    private readonly before: Analysis,
    private readonly after: Analysis,
    origin: Int32Array,
  ) {
    const copyOf = noRows(before.recorded.size);
    for (let row = 0; row < origin.length; row++) copyOf[origin[row]] = row;
    this.successor = noRows(before.chains.count).map((_, chain) => {
      const copy = copyOf[before.chains.anchor(chain)];
      return copy === NONE ? NONE : after.chains.chainOf[after.folding.primaryOf(copy)];
    });
  }

  fate(chain: number, rule: string): Fate {
    const next = this.successor[chain];
    if (next === NONE) return 'vanishes';
    const answer = (this.after.judgement.answers.get(rule)?.[next] ?? 0) & ANSWER_BITS;
    if (answer === VIOLATED) return 'survives';
    const isOpen =
      answer === CANNOT_TELL ||
      this.after.judgement.missing[next] !== 0 ||
      this.after.verdict(next) === 'unverifiable';
    return isOpen ? 'unverifiable' : 'vanishes';
  }

  /** `comparisons` is how many there were before. */
  damage(comparisons: number): Damage {
    const { before, after, successor } = this;
    const fates = { survives: 0, unverifiable: 0, vanishes: 0 };
    const checksLost: Record<string, number> = {};
    let leadsLost = 0;
    for (const [rule, answers] of before.judgement.answers) {
      const later = after.judgement.answers.get(rule);
      for (let chain = 0; chain < successor.length; chain++) {
        const now = (successor[chain] !== NONE && later?.[successor[chain]]) || 0;
        const [was, is] = [answers[chain] & ANSWER_BITS, now & ANSWER_BITS];
        if (answers[chain] & ~now & LEAD) leadsLost++;
        if (was === VIOLATED) fates[this.fate(chain, rule)]++;
        if (was === HOLDS && is !== HOLDS && is !== VIOLATED) checksLost[rule] = (checksLost[rule] ?? 0) + 1;
      }
    }
    const counts = { accused: 0, unverified: 0, receiptsLost: 0 };
    successor.forEach((next, chain) => {
      const was = before.verdict(chain);
      const is = next === NONE ? undefined : after.verdict(next);
      if (was !== 'violated' && is === 'violated') counts.accused++;
      else if (was === 'verified' && is !== 'verified') counts.unverified++;
      if (next === NONE || after.judgement.missing[next] & ~before.judgement.missing[chain])
        counts.receiptsLost++;
    });
    const comparisonsLost = Math.max(0, comparisons - approvalComparisons(after));
    return { ...fates, ...counts, checksLost, leadsLost, comparisonsLost };
  }
}
