import { Analysis } from '../../../src/engine/checks/analysis';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { PROFILES } from '../../../src/engine/model/words';
import { approved } from '../../../src/engine/views/answers/approved';
import { asked } from '../../../src/engine/views/answers/asked';
import { coverage } from '../../../src/engine/views/answers/coverage';
import { touched } from '../../../src/engine/views/answers/touched';
import { describeChain } from '../../../src/engine/views/chain';
import { contractEvents } from '../../../src/engine/views/events';
import { nestedGraph } from '../../../src/engine/views/handoffs';
import { chainPage } from '../../../src/engine/views/list';
import { chainMatrix } from '../../../src/engine/views/matrix';
import { overviewGraph } from '../../../src/engine/views/overview';
import { reveal } from '../../../src/engine/views/reveal';
import { summarise } from '../../../src/engine/views/summary';
import { timeline } from '../../../src/engine/views/timeline';
import { nearestTwin } from '../../../src/engine/views/twin';
import { workflow } from '../../../src/testing/workflow';
import { SCALE, timed } from '../measure';

const START = Date.UTC(2026, 0, 1);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const each = (changes) => (count) =>
  times(count, (index) => workflow(`${index}`, changes(index, count), START + index * 50));
const loose = { parent_id: null, action_id: null, idempotency_key: null };
const another = (event, index, fields = {}) => ({
  ...event,
  event_id: `x${index}`,
  span_id: `x${index}`,
  ...fields,
});

/** Each takes the number of its repeated thing. */
const SHAPES = {
  'ordinary workflows': each(() => ({})),
  'one trace that holds everything, with no edges': each(() => ({
    all: { ...loose, trace_id: 't', args_digest: 'd' },
  })),
  'effects on one tool': (count) => [
    ...workflow(),
    ...times(count, (index) => another(workflow()[3], index, { target: `${index}` })),
  ],
  'attempts of one action': (count) => [
    ...workflow(),
    ...times(count, (index) => another(workflow()[2], index)),
  ],
  'one parent chain of sub-agents': each((index) => ({
    prompt: index ? { origin: 'agent_generated', parent_id: `span-${index - 1}-tool` } : {},
  })),
  'one cycle of parents': each((index, count) => ({
    prompt: { origin: 'agent_generated', parent_id: `span-${(index + 1) % count}-tool` },
  })),
  'every chain violated': each(() => ({ tool: { args_digest: 'other' }, effect: { target: 'other' } })),
  'equal timestamps': each(() => ({ all: { timestamp: START } })),
  'one event id for everything': each(() => ({ all: { event_id: 'same' } })),
  'one prompt, repeated for each action': each(() => ({
    prompt: workflow('shared')[0],
    decision: { parent_id: 'span-shared-prompt' },
  })),
  'a value of 100 bytes for each': (count) =>
    workflow('a', {
      all: { target: 'ab'.repeat(count * 50) },
      effect: { target: `${'ab'.repeat(count * 50)}c` },
    }),
};

function chainView(analysis) {
  const chain = analysis.chainOfKey(chainPage(analysis, {}, 0, 1).rows[0].id);
  nestedGraph(analysis, chain);
  for (const { cells } of chainMatrix(describeChain(analysis, chain))) {
    for (const { text, against } of Object.values(cells).flatMap((cell) => cell ?? []))
      reveal(text, { against });
  }
  nearestTwin(analysis, chain);
}

const VIEWS = {
  list: (analysis) => [
    summarise(analysis),
    chainPage(analysis, {}, 0, 80),
    chainPage(analysis, { text: 'ces/1' }, 0, 80),
  ],
  chain: chainView,
  overview: (analysis) => overviewGraph(analysis, {}),
  timeline: (analysis) => timeline(analysis, {}, { axis: 'time', bins: 160 }),
  answers: (analysis) => [touched, asked, approved, coverage].map((answer) => answer(analysis)),
  convert: (analysis) => Array.from(contractEvents(analysis.recorded), () => 0),
};

async function measure(events) {
  const evidence = new Evidence(blobHost);
  const handle = new Blob(events.map((event) => `${JSON.stringify(event)}\n`));
  const file = new Blob([await handle.arrayBuffer()]);
  const figures = { read: await timed(() => evidence.add([{ name: 'shape', handle: file }])) };
  const analyses = {};
  for (const profile of PROFILES)
    figures[profile] = await timed(() =>
      Object.assign(analyses, { [profile]: new Analysis(evidence.table, profile) }),
    );
  for (const [name, view] of Object.entries(VIEWS)) figures[name] = await timed(() => view(analyses.auto));
  return figures;
}

/** Reading, the five profiles and every view's data, on one thread. Ten times the input should take about ten times as long. */
export default async function (report) {
  const size = 100_000 * SCALE;
  await measure(SHAPES['ordinary workflows'](size / 10));
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [small, large] = [await measure(shape(size / 10)), await measure(shape(size))];
    const total = (figures) => Object.values(figures).reduce((sum, ms) => sum + ms, 0);
    const [slowest, ms] = Object.entries(large).sort(([, a], [, b]) => b - a)[0];
    report(
      `${size.toLocaleString('en')} × ${name}`,
      `${total(large).toFixed(0)} ms, ${(total(large) / total(small)).toFixed(1)} × a tenth of it; most in ${slowest} (${ms.toFixed(0)} ms)`,
      'about 10 ×',
    );
  }
}
