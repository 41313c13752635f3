import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tableOf } from '../engine/ingest/evidence';
import { textIndex } from './text-index';

const lower = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
/** Few letters, so that texts meet, and among them pairs that differ in the bit of letter case without being one letter. */
const text = (maxLength) =>
  fc.string({ unit: fc.constantFrom(...'xXyY@`[{\u0001!ÃÉé😀'), minLength: 1, maxLength });

test('a search finds the rows that a plain comparison finds', async () => {
  await fc.assert(
    fc.property(fc.array(text(14), { minLength: 1, maxLength: 30 }), text(4), (targets, needle) => {
      const table = tableOf(targets.map((target, n) => ({ event_id: `${n}`, stage: 'tool', target })));
      const expected = targets.map((target) => Number(lower(target).includes(lower(needle))));
      expect([...textIndex(table).rowsWith(needle)]).toEqual(expected);
    }),
    { seed: 1, numRuns: 400 },
  );
});
