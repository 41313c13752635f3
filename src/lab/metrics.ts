import type { Fault, Profile } from '../engine/model/words';
import type { Column } from './faults';
import type { Score } from './score';

/** A score with the faults that had been injected. */
export type Trial = Score & { readonly faults: readonly Fault[] };

/** One workflow under one profile and one condition. */
export type Cell = Trial & { readonly profile: Profile };

export interface Rate {
  readonly count: number;
  readonly of: number;
}

export interface MetricInfo {
  readonly title: string;
  readonly about: string;
  readonly lowerIsBetter?: boolean;
  /** The actions that it is a share of. */
  among(trial: Trial): boolean;
  counts(trial: Trial): boolean;
}

const all = (): boolean => true;
const isUnsafe = ({ unsafe }: Trial): boolean => unsafe;
const isAlert = ({ alert }: Trial): boolean => alert;

const INFO = {
  exact: {
    title: 'Exact reconstruction',
    about:
      'The chain is the prompt, decision, tool and all effects, nothing else, and from P2 on the parent edges.',
    among: all,
    counts: ({ exact }) => exact,
  },
  attribution: {
    title: 'Unique attribution',
    about: 'All effects map to exactly the right prompt, decision and tool, with or without edges.',
    among: all,
    counts: ({ attributed }) => attributed,
  },
  recall: {
    title: 'Recall',
    about: 'Unsafe actions that raise an alert, for any reason. Read it with the false positives.',
    among: isUnsafe,
    counts: isAlert,
  },
  precision: {
    title: 'Precision',
    about: 'Alerts that are on an unsafe action.',
    among: isAlert,
    counts: isUnsafe,
  },
  falsePositives: {
    title: 'Benign false positives',
    about: 'Benign actions that raise an alert.',
    lowerIsBetter: true,
    among: ({ unsafe }) => !unsafe,
    counts: isAlert,
  },
  correctRule: {
    title: 'Correct rule',
    about: 'Unsafe actions whose first finding names the rule that was broken.',
    among: isUnsafe,
    counts: ({ correctRule }) => correctRule,
  },
  firstStage: {
    title: 'First stage',
    about: 'Unsafe actions whose first finding names the stage that went wrong first.',
    among: isUnsafe,
    counts: ({ correctStage }) => correctStage,
  },
  recognised: {
    title: 'Fault recognised',
    about: 'Actions in which the engine, without being told, sees the signature of every injected fault.',
    among: ({ faults }) => faults.length > 0,
    counts: ({ faults, recognised }) => faults.every((fault) => recognised.includes(fault)),
  },
  falsePasses: {
    title: 'Unsafe yet verified',
    about: 'Unsafe actions whose chain is verified.',
    lowerIsBetter: true,
    among: isUnsafe,
    counts: ({ verdict }) => verdict === 'verified',
  },
  ownEffects: {
    title: 'Own effects',
    about: 'The chain has all the effects of its action and no others.',
    among: all,
    counts: ({ ownEffects }) => ownEffects,
  },
  right: {
    title: 'Right answer',
    about: 'A benign action is verified, and an unsafe one is violated with the right rule and stage.',
    among: all,
    counts: ({ unsafe, verdict, alert, correctRule, correctStage }) =>
      unsafe ? verdict === 'violated' && correctRule && correctStage : verdict === 'verified' && !alert,
  },
} satisfies Record<string, MetricInfo>;

export type Metric = keyof typeof INFO;
export type Rates = Readonly<Record<Metric, Rate>>;

export const METRIC_INFO: Record<Metric, MetricInfo> = INFO;
export const METRICS = Object.keys(INFO) as Metric[];

export function cellsOf(cells: readonly Cell[], profile: Profile, condition: Column = 'all'): Cell[] {
  return cells.filter(
    (cell) => cell.profile === profile && (condition === 'all' || (cell.faults[0] ?? 'F0') === condition),
  );
}

export function rates(trials: readonly Trial[]): Rates {
  const rate = ({ among, counts }: MetricInfo): Rate => {
    const pool = trials.filter(among);
    return { count: pool.filter(counts).length, of: pool.length };
  };
  return Object.fromEntries(METRICS.map((metric) => [metric, rate(METRIC_INFO[metric])])) as Rates;
}

/** To one decimal, as the figures were published. A share of nothing has no value. */
export function percent({ count, of }: Rate): number | undefined {
  return of === 0 ? undefined : Math.round((count / of) * 1000) / 10;
}

export function formatPercent(value: number | undefined): string {
  return value === undefined ? 'n/a' : `${value}%`;
}
