import { expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { CHUNK_BYTES } from './bytes';

const call = { operation: 'tool', target: 'target' };
const mapping = JSON.stringify({
  tracebind_mapping: 1,
  name: 'gate',
  input: 'json',
  requires: ['tool'],
  events: [
    { stage: 'decision', fields: { ...call, outcome: 'outcome' } },
    { stage: 'tool', fields: { ...call, event_id: 'id' } },
    { stage: 'effect', fields: { operation: 'tool', target: 'first' } },
    {
      stage: 'effect',
      where: [{ path: 'second', exists: true }],
      fields: { operation: 'tool', target: 'second' },
    },
  ],
});
const record = (more) => ({ tool: 'write', target: 'a', outcome: 'allow', first: 'a', ...more });

/** For each chain, its lines and the rules that it violates. */
async function chainsOf(records, between = '') {
  const { analysis, chains } = await load(
    { log: records.map((one) => jsonl([one])).join(between) },
    { mappings: [mapping] },
  );
  const { table } = analysis;
  return chains
    .map(({ id, findings }) => [
      analysis.chains
        .rows(analysis.chainOfKey(id))
        .map((row) => table.ref(row).line)
        .join(''),
      ...new Set(findings.map(({ rule }) => rule)),
    ])
    .sort();
}

test.each([
  ['side by side', ''],
  ['in different slices', ' '.repeat(CHUNK_BYTES).concat('\n')],
])('identical records %s are actions of their own', async (_where, between) => {
  const second = between ? '3' : '2';
  expect(await chainsOf([record(), record()], between)).toEqual([['111'], [second.repeat(3)]]);
  const twice = record({ second: 'a' });
  expect(await chainsOf([twice, twice], between)).toEqual([
    ['1111', 'effect-once'],
    [second.repeat(4), 'effect-once'],
  ]);
});

test("an id that a log states twice does not part a call from its record's decision", async () => {
  const [allowed, denied] = await chainsOf([
    record({ id: 1 }),
    record({ id: 1, tool: 'drop', outcome: 'deny' }),
  ]);
  expect([allowed[0], denied[0]]).toEqual(['111', '222']);
  expect([allowed, denied].map((found) => found.includes('approval-binding'))).toEqual([false, true]);
});
