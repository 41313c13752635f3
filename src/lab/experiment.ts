import { Analysis } from '../engine/checks/analysis';
import { tableOf } from '../engine/ingest/evidence';
import type { ContractEvent } from '../engine/model/contract';
import { type Fault, PROFILES, type Profile } from '../engine/model/words';
import { canonicalBytes } from './bytes';
import { type Corpus, generateCorpus } from './corpus';
import { COLUMNS, COMBINATIONS, type Column } from './faults';
import { Injector } from './inject';
import { type Cell, cellsOf, type Rates, rates } from './metrics';
import { PUBLISHED, type PublishedProfile } from './published';
import { DEFAULT_SEED } from './random';
import { score } from './score';

export interface ProfileResult {
  /** Of the median workflow, with no fault. */
  readonly bytes: number;
  readonly rates: Readonly<Record<Column, Rates>>;
  readonly published?: PublishedProfile;
}

export interface Combination {
  readonly faults: readonly Fault[];
  readonly p3: Rates;
  readonly auto: Rates;
}

export interface Experiment {
  readonly version: 1;
  readonly seed: number;
  readonly workflows: number;
  readonly profiles: Readonly<Record<Profile, ProfileResult>>;
  readonly combinations: readonly Combination[];
  /** P0 to P3, as published. */
  readonly cells: readonly Cell[];
  readonly autoCells: readonly Cell[];
}

/** Runs a corpus under any faults and profiles. The ledger goes only to the scorer. */
export function trialRunner(
  { events, ledger }: Corpus,
  seed = DEFAULT_SEED,
): (faults: readonly Fault[], profiles: readonly Profile[]) => Cell[] {
  const injector = new Injector(tableOf(events), seed);
  return (faults, profiles) => {
    const { table } = injector.inject(faults);
    return profiles.flatMap((profile) =>
      score(new Analysis(table, profile), ledger).map((result) => ({ profile, faults, ...result })),
    );
  };
}

function medianBytes({ events, ledger }: Corpus, profile: Profile): number {
  const byId = new Map(events.map((event) => [event.event_id, event]));
  const sizes = ledger
    .map((entry) =>
      Object.values(entry.events).flatMap((ids) => ids.map((id) => byId.get(id) as ContractEvent)),
    )
    .map((workflow) => canonicalBytes(workflow, profile))
    .sort((a, b) => a - b);
  return Math.round((sizes[(sizes.length - 1) >> 1] + sizes[sizes.length >> 1]) / 2);
}

/** `onProgress` hears the share that is done. */
export function runExperiment(seed = DEFAULT_SEED, onProgress?: (share: number) => void): Experiment {
  const corpus = generateCorpus({ seed });
  const run = trialRunner(corpus, seed);
  const single: Cell[] = [];
  const combinations = COMBINATIONS.map((faults, index) => {
    const cells = run(faults, faults.length <= 1 ? PROFILES : ['p3', 'auto']);
    if (faults.length <= 1) single.push(...cells);
    onProgress?.((index + 1) / COMBINATIONS.length);
    return { faults, p3: rates(cellsOf(cells, 'p3')), auto: rates(cellsOf(cells, 'auto')) };
  });
  const result = (profile: Profile): ProfileResult => ({
    bytes: medianBytes(corpus, profile),
    rates: Object.fromEntries(
      COLUMNS.map((condition) => [condition, rates(cellsOf(single, profile, condition))]),
    ) as ProfileResult['rates'],
    published: PUBLISHED[profile],
  });
  return {
    version: 1,
    seed,
    workflows: corpus.ledger.length,
    profiles: Object.fromEntries(
      PROFILES.map((profile) => [profile, result(profile)]),
    ) as Experiment['profiles'],
    combinations,
    cells: single.filter(({ profile }) => profile !== 'auto'),
    autoCells: cellsOf(single, 'auto'),
  };
}
