import { describe, expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const START = Date.UTC(2026, 0, 1);
const alike = { trace_id: 't', args_digest: 'same' };
/** Two calls in one trace with equal arguments. */
const siblings = (all, a = {}, b = {}) => [
  ...workflow('a', { all: { ...alike, ...all }, ...a }),
  ...workflow('b', { all: { ...alike, ...all }, ...b }, START + 1000),
];
const noIds = { action_id: null, idempotency_key: null };
const noEdge = { effect: { parent_id: null } };

describe('the effect of a lost call does not accuse its sibling', () => {
  test.each([
    ['with its own ids', {}, { tool: null }],
    ['with no parent edge', {}, { tool: null, ...noEdge }],
    ['with no ids', noIds, { tool: null }],
    ['with no ids and no parent edge', noIds, { tool: null, ...noEdge }],
    ["with the sibling's action id", {}, { tool: null, effect: { action_id: 'action-a' } }],
    ['with its decision as parent', noIds, { tool: null, effect: { parent_id: 'span-b-decision' } }],
    ['with its decision lost too', {}, { decision: null, tool: null, ...noEdge }],
    ['with its decision lost too, and no ids', noIds, { decision: null, tool: null }],
  ])('%s', (_name, all, lost) => {
    const { summary, chains } = judge(siblings(all, {}, lost));
    expect([summary.violated, chains[0].counts.effect]).toEqual([0, 1]);
  });

  test("a call's own second write is still found beside a lost call", () => {
    const events = siblings({}, {}, { tool: null });
    for (const parent_id of [null, 'a-span-of-no-event']) {
      const again = { ...events[3], event_id: 'again', span_id: 'again', parent_id };
      expect(judge([...events, again]).chains[0].findings.map(({ rule }) => rule)).toEqual(['effect-once']);
    }
  });

  test('a substituted key is still found under an exchanged action id', () => {
    const { chains } = judge([
      ...workflow('a', { effect: { parent_id: null, action_id: 'action-b', idempotency_key: 'other' } }),
      ...workflow('b', { effect: { parent_id: null, action_id: 'action-a' } }, START + 1000),
    ]);
    expect(chains.map(({ verdict }) => verdict)).toEqual(['violated', 'verified']);
  });

  test('an overruled denial is no rival to the call that ran', () => {
    const events = workflow('a', { all: noIds, ...noEdge });
    const denial = { ...events[1], event_id: 'no', span_id: 'no', outcome: 'deny' };
    expect(judge([...events, denial]).summary.verified).toBe(2);
  });
});

describe('among calls with no ids', () => {
  const call = (name, changes = {}, all = {}) =>
    workflow(name, { all: { ...alike, ...noIds, target: 'same', ...all }, ...changes }, START + 1000);
  const elsewhere = (changes) => workflow('z', changes);
  const gone = { decision: null, tool: null };
  const refused = { decision: { outcome: 'deny' }, tool: { status: 'denied' }, effect: null };
  const verdictOfA = (...events) =>
    judge(events.flat()).chains.find(({ events }) => events.tool[0]?.eventId === 'a-tool').verdict;
  const lostCall = (name, changes = {}) => call(name, { tool: null, ...noEdge, ...changes });

  test.each([
    ['two lost calls', call('a', noEdge), [...lostCall('b'), ...lostCall('c')]],
    [
      'a lost call among many denials',
      call('a', noEdge),
      [...[...'defghijklm'].flatMap((name) => call(name, { ...refused, tool: null })), ...lostCall('b')],
    ],
    ['a lost call whose approval has no trace', call('a'), lostCall('b', { decision: { trace_id: null } })],
    [
      'a call that lost its keys',
      call('a'),
      call('b', { tool: { trace_id: null, args_digest: null }, ...noEdge }),
    ],
    [
      'a lost call, where effects name their calls',
      call('a', { effect: null }),
      [...call('b', gone), ...elsewhere({})],
    ],
    [
      'a lost call with other arguments',
      call('a', { effect: null }),
      call('b', gone, { args_digest: 'other' }),
    ],
    ['a lost call, beside a refused one', call('a', refused), call('b', gone)],
    [
      'a lost call with a key of its own, beside a refused one',
      call('a', refused, { idempotency_key: 'a' }),
      call('b', { ...gone, ...noEdge }, { idempotency_key: 'b' }),
    ],
  ])('the effect of %s neither accuses nor verifies', (_name, own, others) => {
    expect(verdictOfA(own, others)).toBe('unverifiable');
  });

  const viaClient = { parent_id: 'a-client-span' };
  const indirect = elsewhere({ effect: { ...viaClient, action_id: null } });
  test.each([
    ['a second write', call('a', noEdge), call('b', { ...gone, ...noEdge })],
    ['a write by a refused call', call('a', { ...refused, ...noEdge }), []],
    ['the same, where effects name other spans', call('a', { ...refused, effect: viaClient }), indirect],
    [
      'other arguments, where effects name other spans',
      call('a', { effect: { ...viaClient, args_digest: 'x' } }),
      indirect,
    ],
    ['another target, under a span in between', call('a', { effect: { ...viaClient, target: 'x' } }), []],
  ])('%s is still found', (_name, own, others) => {
    expect(verdictOfA(own, others)).toBe('violated');
  });

  test("a call's own decision is no rival, though it alone has the effect's trace", () => {
    const [chain] = judge(call('a', { tool: { trace_id: null }, ...noEdge })).chains;
    expect(chain.counts.effect).toBe(1);
  });

  test.each([
    ['equal', {}],
    ['other', { args_digest: 'other', target: 'other' }],
  ])('no loss of events accuses one of two calls with %s arguments', (_name, all) => {
    const events = [...call('a'), ...call('b', {}, all)];
    for (let kept = 1; kept < 2 ** events.length; kept++) {
      const left = events.filter((_, index) => kept & (1 << index));
      const lacks = (id) => !left.some(({ event_id }) => event_id === id);
      // A call beside nothing but a decision of other arguments looks exactly like a substitution.
      if (lacks('a-tool') !== lacks('b-tool') && lacks(lacks('a-tool') ? 'b-decision' : 'a-decision'))
        continue;
      expect(judge(left).summary.violated, left.map(({ event_id }) => event_id).join()).toBe(0);
    }
  });

  test('a call is verified through a span in between', () => {
    expect(verdictOfA(call('a', { effect: viaClient }))).toBe('verified');
  });
});

describe('a call whose decision is lost, beside a decision with no call', () => {
  const all = { trace_id: 't', action_id: null };
  const unkeyed = { idempotency_key: null };
  const verdictBeside = (decision, tool = {}) =>
    judge([
      ...workflow('a', { all, decision, tool: null, effect: null }),
      ...workflow('b', { all, prompt: null, decision: null, tool }, START + 1000),
    ]).chains.find(({ counts }) => counts.tool).verdict;

  test('is not accused by the denial or approval of another call', () => {
    expect(verdictBeside({ outcome: 'deny' })).toBe('unverifiable');
    expect(verdictBeside({ outcome: 'deny', ...unkeyed }, { parent_id: null })).toBe('unverifiable');
    expect(verdictBeside({})).toBe('unverifiable');
  });

  test('is accused by a denial of its arguments, or by an approval of others that nothing rules out', () => {
    const denial = { outcome: 'deny', args_digest: 'digest-b', ...unkeyed };
    expect(verdictBeside(denial, { parent_id: null })).toBe('violated');
    expect(verdictBeside(unkeyed)).toBe('violated');
  });
});
