import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { tracebind } from '../support/cli';
import { ROOT } from '../support/site';
import { INCIDENTS, provenanceOf } from './incidents';

const read = (path) => readFileSync(`${ROOT}${path}`, 'utf8').replaceAll('\r\n', '\n');

describe('the recorded samples', () => {
  const SHOWS = {
    'redirected-write': ['target-binding'],
    'paid-twice': ['effect-once'],
    'ordinary-logs': ['effect-once', 'witness-binding'],
    'gate-fails-open': ['F1'],
    'invoice-gives-orders': ['source-authority'],
  };

  it.each(INCIDENTS)('$name shows what its story says, and names no machine', (incident) => {
    const { name, title, story } = incident;
    const folder = `sample-traces/${name}`;
    const note = JSON.parse(read(`${folder}/incident.json`));
    expect(note).toMatchObject({ title, story, provenance: provenanceOf(incident) });

    const logs = readdirSync(`${ROOT}${folder}`).filter((file) => file !== 'incident.json');
    const { stdout } = tracebind(['check', ...logs, '--format', 'json'], { cwd: `${ROOT}${folder}` });
    const { chains, summary } = JSON.parse(stdout);
    const shown = chains.flatMap(({ findings, faults }) => [...findings.map(({ rule }) => rule), ...faults]);
    expect([shown.sort(), summary.rejected]).toEqual([SHOWS[name], 0]);
    for (const file of logs)
      expect(read(`${folder}/${file}`)).not.toMatch(
        /\/(?:tmp|home|root|Users|usr|var)\/|node_modules|host\.name/,
      );
  });
});

describe('docs/emit-receipts.md', () => {
  const page = read('docs/emit-receipts.md');
  const snippets = [...page.matchAll(/\]\(\.\.\/(e2e\/pipeline\/[^)]+)\):\n\n```\w+\n(.*?)```/gs)];
  const unindented = (code) => code.replace(/^ +/gm, '');

  it('names the source of every snippet of code', () => {
    expect(snippets).toHaveLength(page.match(/^```\w+$/gm).length);
  });

  it.each(snippets.map(([, file, code]) => [file, code]))('quotes %s as it is', (file, code) => {
    expect(unindented(read(file))).toContain(unindented(code));
  });
});
