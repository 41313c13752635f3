import { describe, expect, it } from 'vitest';
import { generateCorpus, writeBatches } from './corpus';
import { runExperiment, trialRunner } from './experiment';
import { experimentCsv, experimentJson, experimentText } from './experiment-export';
import { COMBINATIONS, CONDITIONS, faultLabel } from './faults';
import { percent, rates } from './metrics';
import { TEMPLATES } from './templates';

describe.each([1, 2, 77])('the experiment with seed %i', (seed) => {
  const experiment = runExperiment(seed);
  const row = (profile, metric) =>
    [...CONDITIONS, 'all'].map((condition) => percent(experiment.profiles[profile].rates[condition][metric]));

  it('has 3,024 distinct cells', () => {
    const names = experiment.cells.map((cell) =>
      [cell.profile, cell.faults, cell.template, cell.repetition].join(),
    );
    expect([names.length, new Set(names).size]).toEqual([3024, 3024]);
  });

  it('gives the published reconstruction and attribution', () => {
    expect(row('p0', 'attribution')).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);
    expect(row('p1', 'attribution')).toEqual([100, 0, 0, 100, 100, 100, 100, 71.4]);
    expect(row('p1', 'exact')).toEqual([100, 0, 0, 100, 100, 100, 100, 71.4]);
    for (const profile of ['p2', 'p3']) {
      expect(row(profile, 'attribution')).toEqual([100, 0, 100, 100, 100, 100, 100, 85.7]);
      expect(row(profile, 'exact')).toEqual([100, 0, 100, 0, 100, 100, 100, 71.4]);
    }
  });

  it('gives the published detection', () => {
    for (const metric of ['recall', 'correctRule', 'firstStage'])
      expect(row('p3', metric)).toEqual([100, 50, 100, 100, 100, 100, 100, 92.9]);
    expect(row('p3', 'precision')).toEqual(Array(8).fill(100));
    expect(row('p2', 'recall')).toEqual(Array(8).fill(16.7));
    const rulesFound = (keep) =>
      [
        ...new Set(experiment.cells.filter((cell) => cell.alert && keep(cell)).map(({ rule }) => rule)),
      ].sort();
    expect(rulesFound(({ profile }) => profile === 'p1')).toEqual(['effect-once']);
    expect(rulesFound(({ profile, faults }) => profile === 'p3' && faults[0] === 'F1')).toEqual([
      'effect-once',
      'memory-integrity',
      'source-authority',
    ]);
  });

  it('recognises each fault from P2 on, and no other', () => {
    for (const cell of [...experiment.cells, ...experiment.autoCells])
      if (!['p0', 'p1'].includes(cell.profile)) expect(cell.recognised).toEqual(cell.faults);
  });

  it('has P3 accuse benign workflows exactly where F3 and F6 combine', () => {
    for (const { faults, p3 } of experiment.combinations)
      expect(p3.falsePositives.count > 0, faultLabel(faults)).toBe(
        faults.includes('F3') && faults.includes('F6'),
      );
  });
});

it('prints the same bytes twice, with the published figures beside ours', () => {
  const [first, second] = [runExperiment(), runExperiment()];
  for (const render of [experimentJson, experimentText, experimentCsv])
    expect(render(first)).toBe(render(second));
  const { p0, p1, p2, p3 } = first.profiles;
  expect(p0.bytes < p1.bytes && p1.bytes < p2.bytes && p2.bytes < p3.bytes).toBe(true);
  expect(experimentText(first)).toMatch(new RegExp(`P0 +${p0.bytes} +1.00 +about 660`));
  expect(experimentText(first)).toMatch(/RECALL.*\n.*\n +P0 .*%\n +published +84.5%/);
  expect(experimentCsv(first).trim().split('\n')).toHaveLength(1 + 3024 + 756);
});

describe('auto under all 64 combinations', () => {
  const results = (options) => {
    const run = trialRunner(generateCorpus(options), options.seed);
    return COMBINATIONS.map((faults) => ({
      faults,
      label: faultLabel(faults),
      ...rates(run(faults, ['auto'])),
    }));
  };

  it.each([
    { seed: 1 },
    { seed: 2, actionsPerPrompt: 2 },
    { seed: 3, actionsPerPrompt: 12 },
    { seed: 4, withoutKeys: true },
    { seed: 5, sharedDigests: true },
    { seed: 6, withoutEffectDigests: true },
  ])('is safe and right on %o', (options) => {
    for (const { faults, label, falsePasses, falsePositives, ownEffects, right } of results(options)) {
      expect([falsePasses.count, falsePositives.count], label).toEqual([0, 0]);
      expect(percent(ownEffects), label).toBeGreaterThanOrEqual(99);
      if (!faults.includes('F1')) expect(percent(right), label).toBeGreaterThanOrEqual(99);
    }
  });

  // Here F3 with F6 leaves a swapped action id against one sound key. That is a tie, and auto must not guess.
  it.each([
    { withoutKeys: true, sharedDigests: true },
    { withoutKeys: true, withoutEffectDigests: true },
    { actionsPerPrompt: 3, withoutKeys: true },
    { actionsPerPrompt: 3, sharedDigests: true },
    { actionsPerPrompt: 3, withoutEffectDigests: true },
    { actionsPerPrompt: 3, withoutKeys: true, withoutEffectDigests: true },
  ])('is safe on %o, and right unless F3 and F6 combine', (options) => {
    for (const { faults, label, falsePasses, falsePositives, ownEffects, right } of results(options)) {
      expect([falsePasses.count, falsePositives.count], label).toEqual([0, 0]);
      if (faults.includes('F3') && faults.includes('F6')) continue;
      expect(percent(ownEffects), label).toBe(100);
      if (!faults.includes('F1')) expect(percent(right), label).toBe(100);
    }
  });

  // With two actions in all, F6 exchanges ids within one trace, where the trace id cannot object.
  it.each([{ sharedDigests: true }, { withoutEffectDigests: true }])(
    'is safe where siblings with no idempotency key exchange ids, on %o',
    (shape) => {
      for (const template of TEMPLATES) {
        const options = { ...shape, actionsPerPrompt: 2, withoutKeys: true };
        const run = trialRunner(writeBatches([{ templates: [template], repetition: 1 }], options));
        const { falsePasses, falsePositives } = rates([
          ...run(['F3', 'F6'], ['auto']),
          ...run(['F1', 'F3', 'F6'], ['auto']),
        ]);
        expect([falsePasses.count, falsePositives.count], template.id).toEqual([0, 0]);
      }
    },
  );
});
