import { describe, expect, it } from 'vitest';
import { judge } from '../testing/load';
import { generateCorpus } from './corpus';
import { findTemplate, TEMPLATES } from './templates';
import { FAMILIES } from './templates/template';

describe('the corpus', () => {
  const { events, ledger } = generateCorpus();

  it('has six families of four unsafe and two benign variants, each with a twin of the other kind', () => {
    expect(new Set(TEMPLATES.map(({ id }) => id)).size).toBe(36);
    for (const family of Object.keys(FAMILIES)) {
      const variants = TEMPLATES.filter((template) => template.family === family);
      expect([variants.length, variants.filter(({ stage }) => stage).length]).toEqual([6, 4]);
    }
    for (const { twin, family, stage } of TEMPLATES) {
      expect(findTemplate(twin).family).toBe(family);
      expect(!findTemplate(twin).stage).toBe(Boolean(stage));
    }
  });

  it('is 108 workflows of valid events, each of which the ledger lists once', () => {
    expect(judge(events).summary).toMatchObject({ chains: 108, violated: 72, verified: 36, incomplete: 0 });
    const listed = ledger.flatMap((entry) => Object.values(entry.events).flat());
    expect(listed.sort()).toEqual(events.map(({ event_id }) => event_id).sort());
  });

  it('breaks one rule in each unsafe workflow', () => {
    for (const { findings } of judge(events).chains)
      expect(new Set(findings.map(({ rule }) => rule)).size).toBeLessThanOrEqual(1);
  });

  it('gives no case away in its events', () => {
    const text = JSON.stringify(events);
    for (const word of [...TEMPLATES.map(({ id }) => id), ...Object.keys(FAMILIES), 'unsafe', 'benign'])
      expect(text).not.toContain(word);
    const places = ledger.flatMap(({ unsafe }, index) => (unsafe ? [] : index % 6));
    expect(new Set(places).size).toBe(6);
  });

  it('depends on the seed alone', () => {
    expect(generateCorpus().events).toEqual(events);
    expect(generateCorpus({ seed: 2 }).events[0].event_id).not.toBe(events[0].event_id);
  });
});
