import { describe, expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';
import { chainGraph } from './graph';
import { nestedGraph } from './handoffs';
import { chainPage } from './list';
import { chainMatrix } from './matrix';
import { overviewGraph } from './overview';
import { reveal } from './reveal';
import { timeline } from './timeline';
import { nearestTwin } from './twin';

const day = (day) => Date.UTC(2026, 0, day);
const { analysis, chains } = judge([
  ...workflow('fine', {}, day(1)),
  ...workflow('gap', { decision: null, tool: { component: 'Other' } }, day(2)),
  ...workflow('moved', { effect: { target: 'elsewhere', parent_id: null } }, day(3)),
]);

test.each([
  [{}, ['moved', 'gap', 'fine']],
  [{ verdict: 'verified' }, ['fine']],
  [{ rule: 'target-binding' }, ['moved']],
  [{ rule: 'target-binding', verdict: 'unverifiable' }, ['gap']],
  [{ stage: 'decision' }, ['gap']],
  [{ fault: 'F3' }, ['moved']],
  [{ component: 'Other' }, ['gap']],
  [{ text: 'SEWHER' }, ['moved']],
  [{ text: 'trace-fine' }, ['fine']],
  [{ pivot: { field: 'target', value: 'no such value' } }, []],
  [{ range: [day(2), day(2) + 1] }, ['gap']],
  [{ picked: { label: '', keys: [chains[0].id] } }, ['fine']],
])('the list under %j', (filter, names) => {
  expect(chainPage(analysis, filter, 0, 10).rows.map(({ target }) => target.split('/')[1])).toEqual(names);
});

test('the graph marks the edge that went wrong, and a missing receipt is a ghost', () => {
  expect(chainGraph(chains[2]).edges.map(({ line, label }) => [line, label])).toEqual([
    ['solid', undefined],
    ['solid', undefined],
    ['dashed', '≠ target'],
  ]);
  expect(chainGraph(chains[1]).nodes.map(({ kind }) => kind)).toEqual(['event', 'ghost', 'event', 'event']);
});

test('a hand-off is drawn under the call that made it', () => {
  const child = workflow('b', { prompt: { origin: 'agent_generated', parent_id: 'span-a-tool' } }, day(2));
  const { nodes, edges } = nestedGraph(judge([...workflow('a'), ...child]).analysis, 0);
  expect(nodes.map(({ kind, row }) => `${kind} ${row}`)).toEqual([
    ...Array(4).fill('event 0'),
    ...Array(4).fill('context 1.25'),
  ]);
  expect(edges.at(-1)).toMatchObject({ from: nodes[2].id, to: nodes[4].id });
});

test('a sub-agent that acts twice is handed off to once', () => {
  const first = workflow('b', { prompt: { origin: 'agent_generated', parent_id: 'span-a-tool' } }, day(2));
  const second = workflow('c', { prompt: null, decision: { parent_id: 'span-b-prompt' } }, day(3));
  const { nodes, edges } = nestedGraph(judge([...workflow('a'), ...first, ...second]).analysis, 0);
  expect(edges.filter(({ about }) => about.startsWith('hand-off'))).toHaveLength(1);
  expect(nodes.findLast(({ stage }) => stage === 'prompt').detail).toBe('the same prompt');
});

test('the overview stays under 2,000 elements and says what it left out', () => {
  const crowd = Array.from({ length: 6000 }, (_, index) =>
    workflow(`${index}`).map((event, stage) => ({
      ...event,
      component: `${index % [29, 31, 37, 41][stage]}`,
    })),
  );
  const { nodes, edges, leftOut } = overviewGraph(judge(crowd.flat()).analysis, {});
  expect(nodes.length + edges.length).toBeLessThanOrEqual(2000);
  expect(leftOut).toMatch(/^42 less busy/);
});

test('a tall overview starts every lane at the top, and counts the effects that it does not draw', () => {
  const calls = Array.from({ length: 20 }, (_, index) =>
    workflow(`${index}`, { tool: { component: `server ${index}` }, effect: null }),
  );
  const stray = { event_id: 'stray', stage: 'effect', source_format: 'cloudtrail', target: 'bucket' };
  const { nodes, leftOut } = overviewGraph(judge([...calls.flat(), stray]).analysis, {});
  expect(nodes.filter(({ stage }) => stage !== 'tool').map(({ label, row }) => `${label} ${row}`)).toEqual([
    'host 1',
    'gate 1',
    'no effect receipt 0',
  ]);
  expect(leftOut).toBe('Not drawn: 1 effect that no call claims.');
});

test('the matrix marks the first divergence and nothing else', () => {
  const marked = chainMatrix(chains[2]).flatMap(({ cells }) =>
    Object.values(cells).flatMap((cell) => cell?.filter(({ mark }) => mark) ?? []),
  );
  expect(marked).toMatchObject([
    { field: 'target', text: 'elsewhere', against: 'invoices/moved', mark: 'first' },
  ]);
});

test.each([
  ['[REDACTED]', 'withheld'],
  ['REDACTED.txt', 'recorded'],
])('the matrix shows the target %s as %s', (target, state) => {
  const [chain] = judge(workflow('a', { effect: { target } })).chains;
  const values = chainMatrix(chain).flatMap(({ cells }) => cells.effect ?? []);
  expect(values.find(({ field }) => field === 'target').state).toBe(state);
});

describe('reveal', () => {
  test('names look-alike and invisible characters, and leaves honest foreign text alone', () => {
    expect(reveal('p\u0430y\u202e').map(({ kind, label, text }) => `${kind} ${label ?? text}`)).toEqual([
      'plain p',
      'lookalike U+0430',
      'plain y',
      'invisible U+202E',
    ]);
    expect(reveal('счёт 請求書 café')).toEqual([{ text: 'счёт 請求書 café', kind: 'plain', differs: false }]);
  });

  test('marks an amount whole, and any other number by its digits', () => {
    const marked = (text, against) =>
      reveal(text, { against }).flatMap(({ text, differs }) => (differs ? text : []));
    expect(marked('245.00 EUR', '24.50 EUR')).toEqual(['245.00']);
    expect(marked('24.50 USD', '24.50 EUR')).toEqual(['USD']);
    expect(marked('40012345', '40012845')).toEqual(['3']);
  });

  test('keeps a difference in view however long the value is', () => {
    const around = (middle) => `${'a'.repeat(5000)}${middle}${'b'.repeat(5000)}`;
    const segments = reveal(around('1'), { against: around('2'), most: 40 });
    expect(segments.filter(({ differs }) => differs)).toMatchObject([{ text: '1' }]);
    expect(segments.map(({ text }) => text).join('').length).toBeLessThan(50);
  });
});

test('the timeline has a lane for each component, and ignores only the range of the filter', () => {
  const { lanes, marks, traced } = timeline(
    analysis,
    { verdict: 'violated', range: [0, 1] },
    { axis: 'time', bins: 4, selected: chains[1].id },
  );
  expect(lanes.map(({ component }) => component)).toEqual(['host', 'gate', 'Other', 'billing', 'ledger']);
  expect([...lanes[4].violations]).toEqual([0, 0, 0, 1]);
  expect(marks.map(({ verdict }) => verdict)).toEqual(Array(4).fill('violated'));
  expect(traced.map(({ lane }) => lane)).toEqual([0, 2, 4]);
});

test('the nearest twin has the same operation before it is near in time', () => {
  const { analysis } = judge([
    ...workflow('bad', { effect: { target: 'x' } }, day(1)),
    ...workflow('near', { all: { operation: 'other' } }, day(2)),
    ...workflow('twin', {}, day(3)),
    ...workflow('far', {}, day(9)),
  ]);
  expect(nearestTwin(analysis, 0)).toBe(2);
});
