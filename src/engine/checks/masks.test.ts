import { expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const chainOf = (changes) => judge(workflow('a', changes)).chains[0];

test.each([
  { all: { target: '[REDACTED]' } },
  { tool: { target: '<redacted>' } },
  { all: { args_digest: '***' } },
  { effect: { principal: '[FILTERED]' } },
  { prompt: { principal: 'REDACTED' } },
  { prompt: { memory_owner: '[REDACTED]' } },
  { prompt: { memory_digest_written: '****', memory_digest_read: '****' } },
])('a mask is neither equal nor different: %j', (changes) => {
  const { verdict, unsure } = chainOf(changes);
  expect([verdict, unsure[0].sentence]).toEqual(['unverifiable', expect.stringContaining('withholds')]);
});

test('values that are no mask compare, and a mask hides no other finding', () => {
  expect(chainOf({ all: { target: '*', reason_code: '[REDACTED]' } }).verdict).toBe('verified');
  expect(chainOf({ tool: { target: 'files/[REDACTED].txt' } }).verdict).toBe('violated');
  expect(chainOf({ all: { principal: '[REDACTED]' }, effect: { target: 'x' } }).verdict).toBe('violated');
});

test('a masked key links nothing', () => {
  const violatedWith = (idempotency_key) =>
    judge([
      ...workflow('a', { all: { idempotency_key } }),
      { event_id: 'stray', stage: 'effect', idempotency_key },
    ]).summary.violated;
  expect([violatedWith('[REDACTED]'), violatedWith('key')]).toEqual([0, 1]);
});

test.each([
  [{ tool: { capabilities: ['[REDACTED]'] } }, 'unverifiable'],
  [{ decision: { capabilities: ['***'] } }, 'unverifiable'],
  [{ decision: { capabilities: ['***'] }, tool: { capabilities: ['***'] } }, 'unverifiable'],
  [{ decision: { capabilities: ['pay', '***'] } }, 'verified'],
  [{ tool: { capabilities: ['admin', '***'] } }, 'violated'],
  [{ decision: { target_aliases: ['<redacted>'] }, effect: { target: 'other' } }, 'unverifiable'],
  [{ decision: { target_aliases: ['<redacted>'] } }, 'verified'],
  [{ decision: { target_aliases: ['another'] }, effect: { target: 'other' } }, 'violated'],
])('a mask in a list hides one item: %j is %s', (changes, verdict) => {
  expect(judge(workflow('a', changes)).chains.map((chain) => chain.verdict)).toEqual([verdict]);
});
