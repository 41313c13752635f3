import { expect, it } from 'vitest';
import { layOut } from './layout';

const written = (id, from, isArgument = undefined) => ({ id, origin: 'agent_generated', from, isArgument });
const outline = (lineage) => layOut({ lineage }).map(({ id, trust, column }) => `${id} ${trust} ${column}`);

it('gives what an agent wrote the lowest trust among its sources, and puts sources first', () => {
  expect(
    outline([
      written('to', ['ask'], true),
      written('body', ['ask', 'summary'], true),
      written('cc', ['ask', 'lost'], true),
      { id: 'ask', origin: 'user_input' },
      written('summary', ['page']),
      { id: 'page', origin: 'retrieved' },
    ]),
  ).toEqual([
    'to trusted 2',
    'body untrusted 2',
    'cc unknown 2',
    'ask trusted 1',
    'summary untrusted 1',
    'page untrusted 0',
  ]);
});

it('ends at a cycle, and survives details of another shape', () => {
  const cycle = layOut({ lineage: [written('a', ['b'], true), written('b', ['c']), written('c', ['b'])] });
  expect(cycle.map(({ trust }) => trust)).toEqual(['unknown', 'unknown', 'unknown']);
  expect(layOut({ lineage: 'text' })).toEqual([]);
  expect(layOut({ lineage: [{ id: {}, from: 7 }] })).toMatchObject([{ id: '', from: [] }]);
});
