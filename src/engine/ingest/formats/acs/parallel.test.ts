import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AcsSession, findingsOf, stateCounts } from '../../../../testing/acs';
import { jsonl, load } from '../../../../testing/load';

const CALLS = 9;

/** The requests and answers of a session, in the order in which they were chained. */
function exchanges() {
  const acs = new AcsSession('session-1', { sign: null });
  for (let index = 0; index < CALLS; index++) acs.request('files.read', { path: `/file-${index}` });
  return acs.lines.map(({ envelope }) => envelope);
}

/** `q3` is the fourth request to be chained, and `a3` its answer. */
function logOf(order) {
  const all = exchanges();
  return order.split(' ').map((name) => all[2 * Number(name[1]) + (name[0] === 'a' ? 1 : 0)]);
}
const check = (lines) => load({ 'acs.jsonl': jsonl(lines) });

describe('the audit chain under parallel hooks', () => {
  it.each([
    ['an answer beyond the end of the file', 'q0 a0 q1 a1 q3 q2 a3', { valid: 3 }],
    ['a request that timed out and was chained late', 'q0 a0 q2 q1 a1 q3 a3', { valid: 3 }],
    ['two lost answers, chained in the other order', 'q0 a0 q2 q1 q3 a3', { valid: 2 }],
    ['a rotation between two overlapping requests', 'q3 q2 a2 a3 q4 a4', { valid: 2, unchecked: 1 }],
    ['a rotation between a request and its answer', 'q2 a2 a3 q4 a4 q5 a5', { valid: 1, unchecked: 2 }],
  ])('is not broken by %s', async (_name, order, counts) => {
    expect(stateCounts((await check(logOf(order))).source, 'acs-chain')).toEqual(counts);
  });

  it.each([
    ['an exchange removed beside a lost answer', 'q0 a0 q1 q3 a3'],
    ['a request removed from a whole session', 'q0 a0 q1 a1 a2 q3 a3'],
    ['an exchange removed from a rotated file', 'q2 a2 q3 a3 q5 a5'],
    ['a request moved behind the answer that extends it', 'q0 a0 q1 a1 q3 a3 q2'],
  ])('is broken by %s', async (_name, order) => {
    expect(findingsOf(await check(logOf(order))).map(({ rule }) => rule)).toEqual(['acs-chain']);
  });

  it('accuses no stretch of an honest log', async () => {
    const spans = fc.array(fc.integer({ min: 1, max: 25 }), { minLength: 2 * CALLS, maxLength: 2 * CALLS });
    const holds = async (reach, start, length) => {
      const log = exchanges()
        .map((line, index) => ({ line, at: 10 * (index >> 1) + (index % 2 ? 1 : -1) * reach[index] }))
        // Nothing overlaps the start of a session.
        .map(({ line, at }, index) => ({ line, at: index < 2 ? index - 100 : at }))
        .sort((a, b) => a.at - b.at)
        .map(({ line }) => line);
      expect(findingsOf(await check(log.slice(start, start + length)))).toEqual([]);
    };
    await fc.assert(fc.property(spans, fc.nat(8), fc.integer({ min: 4, max: 18 }), holds), {
      seed: 1,
      numRuns: 150,
    });
  }, 30000);
});
