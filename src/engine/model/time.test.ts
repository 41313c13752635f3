import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTime, parseTime } from './time';

test('any instant survives being written and read', async () => {
  const instants = fc.record({ ms: fc.integer({ min: 0, max: Date.UTC(9999, 0, 1) }), ns: fc.nat(999_999) });
  await fc.assert(
    fc.property(instants, ({ ms, ns }) => void expect(parseTime(formatTime({ ms, ns }))).toEqual({ ms, ns })),
    { seed: 1 },
  );
});

test.each([
  '2024-02-29t12:30:00.5z',
  '2024-02-29 12:30:00,500 UTC',
  '2024-02-29T18:00:00.5+0530',
  '2024-02-29T07:30:00.500000000999-05',
  1709209800.5,
  '1709209800500',
  1709209800500000,
])('%s', (spelling) => {
  expect(parseTime(spelling)).toEqual({ ms: Date.UTC(2024, 1, 29, 12, 30, 0, 500), ns: 0 });
});

test.each([
  '2025-02-29T00:00:00Z',
  '2026-13-01T00:00:00Z',
  '2026-01-01T24:00:00Z',
  '2026-01-01T00:00:00',
  '0001-01-01T00:00:00+01:00',
  '9999-12-31T23:59:00-01:00',
  '01/02/2026',
  '20260101',
  45000.5,
  '',
])('%s is refused', (spelling) => expect(parseTime(spelling)).toBeUndefined());
