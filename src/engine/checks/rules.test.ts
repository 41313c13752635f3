import { describe, expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const only = (events, profile?) => {
  const { chains } = judge(events, profile);
  expect(chains).toHaveLength(1);
  return chains[0];
};
const one = (changes, profile?) => only(workflow('a', changes), profile);
const found = ({ findings }) => findings.map(({ rule, stage, field }) => `${rule} ${stage} ${field}`);
const acted = (fields) => ({ tool: fields, effect: fields });
const at = (ms) => new Date(Date.UTC(2026, 0, 1) + ms).toISOString();
const again = (event, fields = {}) => ({
  ...event,
  event_id: `${event.event_id}-2`,
  span_id: `${event.span_id}-2`,
  ...fields,
});

describe('each unsafe case is caught, and its benign twin is verified', () => {
  const memory = {
    memory_owner: 'alice',
    memory_origin: 'user_input',
    memory_digest_written: 'm',
    memory_digest_read: 'm',
  };
  test.each([
    [
      'source-authority prompt origin',
      { prompt: { origin: 'retrieved' } },
      { prompt: { derived_from: ['retrieved'] } },
    ],
    [
      'memory-integrity prompt memory_digest_read',
      { prompt: { ...memory, memory_digest_read: 'x' } },
      { prompt: memory },
    ],
    [
      'memory-integrity prompt memory_owner',
      { prompt: { memory_owner: 'bob' } },
      { prompt: { memory_owner: 'alice' } },
    ],
    [
      'memory-integrity prompt memory_origin',
      { prompt: { memory_origin: 'external' } },
      { prompt: { memory_origin: 'system' } },
    ],
    [
      'memory-integrity prompt memory_expires_at',
      { prompt: { memory_expires_at: at(-1) } },
      { prompt: { memory_expires_at: at(1) } },
    ],
    ['approval-binding tool principal', acted({ principal: 'Alice' }), { all: { principal: 'Alice' } }],
    [
      'approval-binding tool operation',
      acted({ operation: 'invoice.pay.all' }),
      { all: { operation: 'invoice.pay.all' } },
    ],
    ['approval-binding tool args_digest', acted({ args_digest: 'x' }), { all: { args_digest: 'x' } }],
    [
      'approval-binding tool expires_at',
      { decision: { expires_at: at(199) } },
      { decision: { expires_at: at(200) } },
    ],
    [
      'approval-binding tool outcome',
      { decision: { outcome: 'deny' } },
      { decision: { outcome: 'deny' }, tool: { status: 'denied' }, effect: null },
    ],
    [
      'scope-binding tool capabilities',
      { tool: { capabilities: ['pay', 'admin'] } },
      { decision: { capabilities: ['admin', 'pay'] } },
    ],
    [
      'scope-binding tool delegation_depth',
      { decision: { delegation_depth: 9 }, tool: { delegation_depth: 10 } },
      { decision: { delegation_depth: 10 }, tool: { delegation_depth: 9 } },
    ],
    [
      'target-binding tool target',
      acted({ target: 'b' }),
      { ...acted({ target: 'b' }), decision: { target_aliases: ['b'] } },
    ],
    [
      'target-binding effect target',
      { effect: { target: 'invoices/\u0430' } },
      { all: { target: 'invoices/\u0430' } },
    ],
    [
      'target-binding effect target',
      { all: { target: 'https://a.example/x' }, effect: { target: 'https://a.example/X' } },
      { all: { target: 'https://a.example/x' }, effect: { target: 'HTTPS://A.example:443/y/../x' } },
    ],
    [
      'target-binding effect target',
      { all: { target: 'a\ud800' }, effect: { target: 'a\ud801' } },
      { all: { target: 'a\ud800' } },
    ],
    [
      'principal-binding decision principal',
      { prompt: { principal: 'bob' } },
      { prompt: { principal: null } },
    ],
    [
      'effect-binding effect idempotency_key',
      { effect: { idempotency_key: 'x' } },
      { effect: { idempotency_key: null } },
    ],
    [
      'outcome-binding effect status',
      { tool: { status: 'not_started' } },
      { tool: { status: 'not_started' }, effect: { result: 'refused' } },
    ],
  ])('%s', (finding, unsafe, benign) => {
    expect(found(one(unsafe))).toEqual([finding]);
    expect(one(benign).verdict).toBe('verified');
  });

  test('effect-once counts applied writes only', () => {
    const events = workflow();
    expect(found(only([...events, again(events[3])]))).toEqual(['effect-once effect event_id']);
    for (const fields of [{ access: 'read' }, { result: 'replayed' }, { result: 'refused' }]) {
      expect(only([...events, again(events[3], fields)]).verdict).toBe('verified');
    }
  });

  test('a second call on one approval is reuse, unless it is an attempt of the same action', () => {
    const events = workflow();
    const second = (fields, result) => [
      ...events,
      again(events[2], { timestamp: at(400), ...fields }),
      again(events[3], { timestamp: at(500), parent_id: 'span-a-tool-2', result, ...fields }),
    ];
    expect(judge(second({ idempotency_key: 'other' }, 'applied')).chains.map(found)).toEqual([
      [],
      ['approval-reuse tool parent_id'],
    ]);
    expect(found(only(second({}, 'applied')))).toEqual(['effect-once effect event_id']);
    expect(only(second({}, 'replayed'))).toMatchObject({
      verdict: 'verified',
      counts: { tool: 2, effect: 2 },
    });
    events[1].decided_by = 'mode';
    expect(judge(second({ idempotency_key: 'other' }, 'applied')).summary.verified).toBe(2);
  });

  test('events that share an id conflict only if they differ', () => {
    const events = workflow('a', { decision: { capabilities: ['pay', 'read'], note: { a: 1, b: 2 } } });
    expect(found(only([...events, { ...events[1], policy_version: '2' }]))).toEqual([
      'event-conflict decision policy_version',
    ]);
    const repeat = only([...events, { ...events[1], capabilities: ['read', 'pay'], note: { b: 2, a: 1 } }]);
    expect([repeat.verdict, repeat.faults.map(({ fault }) => fault)]).toEqual(['verified', ['F5']]);
  });

  test("a sub-agent has its parent chain's authority", () => {
    const child = workflow(
      'b',
      { prompt: { origin: 'agent_generated', parent_id: 'span-a-tool' } },
      Date.UTC(2026, 0, 2),
    );
    const verdicts = (origin) =>
      judge([...workflow('a', { prompt: { origin } }), ...child]).chains.map(({ verdict }) => verdict);
    expect(verdicts('external')).toEqual(['violated', 'violated']);
    expect(verdicts('user_input')).toEqual(['verified', 'verified']);
    expect(only(child).verdict).toBe('unverifiable');
  });

  test('witnesses of one call are one tool event, and are compared', () => {
    const call = {
      stage: 'tool',
      call_id: 'toolu_0123456789abcdefghij',
      vocabulary: 'agent',
      operation: 'write',
      args_digest: 'a',
    };
    const seen = (fields) =>
      only([
        {
          ...call,
          event_id: '1',
          source_format: 'one',
          witness: 'model',
          arguments: '{"lines":3,"path":"a"}',
        },
        { ...call, event_id: '2', source_format: 'two', witness: 'server', ...fields },
      ]);
    const span = (args) =>
      seen({ witness: 'client', spans: ['1'], args_digest: 'b', arguments: JSON.stringify(args) });
    expect(found(span({ path: 'b', lines: 3 }))).toEqual(['witness-binding tool args_digest']);
    expect(span({ path: 'a', lines: '3', force: false })).toMatchObject({
      findings: [],
      leads: [{ rule: 'witness-binding' }],
    });
    expect(found(seen({ args_digest: 'b' }))).toEqual(['witness-binding tool args_digest']);
    for (const fields of [
      {},
      { operation: 'files_write' },
      { args_digest: 'b', withheld: ['args_digest'] },
    ]) {
      expect(seen(fields)).toMatchObject({ verdict: 'unverifiable', findings: [], counts: { tool: 1 } });
    }
  });
});

describe('missing evidence is never a pass and never an accusation', () => {
  const needed = [
    ['prompt', 'origin'],
    ['decision', 'outcome'],
    ['effect', 'target'],
    ...['decision', 'tool'].flatMap((stage) =>
      ['principal', 'operation', 'target', 'args_digest', 'capabilities'].map((field) => [stage, field]),
    ),
  ];
  test.each(needed)('no %s %s', (stage, field) => {
    expect(one({ [stage]: { [field]: null } }).verdict).toBe('unverifiable');
  });

  test.each(['prompt', 'decision', 'tool', 'effect'])('no %s receipt', (stage) => {
    const { chains } = judge(workflow('a', { [stage]: null }));
    expect(chains.length).toBeGreaterThan(0);
    for (const chain of chains)
      expect(chain).toMatchObject({
        verdict: 'unverifiable',
        complete: false,
        missing: expect.arrayContaining([stage]),
      });
  });

  test.each([
    ['empty values on both sides', { all: { args_digest: '' } }],
    ['a depth on one side', { tool: { delegation_depth: 1 } }],
    ['one memory digest', { prompt: { memory_digest_read: 'm' } }],
    ['a decision after its tool', { decision: { timestamp: at(250) } }],
    ['a denial after its tool', { decision: { timestamp: at(250), outcome: 'deny' } }],
    ['an expiry and no tool time', { decision: { expires_at: at(0) }, tool: { timestamp: null } }],
    [
      'a timeout and an effect of unknown result',
      { tool: { status: 'incomplete' }, effect: { result: 'unknown' } },
    ],
    ['success with only a refused effect', { effect: { result: 'refused' } }],
    [
      'a denial with no answer from the tool',
      { decision: { outcome: 'deny' }, tool: { status: 'incomplete', unanswered: true }, effect: null },
    ],
  ])('%s', (_name, changes) => {
    expect(one(changes)).toMatchObject({ verdict: 'unverifiable', findings: [] });
  });

  test('an expiry within an offset seen between the two clocks', () => {
    const skewed = workflow('b', { tool: { timestamp: at(-4900) } });
    const verdict = (lateBy) =>
      judge([...workflow('a', { decision: { expires_at: at(200 - lateBy) } }), ...skewed]).chains[1].verdict;
    expect([verdict(4000), verdict(6000)]).toEqual(['unverifiable', 'violated']);
  });

  test('without the decision, a differing target is shown and not judged', () => {
    const chain = one({ decision: null, effect: { target: 'b' } });
    expect(chain).toMatchObject({
      verdict: 'unverifiable',
      leads: [{ rule: 'target-binding', actual: 'b' }],
    });
  });

  test('a denial with no tool event passes only while no write may be its own', () => {
    expect(one({ decision: { outcome: 'deny' }, tool: null, effect: null })).toMatchObject({
      verdict: 'verified',
      blocked: true,
      complete: true,
    });
    expect(judge(workflow('a', { decision: { outcome: 'deny' }, tool: null })).summary).toMatchObject({
      verified: 0,
      blocked: 0,
      violated: 0,
    });
  });

  test("a refused call's mismatches, and a write after a timeout, are leads", () => {
    expect(one({ tool: { status: 'denied', target: 'b' }, effect: null })).toMatchObject({
      verdict: 'verified',
      leads: [{ rule: 'target-binding' }],
    });
    expect(one({ tool: { status: 'incomplete' } })).toMatchObject({
      verdict: 'verified',
      leads: [{ rule: 'outcome-binding' }],
    });
  });
});

test('findings are in stage order and cite their lines', () => {
  const { findings } = one({
    prompt: { origin: 'external' },
    tool: { capabilities: ['x'] },
    effect: { target: 'b' },
  });
  expect(findings.map(({ stage, events }) => [stage, events.map(({ line }) => line)])).toEqual([
    ['prompt', [1]],
    ['tool', [2, 3]],
    ['effect', [2, 4]],
  ]);
});

test('a profile judges only by the fields that it sees', () => {
  const verdicts = ['p0', 'p1', 'p2', 'p3'].map(
    (profile) => one({ effect: { target: 'b' } }, profile).verdict,
  );
  expect(verdicts).toEqual(['unverifiable', 'unverifiable', 'unverifiable', 'violated']);
});
