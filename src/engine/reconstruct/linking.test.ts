import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const START = Date.UTC(2026, 0, 1);
const two = (a = {}, b = {}) => [...workflow('a', a), ...workflow('b', b, START + 30)];
const members = ({ events }) =>
  Object.values(events)
    .flat()
    .map(({ eventId }) => eventId);
const faults = ({ faults }) => faults.map(({ fault }) => fault);
const bare = { parent_id: null, idempotency_key: null, args_digest: null };

describe('the vote', () => {
  test('outvotes a swapped action id, which P3 follows', () => {
    const events = two(
      { effect: { parent_id: null, action_id: 'action-b' } },
      { effect: { parent_id: null, action_id: 'action-a' } },
    );
    const [chain] = judge(events).chains;
    expect([chain.verdict, chain.complete, faults(chain)]).toEqual(['verified', false, ['F3', 'F6']]);
    expect(chain.events.effect[0].link.keys).toEqual(['trace_id', 'idempotency_key', 'args_digest']);
    expect(judge(events, 'p3').summary.violated).toBe(2);
  });

  test('does not guess on a tie, and verifies no candidate', () => {
    const stray = {
      ...workflow('a')[3],
      ...bare,
      event_id: 'stray',
      span_id: 'stray',
      action_id: 'action-b',
    };
    const { chains } = judge([...two(), ...workflow('c', {}, START + 60), stray]);
    expect(chains.map(({ verdict }) => verdict)).toEqual([
      'unverifiable',
      'unverifiable',
      'verified',
      'unverifiable',
    ]);
    expect(chains[3].events.effect[0].candidates.map(({ eventId }) => eventId).sort()).toEqual([
      'a-tool',
      'b-tool',
    ]);
    expect(judge([...two({ tool: { target: 'x' } }), stray]).chains[0].verdict).toBe('violated');
  });

  test('a key that fits several calls leaves all of them in doubt', () => {
    const shared = { all: { trace_id: 't' } };
    const stray = { event_id: 'stray', stage: 'effect', trace_id: 't' };
    expect(judge([...two(shared, shared), stray]).summary).toMatchObject({
      verified: 0,
      violated: 0,
      chains: 3,
    });
    expect(judge([...two(shared, shared), { ...stray, trace_id: 'u' }]).summary.verified).toBe(2);
  });

  test("a lost decision is not replaced by a neighbour's, nor a lost tool", () => {
    for (const action_id of [undefined, null]) {
      const all = action_id === null ? { trace_id: 't', action_id } : { trace_id: 't' };
      const { chains } = judge(two({ all }, { all, decision: null }));
      expect(chains.map(({ verdict, missing }) => [verdict, missing.includes('decision')])).toEqual([
        ['verified', false],
        ['unverifiable', true],
      ]);
    }
    const all = { trace_id: 't' };
    expect(judge(two({ all }, { all, tool: null })).summary.violated).toBe(0);
  });

  test("an exchanged action id does not bring a lost call's effect to another", () => {
    const verdictOfA = (effect) =>
      judge(two({}, { tool: null, effect: { action_id: 'action-a', ...effect } })).chains.find(
        ({ counts }) => counts.tool,
      ).verdict;
    expect(verdictOfA({})).toBe('unverifiable');
    expect(verdictOfA({ trace_id: 'trace-a' })).toBe('unverifiable');
    expect(verdictOfA({ trace_id: 'trace-a', idempotency_key: 'key-a' })).toBe('violated');
  });

  test('a digest alone is likeness: it gives leads and no verdict', () => {
    const effect = { parent_id: null, idempotency_key: null, trace_id: null, action_id: null };
    const [chain] = judge(workflow('a', { effect: { ...effect, target: 'b' } })).chains;
    expect([chain.verdict, chain.leads.map(({ rule }) => rule)]).toEqual([
      'unverifiable',
      ['target-binding', 'inferred-link'],
    ]);
  });
});

test('the analyst can confirm or reject a link, and the verdict follows', () => {
  const events = workflow('a', {
    effect: { parent_id: null, idempotency_key: null, trace_id: null, action_id: null, target: 'b' },
  });
  const judged = (action) =>
    judge(events, 'auto', { judgements: [{ child: 'a-effect', parent: 'a-tool', action }] }).chains[0];
  expect(judged('confirm')).toMatchObject({ verdict: 'violated', restsOnAnalyst: true });
  expect(judged('reject')).toMatchObject({
    verdict: 'unverifiable',
    restsOnAnalyst: true,
    missing: ['effect'],
  });
});

test('P0 merges overlapping workflows, and P1 breaks at a trace split', () => {
  expect(members(judge(two(), 'p0').chains.at(-1))).toEqual([
    'b-prompt',
    'b-decision',
    'b-tool',
    'a-effect',
    'b-effect',
  ]);
  const split = workflow('a', { tool: { trace_id: 'new' }, effect: { trace_id: 'new' } });
  expect(judge(split, 'p1').chains.map(members)).toEqual([
    ['a-prompt', 'a-decision'],
    ['a-tool', 'a-effect'],
  ]);
  expect(judge(split, 'p2').chains.map(faults)).toEqual([['F2']]);
});

test('clock skew names the component and the least offset, which an applied offset removes', () => {
  const events = two(
    { effect: { timestamp: '2025-12-31T23:59:58.2Z' } },
    { effect: { timestamp: '2026-01-01T00:00:00.1Z' } },
  );
  expect(judge(events).summary.skews).toMatchObject([
    { component: 'ledger', against: 'billing', leastOffsetMs: 2000, links: 2 },
  ]);
  expect(judge(events, 'auto', { offsets: { ledger: 2000 } }).summary.faults.F4).toBe(0);
});

test('span ids that restart in each trace still link', () => {
  const local = (events) =>
    events.map((event, index) => ({
      ...event,
      span_id: `${index % 4}`,
      parent_id: index % 4 ? `${(index % 4) - 1}` : null,
    }));
  expect(judge(local(two())).summary).toMatchObject({ verified: 2, incomplete: 0 });
});

test('cycles and deep lines of parents end', () => {
  const line = Array.from({ length: 20_000 }, (_, depth) =>
    workflow(`${depth}`, {
      prompt: { origin: 'agent_generated', parent_id: `span-${(depth + 1) % 20_000}-tool` },
    }),
  );
  const loop = [0, 1].map((index) => ({
    event_id: `e${index}`,
    stage: 'effect',
    span_id: `e${index}`,
    parent_id: `e${1 - index}`,
  }));
  expect(judge([...line.flat(), ...loop]).summary).toMatchObject({ chains: 20_002, unverifiable: 20_002 });
});

describe('whatever is lost from benign workflows', () => {
  const names = ['a', 'b', 'c'];
  const events = names.flatMap((name, index) => workflow(name, {}, START + index * 30));
  const losses = fc.array(
    fc.tuple(fc.nat(events.length - 1), fc.constantFrom('event', ...Object.keys(events[2]).slice(3))),
    { maxLength: 25 },
  );
  const damaged = (losses) =>
    events.flatMap((event, index) => {
      const lost = losses.filter(([at]) => at === index).map(([, field]) => field);
      return lost.includes('event')
        ? []
        : Object.fromEntries(Object.entries(event).filter(([field]) => !lost.includes(field)));
    });

  test('none is accused', async () => {
    await fc.assert(
      fc.property(losses, (losses) => judge(damaged(losses)).summary.violated === 0),
      { seed: 1, numRuns: 400 },
    );
  });

  test('the order of timed events changes nothing', async () => {
    const outline = (events, profile) =>
      judge(events, profile).chains.map((chain) => [chain.id, chain.verdict, members(chain), faults(chain)]);
    const property = fc.property(
      losses,
      fc.constantFrom('p0', 'p1', 'p2', 'p3', 'auto'),
      (losses, profile) => {
        const timed = damaged(losses.filter(([, field]) => field !== 'timestamp'));
        expect(outline(timed.toReversed(), profile)).toEqual(outline(timed, profile));
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });
});
