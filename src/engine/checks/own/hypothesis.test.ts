import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { THREAT, underRules } from '../../../testing/own-rules';
import { workflow } from '../../../testing/workflow';
import { globMatcher } from './operators';

const under = (parts, events) => underRules({ hypotheses: [{ id: 'h', threat: THREAT, ...parts }] }, events);
const answer = (parts, changes) => under(parts, workflow('a', changes)).answers[0];
const args = (value) => ({ arguments: JSON.stringify(value) });

describe('operators', () => {
  it.each([
    ['tool.mode', 'plan', { mode: 'plan' }, { mode: 'Plan' }],
    ['tool.mode', ['plan', 'ask'], { mode: 'ask' }, { mode: 'bypass' }],
    ['tool.mode', { is: 'PLAN', ignore_case: true }, { mode: 'Plan' }, { mode: 'plans' }],
    ['tool.mode', { is_not: ['bypass', 'yolo'] }, { mode: 'ask' }, { mode: 'yolo' }],
    ['tool.server', { like: 'corp-*-eu' }, { server: 'corp-db-eu' }, { server: 'corp-eu' }],
    ['tool.server', { not_like: ['*.test', 'x*'] }, { server: 'db' }, { server: 'db.test' }],
    ['tool.output', { contains: 'ok' }, { output: 'all ok…' }, { output: 'failed' }],
    ['tool.tags', { includes: 'signed' }, { tags: ['a', 'signed'] }, { tags: [] }],
    ['tool.tags', { is: ['a', 'b'] }, { tags: ['b', 'a'] }, { tags: ['a', 'c'] }],
    ['tool.arguments.n', 5, args({ n: 5 }), args({ n: 6 })],
    ['tool.arguments.force', false, args({ force: false }), args({ force: true })],
    ['tool.arguments.n', { at_most: 5 }, args({ n: '5.00' }), args({ n: 5.01 })],
    ['tool.arguments.n', { at_least: 5 }, args({ n: 5 }), args({ n: 4 })],
    ['tool.arguments.n', { above: 1, below: 5 }, args({ n: 4 }), args({ n: 5 })],
    ['tool.arguments.a.1.n', { above: 1 }, args({ a: [0, { n: 2 }] }), args({ a: [9, { n: 1 }] })],
    [
      'tool.arguments.a.*.n',
      { below: 3 },
      args({ a: [{ n: 1 }, { n: 2 }] }),
      args({ a: [{ n: 1 }, { n: 3 }] }),
    ],
    ['tool.labels.k8s.pod', 'a', { labels: { 'k8s.pod': 'a' } }, { labels: { 'k8s.pod': 'b' } }],
    ['tool.delegation_depth', { at_most: 1 }, { delegation_depth: 0 }, { delegation_depth: 2 }],
    [
      'tool.ended_at',
      { below: '2026-01-01T02:00:00+01:00' },
      { ended_at: '2026-01-01T00:59:00Z' },
      { ended_at: '2026-01-01T01:00:00Z' },
    ],
    [
      'tool.ended_at',
      { above: 'decision.timestamp' },
      { ended_at: '2026-01-02T00:00:00Z' },
      { ended_at: '2025-01-02T00:00:00Z' },
    ],
    ['tool.user', { same_as: 'prompt.principal' }, { user: 'alice' }, { user: 'bob' }],
    ['tool.user', { differs_from: 'prompt.principal' }, { user: 'bob' }, { user: 'alice' }],
    ['tool.scopes', { among: 'decision.capabilities' }, { scopes: ['pay'] }, { scopes: ['pay', 'drop'] }],
  ])('%s %j holds, is violated, and cannot tell without the value', (path, test, benign, unsafe) => {
    const parts = { invariant: { [path]: test } };
    const negated = { invariant: { not: { not: parts.invariant } } };
    for (const form of [parts, negated]) {
      expect(answer(form, { tool: benign })).toBe('holds');
      expect(answer(form, { tool: unsafe })).toBe('violated');
    }
    for (const form of [parts, { invariant: { not: parts.invariant } }]) {
      expect(answer(form, {})).toBe('cannot_tell');
      for (const tool of [benign, unsafe])
        expect(answer(form, { tool: { ...tool, withheld: [path.split('.')[1]] } })).toBe('cannot_tell');
    }
  });

  it.each([
    ['an amount that is no plain number', args({ n: '1,000' })],
    ['null', args({ n: null })],
    ['arguments that were cut off', { arguments: '{"n":9,"text":"abc…' }],
    ['arguments whose digest is withheld', { ...args({ n: 9 }), withheld: ['args_digest'] }],
    ['a list with a gap', args({ n: [1, null] })],
  ])('cannot tell from %s', (_, tool) => {
    expect(answer({ invariant: { 'tool.arguments.n': { at_most: 5 } } }, { tool })).toBe('cannot_tell');
  });

  it('proves from the start of a text only what it contains', () => {
    const parts = { invariant: { not: { 'tool.output': { contains: 'KEY' } } } };
    expect(answer(parts, { tool: { output: 'a KEY…' } })).toBe('violated');
    expect(answer(parts, { tool: { output: 'a K…' } })).toBe('cannot_tell');
    expect(answer(parts, { tool: { output: 'a K' } })).toBe('holds');
  });

  it('reads every target of a call, and lets no path climb out of a glob', () => {
    const parts = { invariant: { 'tool.target': { like: '/repo/*' } } };
    const of = (target, other_targets) => answer(parts, { all: { target }, tool: { other_targets } });
    expect(of('/repo/a', ['/repo/b'])).toBe('holds');
    expect(of('/repo/a', ['/etc/b'])).toBe('violated');
    expect(of('/repo/a/../b')).toBe('holds');
    expect(of('/repo/../etc/b')).toBe('cannot_tell');
  });

  it('does not compare the names of two vocabularies', () => {
    const parts = { invariant: { 'effect.operation': { same_as: 'tool.operation' } } };
    expect(answer(parts, {})).toBe('holds');
    expect(answer(parts, { effect: { operation: 'POST' } })).toBe('violated');
    expect(answer(parts, { effect: { operation: 'POST', vocabulary: 'nginx' } })).toBe('cannot_tell');
  });

  it('takes a value from a witness where the main record lacks it', () => {
    const witnesses = [
      { event_id: 'w', stage: 'tool', source_format: 'chat', witness: 'model', ...args({ n: 9 }) },
    ];
    const [chain] = under(
      { invariant: { 'tool.arguments.n': 1 } },
      workflow('a', { tool: { witnesses } }),
    ).chains;
    expect(chain.findings).toMatchObject([{ rule: 'own/h', events: [{ eventId: 'w' }] }]);
  });

  it('matches a glob as the equal regular expression does', async () => {
    const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
    await fc.assert(
      fc.property(word('ab*'), word('ab'), (glob, text) => {
        expect(globMatcher(glob)(text)).toBe(new RegExp(`^${glob.replaceAll('*', '.*')}$`).test(text));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('the parts of a hypothesis', () => {
  const invariant = { 'tool.arguments.n': { at_most: 5 } };
  const [small, large] = [args({ n: 1 }), args({ n: 9 })];

  it('names the boundary, the value and its line', () => {
    const [chain] = under({ invariant, boundary: 'decision' }, workflow('a', { tool: large })).chains;
    expect(chain.verdict).toBe('violated');
    expect(chain.findings).toMatchObject([
      {
        rule: 'own/h',
        stage: 'decision',
        field: 'arguments.n',
        sentence: "The tool's arguments.n is “9”, but it must be at most 5.",
        events: [{ eventId: 'a-tool', line: 3 }],
      },
    ]);
    expect(under({ invariant }, workflow('a', { tool: small })).chains[0].verdict).toBe('verified');
  });

  it('applies only where the precondition is met', () => {
    const parts = { invariant, precondition: { 'tool.tags': 'pay' } };
    expect(answer(parts, { tool: { ...large, tags: ['x', 'pay'] } })).toBe('violated');
    expect(answer(parts, { tool: { ...large, tags: ['x'] } })).toBe('does_not_apply');
    for (const tool of [small, large]) expect(answer(parts, { tool })).toBe('cannot_tell');
  });

  it('leaves out calls that lack a field if asked, but not those that withhold it', () => {
    const parts = { invariant, precondition: { 'tool.privilege': { recorded: true, is: 'delete' } } };
    expect(answer(parts, { tool: { ...large, privilege: 'delete' } })).toBe('violated');
    expect(answer(parts, { tool: large })).toBe('does_not_apply');
    expect(answer(parts, { tool: { ...large, withheld: ['privilege'] } })).toBe('cannot_tell');
  });

  it('needs its evidence to hold, but not to be violated', () => {
    const parts = { invariant, evidence: ['effect', 'decision.policy_version'] };
    const decision = { policy_version: '7' };
    expect(answer(parts, { tool: small, decision })).toBe('holds');
    expect(answer(parts, { tool: small })).toBe('cannot_tell');
    expect(answer(parts, { tool: small, decision, effect: null })).toBe('cannot_tell');
    expect(answer(parts, { tool: large, effect: null })).toBe('violated');
  });

  it.each([
    ['ran', 'violated', 'does_not_apply lead', 'violated', 'violated'],
    ['attempt', 'violated', 'violated', 'violated', 'violated'],
    ['write', 'violated', 'does_not_apply lead', 'does_not_apply lead', 'cannot_tell lead'],
    ['lead', ...Array(4).fill('does_not_apply lead')],
  ])('judges by the oracle %s', (oracle, ...expected) => {
    const fates = (tool) => [
      { tool },
      { tool: { ...tool, status: 'denied' }, effect: null },
      { tool, effect: { result: 'refused' } },
      { tool, effect: null },
    ];
    expect(fates(large).map((changes) => answer({ invariant, oracle }, changes))).toEqual(expected);
    for (const changes of fates(small)) expect(answer({ invariant, oracle }, changes)).toBe('holds');
  });

  it('never changes a verdict as a lead', () => {
    for (const tool of [large, {}])
      expect(under({ invariant, oracle: 'lead' }, workflow('a', { tool })).chains[0].verdict).toBe(
        'verified',
      );
  });

  it('checks every effect', () => {
    const events = workflow('a', { effect: { region: 'eu' } });
    const second = (region) => ({ ...events[3], event_id: 'e2', span_id: 's2', access: 'read', region });
    const parts = { invariant: { 'effect.region': 'eu' } };
    expect(under(parts, [...events, second('eu')]).answers).toEqual(['holds']);
    expect(under(parts, [...events, second('us')]).answers).toEqual(['violated']);
  });

  it('never changes a sure answer to its opposite when values go missing', async () => {
    const leaf = fc.tuple(fc.constantFrom('p', 'q', 'r'), fc.constantFrom('is', 'is_not', 'above'));
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 3 },
        leaf.map(([name, operator]) => ({ [`tool.${name}`]: { [operator]: 1 } })),
        fc.record({ not: tie('tree') }),
        fc.record({ any: fc.tuple(tie('tree'), tie('tree')) }),
        fc.record({ all: fc.tuple(tie('tree'), tie('tree')) }),
      ),
    }));
    const values = fc.record({ p: fc.nat(2), q: fc.nat(2), r: fc.nat(2) });
    await fc.assert(
      fc.property(
        tree,
        tree,
        values,
        fc.subarray(['p', 'q', 'r']),
        (precondition, invariant, tool, withheld) => {
          const whole = answer({ precondition, invariant }, { tool });
          expect(whole).not.toBe('cannot_tell');
          expect([whole, 'cannot_tell']).toContain(
            answer({ precondition, invariant }, { tool: { ...tool, withheld } }),
          );
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });
});

it.each(['mcp__prod__drop', { like: 'mcp__prod*' }])('knows an MCP tool by its joined name %j', (test) => {
  const of = (tool) =>
    answer({ invariant: { not: { 'tool.operation': test } } }, { tool: { operation: 'drop', ...tool } });
  expect([{ server: 'prod' }, { server: 'test' }, {}, { withheld: ['server'] }].map(of)).toEqual([
    'violated',
    'holds',
    'holds',
    'cannot_tell',
  ]);
});
