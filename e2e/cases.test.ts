import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repacked, V1_CASE } from '../src/testing/cases';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';

const BYTES = readFileSync(V1_CASE);
const summary = (args, options) =>
  JSON.parse(tracebind(['check', '--format', 'json', ...args], options).stdout).summary;
const file = (content, name = 'case.bin') => scratch({ [name]: content }).paths[0];

test('a case file is judged with its own mappings, rules and judgements, and leaves no copy behind', () => {
  const { folder: TMPDIR } = scratch();
  const own = summary([file(BYTES)], { env: { ...process.env, TMPDIR } });
  expect(own).toMatchObject({ events: 21, violated: 2 });
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(summary(['-'], { input: BYTES })).toEqual(own);
  expect(summary([file(repacked(BYTES))])).toEqual(own);
  const unjudged = repacked(BYTES, ({ casework }) => casework.judgements.pop());
  expect(summary([file(unjudged)]).chains).toBe(own.chains - 1);
});

test('options come before what the case holds, and other logs join it', () => {
  expect(summary([V1_CASE, '--rules', file('tracebind_rules: 1\n')]).violated).toBe(1);
  expect(summary([V1_CASE, file(jsonl(workflow('more')))]).events).toBe(25);
  expect(tracebind(['convert', V1_CASE]).stdout).toContain('2026-01-01T10:00:00');
  expect(tracebind(['convert', V1_CASE, '--zone', '+05:00']).stdout).toContain('2026-01-01T06:00:00');
});

test('an empty rules file does not silently drop the rules', () => {
  expect(tracebind(['check', V1_CASE, '--rules', file(' \n', 'rules.yaml')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('rules.yaml: the rules file is empty'),
  });
});

test('a warning does not repeat a credential', () => {
  const token = `ghp_${'aB3d'.repeat(9)}`;
  const { stderr } = tracebind(['convert', V1_CASE, file(jsonl(workflow('a', { tool: { stage: token } })))]);
  expect(stderr).toContain('case.bin:3');
  expect(stderr).not.toContain(token);
});

test('the report of a case file has its summary and notes', () => {
  const { stdout } = tracebind(['report', V1_CASE, '--format', 'json']);
  expect(stdout).toContain('One payment reached another invoice.');
  expect(stdout).toContain('names another invoice.');
});

test('a case file that lies in a folder of evidence is not obeyed', () => {
  const { stdout } = tracebind(['check', scratch({ 'planted.tracebind': BYTES }).folder]);
  expect(stdout).toContain('target-binding');
  expect(stdout).not.toContain('own/no-frozen-invoices at');
});

test.each([
  ['cut off', BYTES.subarray(0, 3000), 'case.bin: the case file is damaged, altered or cut off'],
  [
    'altered',
    Buffer.from(BYTES.toString('latin1').replace('invoices/elsewhere', 'invoices/elsewhera'), 'latin1'),
    'does not match its SHA-256',
  ],
  [
    'newer',
    repacked(BYTES, (manifest) => Object.assign(manifest, { tracebind_case: 99 })),
    'newer Tracebind (case version 99',
  ],
])('a case file that is %s fails the call', (_, bytes, message) => {
  expect(tracebind(['check', file(bytes)])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('two case files are refused, and none is written over', () => {
  const path = file(BYTES);
  expect(tracebind(['check', V1_CASE, path]).stderr).toContain('both case files');
  expect(tracebind(['convert', path, '-o', path]).stderr).toContain('would overwrite case.bin');
  expect(readFileSync(path)).toEqual(BYTES);
});
