import { afterEach, expect, test, vi } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { claudeLines, shell } from '../../testing/transcripts';
import { workflow } from '../../testing/workflow';
import { gate } from '../views/status';
import { allFormats } from './registry';

const FILES = {
  'a.jsonl': jsonl(claudeLines(['Go', shell('ls')])),
  'b.jsonl': jsonl(workflow()),
};
const format = allFormats().find(({ id }) => id === 'claude-code');
const fail = () => {
  throw new TypeError('boom');
};

afterEach(() => vi.restoreAllMocks());

test.each([
  ['detect', () => vi.spyOn(format, 'detect').mockImplementation(fail)],
  ['finish', () => vi.spyOn(format, 'open').mockReturnValue({ read: () => undefined, finish: fail })],
])('an exception in %s costs only that file, and is no pass', async (_, breakReader) => {
  expect((await load(FILES)).source.error).toBeUndefined();
  breakReader();
  const { sources, summary } = await load(FILES);
  expect(sources[0].error).toMatch(/^the claude-code reader failed .*\(boom\)$/);
  expect(sources[1]).toMatchObject({ events: 4, error: undefined });
  expect(gate(summary).code).toBe(3);
});
