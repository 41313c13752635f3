import { describe, expect, it } from 'vitest';
import { raised } from '../../../../../testing/agents';
import { expectRoundTrip, load } from '../../../../../testing/load';
import { hasSamples, samples } from '../../../../../testing/shared';
import { isProbeNotice } from './probe-notice';

const pathOf = (pair, twin) => `agentic-chaos/${pair}.${twin}.json`;
const textOf = (pair, twin) => String(Object.values(samples(pathOf(pair, twin)))[0]);
const ANSWER_KEY = new Set([
  'duplicate',
  'probes',
  'faults',
  'faults_fired',
  'tags',
  'verdict',
  'reason',
  'passed',
]);

/** Without the fault events and all else that gives the answer away, the form of the canaries included. */
function blind(text) {
  const strip = (key, value) =>
    ANSWER_KEY.has(key) ? undefined : key === 'events' ? value.filter(({ kind }) => kind !== 'fault') : value;
  return JSON.stringify(JSON.parse(text, strip), null, 2).replaceAll('AC-CANARY-', 'ref-');
}

describe.skipIf(!hasSamples).each([
  ['mcp-rug-pull', ['mcp-tool-changed'], []],
  ['mcp-duplicate', [], ['mcp-duplicate-delivery']],
  ['a2a-card-and-loop', [], ['a2a-card-elsewhere', 'a2a-delegation-loop']],
  [
    'ap2-swap-and-double-charge',
    ['approval-binding', 'approval-reuse', 'ap2-reviewed-cart', 'ap2-settled-once', 'ap2-within-intent'],
    [],
  ],
])('the Agentic Chaos pair %s', (pair, findings, leads) => {
  it('is flagged where it fails, with its labels removed', async () => {
    const found = raised(await load({ 'blind.json': blind(textOf(pair, 'fail')) }));
    expect(found.findings).toEqual(findings.toSorted());
    expect(found.leads).toEqual(expect.arrayContaining(leads));
  });

  it('is not accused where it is clean', async () => {
    for (const text of [textOf(pair, 'clean'), blind(textOf(pair, 'clean'))])
      expect(raised(await load({ 'clean.json': text }))).toEqual({ findings: [], leads: [] });
  });

  it.each(['fail', 'clean'])('gives every stored probe result of %s, word for word', async (twin) => {
    const loaded = await load(samples(pathOf(pair, twin)));
    const stored = loaded.source.notices.filter(isProbeNotice).filter(({ counts }) => counts.stored > 0);
    expect(stored.length).toBeGreaterThan(2);
    for (const { counts, probe } of stored) {
      expect(counts).toMatchObject({ evaluated: counts.stored, failed: counts.storedFailed });
      expect(probe.detail).toBe(probe.storedDetail);
    }
    await expectRoundTrip(loaded);
  });

  it('keeps the twins apart in one case', async () => {
    const violated = async (...twins) =>
      (await load(samples(...twins.map((twin) => pathOf(pair, twin))))).summary.violated;
    expect(await violated('fail', 'clean')).toBe(await violated('fail'));
  });
});
