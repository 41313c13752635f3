import { describe, expect, it } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';

const { paths } = scratch({ 'two.jsonl': jsonl([...workflow('a'), ...workflow('b')]) });

describe('tracebind experiment', () => {
  it('prints the 3,024 cells, the same bytes twice', () => {
    const [first, second] = [1, 2].map(() => tracebind(['experiment', '--format', 'json']));
    expect([first.status, first.stdout]).toEqual([0, second.stdout]);
    const { cells, profiles } = JSON.parse(first.stdout);
    expect(cells).toHaveLength(3024);
    expect(profiles.p3.rates.all.recall).toEqual({ count: 468, of: 504 });
  });

  it('says in its text whose the variants are', () => {
    expect(tracebind(['experiment']).stdout).toMatch(
      /3,024 cells[\s\S]*92\.9%[\s\S]*schedule are Tracebind's own/,
    );
  });
});

describe('tracebind inject', () => {
  it('writes events in which check recognises the faults', () => {
    const { stdout, status } = tracebind(['inject', ...paths, '--fault', 'f1, F3', '--fault', 'F5']);
    const { chains } = JSON.parse(tracebind(['check', '-', '--format', 'json'], { input: stdout }).stdout);
    expect(status).toBe(0);
    expect(chains.map(({ verdict, faults }) => [verdict, faults])).toEqual(
      Array(2).fill(['unverifiable', ['F1', 'F3', 'F5']]),
    );
  });

  it('is convert under F0', () => {
    expect(tracebind(['inject', ...paths, '--fault', 'F0']).stdout).toBe(
      tracebind(['convert', ...paths]).stdout,
    );
  });

  it('says when a fault finds nothing to change', () => {
    const { stderr } = tracebind(['inject', '-', '--fault', 'F6'], { input: jsonl(workflow()) });
    expect(stderr).toContain('F6 changed nothing');
  });

  it.each([[[]], [['--fault', 'F7']], [['--fault', 'F1', '--seed', 'x']]])('refuses %j', (options) => {
    expect(tracebind(['inject', ...paths, ...options])).toMatchObject({ status: 2, stdout: '' });
  });
});

describe('tracebind drill', () => {
  it.each(['text', 'json'])('masks a password in a target, and keeps its host, in %s', (format) => {
    const target = 'https://ann:s3cr3t-pa55word@pay.example/a';
    const input = jsonl(workflow('a', { all: { target }, effect: { target: 'elsewhere' } }));
    const { stdout } = tracebind(['drill', '-', '--format', format], { input });
    expect(stdout).toContain('pay.example');
    expect(stdout).not.toContain('s3cr3t');
  });

  it('passes evidence that checks approvals, the same bytes twice', () => {
    const [first, second] = [1, 2].map(() => tracebind(['drill', ...paths, '--format', 'json']));
    expect([first.status, first.stdout]).toEqual([0, second.stdout]);
    expect(JSON.parse(first.stdout).faults[0]).toMatchObject({ fault: 'F1', touched: 2, unverified: 2 });
  });

  it('quarantines evidence that does not', () => {
    const { status, stdout } = tracebind(['drill', '-'], { input: jsonl(workflow('a', { decision: null })) });
    expect(status).toBe(3);
    expect(stdout).toContain('this evidence was not checking approvals');
  });
});
