import { describe, expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const START = Date.UTC(2026, 0, 1);
const verdictOfA = (events, profile?) =>
  judge(events, profile).chains.find(({ events }) => events.tool.at(-1)?.eventId === 'a-tool').verdict;
const direct = workflow('b', {}, START + 1000);
const indirect = workflow('b', { tool: { parent_id: 'a-client-span' } }, START + 1000);

describe.each([
  ['a denial', { outcome: 'deny' }],
  ['a denial of other arguments', { outcome: 'deny', args_digest: 'other', target: 'other' }],
  ['an approval that has expired', { expires_at: '2026-01-01T00:00:00.150Z' }],
])('%s', (_name, fields) => {
  /** The call names `span-a-decision`, which is not on record. */
  const earlier = (decision = {}, tool = {}) =>
    workflow('a', { decision: { span_id: 'earlier', ...fields, ...decision }, tool });

  test('does not accuse a call that names a lost decision, and is a lead', () => {
    expect(verdictOfA([...earlier(), ...direct])).toBe('unverifiable');
    expect(verdictOfA([...earlier(), ...direct, ...workflow('c', { tool: { parent_id: 'x' } })])).toBe(
      'unverifiable',
    );
    const [{ verdict, leads }] = judge(earlier()).chains;
    expect(verdict).toBe('unverifiable');
    expect(leads.map(({ rule }) => rule)).toContain('approval-binding');
    expect(leads.at(-1).sentence).toContain('names another parent');
  });

  test.each([
    ['names it', earlier({}, { parent_id: 'earlier' })],
    ['names no parent', earlier({}, { parent_id: null })],
    ['names the prompt', earlier({}, { parent_id: 'span-a-prompt' })],
    ['has the same parent', earlier({ parent_id: 'turn' }, { parent_id: 'turn' })],
    ['may name it, as it has no span id', earlier({ span_id: null })],
    ['comes from a server that never names a decision', [...earlier(), ...indirect]],
  ])('accuses a call that %s', (_name, events) => {
    expect(verdictOfA(events)).toBe('violated');
  });

  test('is trusted by P3', () => {
    expect(verdictOfA(earlier(), 'p3')).toBe('violated');
  });
});

test('a refused attempt stays blocked when the approval of the next is lost', () => {
  const events = workflow('a', { decision: { span_id: 'no', outcome: 'deny' } });
  const refused = { ...events[2], event_id: 'first', span_id: 'first', parent_id: 'no', status: 'denied' };
  expect(judge([...events, refused]).summary).toMatchObject({ violated: 0, blocked: 1, unverifiable: 1 });
});

test('a lost decision does not hide what the prompt or the effects prove', () => {
  const decision = { span_id: 'no', outcome: 'deny' };
  const events = workflow('a', { prompt: { origin: 'retrieved' }, decision });
  const again = { ...events[3], event_id: 'again', span_id: 'again' };
  expect(judge([...events, again]).chains[0].findings.map(({ rule }) => rule)).toEqual([
    'source-authority',
    'effect-once',
  ]);
});

test("a call whose decision is lost is not verified by an equal sibling's approval", () => {
  const borrowing = (all) => workflow('a', { all, decision: { span_id: 'of-a-sibling' } });
  const noIds = { action_id: null, idempotency_key: null };
  expect(verdictOfA([...borrowing(noIds), ...direct])).toBe('unverifiable');
  expect(verdictOfA([...borrowing(noIds), ...indirect])).toBe('verified');
  expect(verdictOfA([...borrowing({}), ...direct])).toBe('verified');
});

describe.each([
  ['user_input', 'verified'],
  ['tool_output', 'violated'],
])('a prompt from %s in the trace of a decision', (origin, verdict) => {
  const beside = (prompt) => workflow('a', { prompt: { origin, span_id: 'another', ...prompt } });

  test('does not stand in for the lost prompt that it names', () => {
    expect(verdictOfA([...beside({ action_id: null }), ...direct])).toBe('unverifiable');
  });

  test('is its prompt by the action id, or if the gate never names one', () => {
    expect(verdictOfA([...beside({}), ...direct])).toBe(verdict);
    expect(verdictOfA(beside({ action_id: null }))).toBe(verdict);
  });
});
