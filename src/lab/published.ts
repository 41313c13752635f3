import type { Profile } from '../engine/model/words';
import type { Column } from './faults';
import type { Metric } from './metrics';

export interface PublishedProfile {
  /** Percentages by condition. `all` is over the seven together. */
  readonly rates: Partial<Record<Metric, Partial<Record<Column, number>>>>;
  /** Derived from the published differences and ratios. */
  readonly bytes?: number;
}

const UNHARMED = { F0: 100, F2: 100, F4: 100, F5: 100, F6: 100 };
const CAUSAL = {
  exact: { ...UNHARMED, F1: 0, F3: 0 },
  attribution: { ...UNHARMED, F1: 0, F3: 100, all: 85.7 },
};

/** What VamiSec's account reports. It is only shown beside our figures: nothing is computed from it. */
export const PUBLISHED: Partial<Record<Profile, PublishedProfile>> = {
  p0: {
    rates: { attribution: { all: 0 }, recall: { all: 84.5 }, falsePositives: { all: 85.7 } },
    bytes: 660,
  },
  p1: { rates: { exact: { F0: 100, F1: 0, F2: 0 }, attribution: { F0: 100, F1: 0, F2: 0 } } },
  p2: { rates: { ...CAUSAL, recall: { all: 16.7 } }, bytes: 1246 },
  p3: {
    rates: {
      ...CAUSAL,
      recall: { ...UNHARMED, F1: 50, all: 92.9 },
      precision: { F0: 100 },
      falsePositives: { F0: 0 },
      correctRule: { all: 92.9 },
      firstStage: { all: 92.9 },
    },
    bytes: 2342,
  },
};

export const LIMITS_OF_THE_EXPERIMENT = [
  'The corpus is synthetic.',
  "The field names, the variants and the schedule are Tracebind's own, since the published account gives none. P0's rates and the byte counts depend on them and are not tuned.",
  'It measures whether evidence is sufficient to check known rules. It does not measure the discovery of attacks.',
] as const;
