import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';

const day = (date) => Date.UTC(2026, 0, date);
const EVENTS = [
  ...workflow('early', {}, day(1)),
  ...workflow('midnight', { effect: { target: 'elsewhere' } }, day(3) - 150),
  ...workflow('late', {}, day(4)),
];
const check = (...args) => JSON.parse(tracebind(['check', '--format', 'json', ...args]).stdout);

describe('Parquet', () => {
  const { folder, paths } = scratch({ 'log.jsonl': jsonl(EVENTS) });

  test('is chosen by the name of the output, and told by content', () => {
    const output = join(folder, 'out.PARQUET');
    expect(tracebind(['convert', paths[0], '-o', output]).status).toBe(0);
    const bytes = readFileSync(output);
    expect(bytes.toString('latin1', 0, 4)).toBe('PAR1');
    expect(tracebind(['convert', paths[0], '--format', 'parquet'], { encoding: 'buffer' }).stdout).toEqual(
      bytes,
    );
    expect(tracebind(['convert', '-'], { input: bytes }).stdout).toBe(
      tracebind(['convert', paths[0]]).stdout,
    );
    expect(check(output, '--trace', 'trace-late').summary).toMatchObject({ chains: 1, verified: 1 });
  });

  test('convert does not write over its input', () => {
    const { status, stderr } = tracebind(['convert', paths[0], '-o', paths[0]]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('would overwrite log.jsonl')]);
    expect(readFileSync(paths[0], 'utf8')).toBe(jsonl(EVENTS));
  });
});

describe('cutting', () => {
  const { folder } = scratch({
    'one.jsonl.gz': gzipSync(jsonl(EVENTS.slice(0, 6))),
    'two.jsonl': jsonl(EVENTS.slice(6)),
  });

  test.each([
    [['--since', '2026-01-03', '--until', '2026-01-03'], 1],
    [['--until', '2026-01-02'], 2],
    [['--since', '2026-01-03T01:00:00.1+01:00'], 2],
    [['--trace', 'trace-midnight', '--trace', 'trace-late'], 2],
  ])('%j keeps chains whole across files', (options, chains) => {
    expect(check(folder, ...options).summary).toMatchObject({
      chains,
      events: chains * 4,
      violated: 1,
      unverifiable: 0,
    });
  });

  test('findings cite the original line, and no temporary file is left', () => {
    const { folder: TMPDIR } = scratch();
    const { stdout } = tracebind(['check', folder, '--trace', 'trace-midnight'], {
      env: { ...process.env, TMPDIR },
    });
    expect(stdout).toContain('one.jsonl.gz:6');
    expect(stdout).toContain('two.jsonl:2');
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test.each([
    [['--since', '2026-01-03 10:00:00'], 2, 'has no UTC offset'],
    [['--since', '2026-01-03', '--until', '2026-01-02'], 2, '--until is earlier'],
    [['--trace', 'nowhere'], 3, 'no event matches'],
  ])('%j is never a pass', (options, code, message) => {
    const { status, stderr } = tracebind(['check', folder, ...options]);
    expect([status, stderr]).toEqual([code, expect.stringContaining(message)]);
  });
});
