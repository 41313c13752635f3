import { expect } from 'vitest';
import { Analysis } from '../../src/engine/checks/analysis';
import { checkJson } from '../../src/engine/report/check-json';
import { checkJunit } from '../../src/engine/report/check-junit';
import { checkSarif } from '../../src/engine/report/check-sarif';
import { approved } from '../../src/engine/views/answers/approved';
import { asked, lineOfAuthority } from '../../src/engine/views/answers/asked';
import { coverage } from '../../src/engine/views/answers/coverage';
import { touched } from '../../src/engine/views/answers/touched';
import { describeChain } from '../../src/engine/views/chain';
import { nestedGraph } from '../../src/engine/views/handoffs';
import { chainPage } from '../../src/engine/views/list';
import { chainMatrix } from '../../src/engine/views/matrix';
import { overviewGraph } from '../../src/engine/views/overview';
import { summarise } from '../../src/engine/views/summary';
import { timeline } from '../../src/engine/views/timeline';
import { nearestTwin } from '../../src/engine/views/twin';
import { expectRoundTrip, load } from '../../src/testing/load';
import { pick } from './mutate';

/** What the engine says when it has caught a reader's own exception. */
const CRASH = /reader failed|^Cannot |^\S+ is not |^Maximum call stack/;

/** Asks for the data of every view. */
export function expectViews({ analysis }) {
  const { chains } = summarise(analysis);
  for (const answer of [touched, asked, approved, coverage]) answer(analysis);
  for (const axis of ['time', 'order']) timeline(analysis, {}, { axis, bins: 20 });
  overviewGraph(analysis, {});
  for (const chain of analysis.ordered()) {
    chainMatrix(describeChain(analysis, chain));
    for (const view of [nestedGraph, lineOfAuthority, nearestTwin]) view(analysis, chain);
  }
  expect(chainPage(analysis, {}, 0, chains).rows).toHaveLength(chains);
  expect(JSON.parse([...checkJson(analysis)].join('')).chains).toHaveLength(chains);
  JSON.parse([...checkSarif(analysis)].join(''));
  Array.from(checkJunit(analysis));
}

/** Takes files through everything that an analyst can do with them. `load` checks that the counts add up. */
export async function exercise(files, random, options = {}) {
  const loaded = await load(files, options);
  const { table } = loaded.evidence;
  for (const { id, error, problems, records, rejected } of loaded.sources) {
    if (CRASH.test(error)) throw new Error(error);
    expect(Boolean(error) || records > 0, 'a file gives records, or a reason').toBe(true);
    expect(problems.length > 0, 'a rejection has a cause').toBe(rejected > 0);
    const { size } = loaded.evidence.content(id);
    expect(problems.filter(({ line, offset, length }) => line < 1 || offset + length > size)).toEqual([]);
  }
  expect(loaded.sources.reduce((sum, { events }) => sum + events, 0)).toBe(table.size);
  expectViews(loaded);
  summarise(new Analysis(table, pick(random, ['p0', 'p1', 'p2', 'p3'])));
  if (table.size > 0) await expectRoundTrip(loaded);
  return loaded;
}
