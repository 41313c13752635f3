import type { Analysis } from '../checks/analysis';
import { ruleInfo } from '../checks/catalogue';
import { FAULT_BIT } from '../checks/faults';
import { ANSWER_BITS, BLOCKED, COMPLETE, HAS_LEAD, LEAD, STAGE_BIT } from '../checks/judge';
import type { RuleInfo } from '../checks/rule';
import { remembered } from '../model/arrays';
import type { Source } from '../model/source';
import type { EventTable } from '../model/table';
import {
  ANSWERS,
  type Answer,
  FAULTS,
  type Fault,
  NONE,
  type Profile,
  type Stage,
  VERDICTS,
  type Verdict,
} from '../model/words';
import { PRIMARY, REPEAT, VERSION, WITNESS } from '../reconstruct/folding';
import { byStage } from './chain';
import { type EventRef, eventRef } from './claims';

/** A rule, and how many chains got each answer from it. */
export interface RuleTally extends RuleInfo {
  readonly answers: Readonly<Record<Answer, number>>;
  readonly leads: number;
}

export interface ClockSkew {
  readonly component: string;
  readonly against: string;
  /** The least that must be added to the component's times to put every cause first. */
  readonly leastOffsetMs: number;
  readonly links: number;
  readonly events: readonly EventRef[];
}

export interface Summary extends Readonly<Record<Verdict, number>> {
  readonly profile: Profile;
  /** Exact repeats are not counted, and one call is one event however many witnesses it has. */
  readonly events: number;
  readonly repeats: number;
  readonly witnesses: number;
  readonly chains: number;
  readonly blocked: number;
  readonly incomplete: number;
  readonly withLeads: number;
  /** Imported effects that no call claims. They make no chain. */
  readonly unclaimedEffects: number;
  readonly rejected: number;
  /** Whether every recorded time is on one day in UTC, so that a list need not repeat the date. */
  readonly isOneDay: boolean;
  /** Chains, by the receipt that they lack and by the fault that they show. */
  readonly missing: Readonly<Record<Stage, number>>;
  readonly faults: Readonly<Record<Fault, number>>;
  readonly skews: readonly ClockSkew[];
  readonly rules: readonly RuleTally[];
  readonly sources: readonly Source[];
}

/** Counts the entries that pass a test, after one pass over the array however many tests follow. */
function counter(
  values: Uint8Array | undefined,
  length: number,
): (test: (value: number) => unknown) => number {
  const histogram = new Int32Array(64);
  if (values) for (let index = 0; index < length; index++) histogram[values[index]]++;
  else histogram[0] = length;
  return (test) => histogram.reduce((sum, count, value) => (count > 0 && test(value) ? sum + count : sum), 0);
}

function tabulate<K extends string>(
  keys: readonly K[],
  count: (key: K, index: number) => number,
): Record<K, number> {
  return Object.fromEntries(keys.map((key, index) => [key, count(key, index)])) as Record<K, number>;
}

const DAY_MS = 86_400_000;

const isOneDay = remembered(({ ms, size }: EventTable): boolean => {
  let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let row = 0; row < size; row++) {
    if (ms[row] < first) first = ms[row];
    if (ms[row] > last) last = ms[row];
  }
  return Math.floor(first / DAY_MS) >= Math.floor(last / DAY_MS);
});

export const summarise = remembered((analysis: Analysis): Summary => {
  const { judgement, chains, folding, recorded, scene } = analysis;
  const [verdicts, flags, missing, faults] = [
    judgement.verdicts,
    judgement.flags,
    judgement.missing,
    judgement.faults,
  ].map((values) => counter(values, chains.count));
  let unclaimedEffects = 0;
  for (const effect of scene.effects) if (chains.chainOf[effect] === NONE) unclaimedEffects++;
  return {
    profile: analysis.profile,
    events: folding.counts[PRIMARY] + folding.counts[VERSION],
    repeats: folding.counts[REPEAT],
    witnesses: folding.counts[WITNESS],
    chains: chains.count,
    ...tabulate(VERDICTS, (_, code) => verdicts((value) => value === code)),
    blocked: flags((value) => value & BLOCKED),
    incomplete: flags((value) => !(value & COMPLETE)),
    withLeads: flags((value) => value & HAS_LEAD),
    unclaimedEffects,
    rejected: recorded.sources.reduce((sum, source) => sum + source.rejected, 0),
    isOneDay: isOneDay(recorded),
    missing: byStage((stage) => missing((value) => value & STAGE_BIT[stage])),
    faults: tabulate(FAULTS, (fault) => faults((value) => value & FAULT_BIT[fault])),
    skews: analysis.clocks.skews.map(({ rows, ...skew }) => ({
      ...skew,
      events: rows.map((row) => eventRef(analysis, row)),
    })),
    rules: judgement.rules.map((rule) => {
      const count = counter(judgement.answers.get(rule.id), chains.count);
      const answers = tabulate(ANSWERS, (_, code) => count((value) => (value & ANSWER_BITS) === code));
      return { ...ruleInfo(rule), answers, leads: count((value) => value & LEAD) };
    }),
    sources: recorded.sources,
  };
});
