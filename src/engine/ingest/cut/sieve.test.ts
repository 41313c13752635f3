import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonl } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';
import { Analysis } from '../../checks/analysis';
import { Dictionary } from '../../model/dictionary';
import { emptyTally } from '../../model/source';
import { tableOf } from '../evidence';
import { blobHost, inPlaceParsers } from '../host';
import { SourceMerger } from '../merge';
import { OUTSIDE_THE_CUT } from './keep-rows';
import { sift } from './sieve';

const HOUR = 3_600_000;
const START = Date.UTC(2026, 0, 1);
const at = (ms) => ({ ms: START + ms, ns: 0 });

/** Cuts a file that is read in slices of a few lines each. */
async function cut(events, wanted, step = 700) {
  const handle = new Blob([jsonl(events)]);
  const jobs = [];
  for (let start = 0; start < handle.size; start += step)
    jobs.push({ handle, format: 'contract', options: {}, start, end: Math.min(handle.size, start + step) });
  const parsers = inPlaceParsers(blobHost);
  let reads = 0;
  const run = (...job) => {
    reads++;
    return parsers.run(...job);
  };
  const source = emptyTally();
  const merger = new SourceMerger(new Dictionary(), source);
  for (const result of await sift(wanted, jobs, { ...parsers, capacity: 2, run })) merger.add(result);
  const kept = [...merger.rows().line].map((line) => events[line - 1]);
  return { kept, ids: kept.map(({ event_id }) => event_id), source, rereads: reads - jobs.length };
}

const hours = (...names) => names.flatMap((name, hour) => workflow(name, {}, START + hour * HOUR));
const whole = (name) => workflow(name).map(({ event_id }) => event_id);

test('a window that touches one event keeps its whole chain, and counts the rest', async () => {
  const { ids, source, rereads } = await cut(hours('a', 'b', 'c'), {
    since: at(HOUR + 300),
    until: at(HOUR + 300),
  });
  expect(ids).toEqual(whole('b'));
  expect(source).toMatchObject({ records: 12, used: 4, events: 4, ignored: { [OUTSIDE_THE_CUT]: 8 } });
  expect(rereads).toBeLessThanOrEqual(2);
});

test('a window between chains keeps nothing, to the nanosecond', async () => {
  const window = { since: { ms: START + 300, ns: 1 }, until: { ms: START + HOUR - 1, ns: 999_999 } };
  expect((await cut(hours('a', 'b'), window)).ids).toEqual([]);
});

test('a trace is followed across a split, and must also lie in the window', async () => {
  const split = { trace_id: 'new', action_id: undefined };
  const events = [...workflow('a', { tool: split, effect: split }), ...workflow('b')];
  expect((await cut(events, { traces: ['new'] })).ids).toEqual(whole('a'));
  expect((await cut(events, { traces: ['new'], since: at(HOUR) })).ids).toEqual([]);
});

test('an event with no time is not ruled out by one', async () => {
  const events = [...workflow('a', { all: { timestamp: undefined } }), ...workflow('b')];
  expect((await cut(events, { since: at(HOUR) })).ids).toEqual(whole('a'));
});

test('imported effects of about the same time come along, and lead no further', async () => {
  const effect = (id, ms) => ({
    event_id: id,
    stage: 'effect',
    source_format: 'audit',
    timestamp: new Date(START + ms).toISOString(),
  });
  const events = [effect('near', -1000), ...workflow('a'), effect('far', HOUR), ...workflow('b')];
  expect((await cut(events, { traces: ['trace-a'] })).ids).toEqual(['near', ...whole('a')]);
});

test('whatever keys are lost or crossed, a chain has the verdict that it has in the whole archive', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const fields = [
    'trace_id',
    'parent_id',
    'action_id',
    'idempotency_key',
    'args_digest',
    'event_id',
    'target',
  ];
  const damage = fc.tuple(fc.nat(19), fc.constantFrom(...fields), fc.option(fc.nat(19), { freq: 2 }));
  const verdicts = (events, ids) => {
    const analysis = new Analysis(tableOf(events));
    const { recorded, chains } = analysis;
    return analysis
      .ordered()
      .map((chain) => [analysis.verdict(chain), ...chains.rows(chain).map((row) => recorded.eventId(row))])
      .filter((chain) => chain.some((id) => ids.includes(id)));
  };
  await fc.assert(
    fc.property(fc.array(damage, { maxLength: 14 }), async (damages) => {
      const events = hours(...names);
      for (const [index, field, from] of damages)
        events[index][field] = events[from]?.[field] ?? (field === 'event_id' ? `e${index}` : undefined);
      const seeds = events.slice(8, 12).map(({ event_id }) => event_id);
      const { kept } = await cut(events, { since: at(2 * HOUR), until: at(2 * HOUR + 300) });
      expect(verdicts(kept, seeds)).toEqual(verdicts(events, seeds));
    }),
    { seed: 1, numRuns: 150 },
  );
});
