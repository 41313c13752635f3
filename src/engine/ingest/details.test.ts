import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dictionary } from '../model/dictionary';
import { DetailCodes } from './details';

test.each([
  ['few', fc.constantFrom(undefined, null, 1, '1', true, 'true', [1])],
  ['ever new', fc.uuid()],
])('details with %s values are stored as their JSON, whatever came before', async (_, value) => {
  const strings = new Dictionary();
  const codes = new DetailCodes(strings);
  const details = fc.dictionary(fc.constantFrom('a', 'b', 'c'), value);
  for (const one of await fc.sample(details, { seed: 1, numRuns: 3000 })) {
    const isEmpty = Object.values(one).every((member) => member === undefined);
    expect(strings.text(codes.of(one))).toBe(isEmpty ? '' : JSON.stringify({ details: one }));
  }
});
