import { describe, expect, test } from 'vitest';
import { judge } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';

const later = (event, fields = {}) => ({
  ...event,
  event_id: `${event.event_id}-2`,
  span_id: `${event.span_id}-2`,
  parent_id: `${event.parent_id}-2`,
  timestamp: new Date(Date.parse(event.timestamp) + 1000).toISOString(),
  ...fields,
});
const verdicts = (events) => judge(events).chains.map(({ verdict }) => verdict);
const [prompt, decision, tool, effect] = workflow();

test.each([
  [undefined, ['outcome-binding']],
  [['status'], []],
])('a write by an incomplete call that withholds %j gives the leads %j', (withheld, leads) => {
  const [chain] = judge([prompt, decision, { ...tool, status: 'incomplete', withheld }, effect]).chains;
  expect(chain.leads.map(({ rule }) => rule)).toEqual(leads);
});

describe('a retry on the same approval', () => {
  const retry = later(tool, { parent_id: tool.parent_id });
  const timeout = { ...tool, status: 'incomplete' };
  const replay = later(effect, { result: 'replayed' });
  const loose = (event) => ({ ...event, parent_id: null });
  test.each([
    ['completed twice with one receipt', [tool, effect, retry], 'unverifiable'],
    ['completed twice with one receipt and no edge', [tool, loose(effect), retry], 'unverifiable'],
    ['completed with no receipt after a timeout that wrote', [timeout, effect, retry], 'unverifiable'],
    ['replayed', [tool, effect, retry, replay], 'verified'],
    ['replayed, with no edges', [tool, loose(effect), retry, loose(replay)], 'verified'],
    ['applied after a timeout that left nothing', [timeout, retry, later(effect)], 'verified'],
  ])('%s', (_name, events, verdict) => {
    expect(verdicts([prompt, decision, ...events])).toEqual([verdict]);
  });

  const reuse = (fields, result) => {
    const { findings, unsure } = judge([
      ...[prompt, decision, tool, effect],
      { ...retry, ...fields },
      later(effect, { ...fields, result }),
    ]).chains[1];
    const has = (claims) => claims.some(({ rule }) => rule === 'approval-reuse');
    return has(findings) ? 'violated' : has(unsure) ? 'cannot tell' : 'holds';
  };
  test.each([
    [{ idempotency_key: null }, 'replayed', 'cannot tell'],
    [{ idempotency_key: null, action_id: null }, 'replayed', 'cannot tell'],
    [{ idempotency_key: '[REDACTED]' }, 'replayed', 'cannot tell'],
    [{ args_digest: null }, 'replayed', 'cannot tell'],
    [{ idempotency_key: null }, 'applied', 'violated'],
    [{ idempotency_key: 'other' }, 'replayed', 'violated'],
    [{ idempotency_key: null, action_id: 'other' }, 'replayed', 'violated'],
    [{ args_digest: null, target: 'other' }, 'replayed', 'violated'],
  ])('with %j that is %s: approval-reuse says %s', (fields, result, expected) => {
    expect(reuse(fields, result)).toBe(expected);
  });
});

describe('a retry that is approved anew', () => {
  test.each([
    ['applied again', {}, 'unverifiable'],
    ['replayed', { result: 'replayed' }, 'verified'],
    ['with another key', { idempotency_key: 'other' }, 'verified'],
    ['as another action', { action_id: 'other' }, 'verified'],
  ])('%s', (_name, fields, verdict) => {
    const again = [
      later(decision, { ...fields, parent_id: decision.parent_id }),
      later(tool, fields),
      later(effect, fields),
    ];
    expect(verdicts([{ ...prompt, action_id: null }, decision, tool, effect, ...again])).toEqual([
      verdict,
      verdict,
    ]);
  });
});
