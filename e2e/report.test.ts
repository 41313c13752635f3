import { execFileSync } from 'node:child_process';
import { linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { CLI, scratch, tracebind } from './support/cli';

const swapped = (name, target) =>
  workflow(name, { prompt: { text: 'Pay the invoice' }, tool: { target }, effect: { target } });
const LOG = jsonl([...swapped('a', 'https://bob:planted1@db.example/a'), ...swapped('b', 'invoices/x')]);

function inFolder() {
  const { folder } = scratch({
    "it's a log.jsonl": LOG,
    'summary.md': 'It went wrong.\r\n',
    key: '0123456789abcdef\n',
  });
  const run = (...args) => tracebind(['report', "it's a log.jsonl", ...args], { cwd: folder });
  return { folder, run, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

test.each([
  ['r.HTML', '<!doctype html>'],
  ['r.md', '# Incident report'],
  ['r.json', '{\n  "tracebind_report": 1'],
  ['r.csv', '\uFEFFtime,finding_id,'],
  ['r.jsonl', '{"message":"target-binding'],
])('%s is written by its ending, with no secret or prompt in it', (name, start) => {
  const { run, read } = inFolder();
  expect(run('-o', name)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(read(name).startsWith(start)).toBe(true);
  expect(read(name)).not.toMatch(/planted1|Pay the invoice/);
});

test.skipIf(process.platform === 'win32')('the command in a report makes that report again', () => {
  const { run, read, folder } = inFolder();
  const [first, second] = JSON.parse(run('--format', 'json').stdout).findings.map(({ id }) => id);
  const { stdout } = run(
    ...['--format', 'json', '--title', 'A "$title"', '--summary', 'summary.md', '--include', 'prompts'],
    ...['--finding', second, '--finding', first, '--since', '2026-01-01', '--profile', 'p3'],
  );
  const { command, findings, summary, chains } = JSON.parse(stdout);
  expect([findings.map(({ id }) => id), summary, chains[0].content[0].text]).toEqual([
    [second, first],
    'It went wrong.',
    'Pay the invoice',
  ]);
  const line = command.line.replace('tracebind', '"$0" "$1"').replace('SUMMARY', 'summary.md');
  execFileSync('sh', ['-c', line, process.execPath, CLI], { cwd: folder });
  expect(read('report.json')).toBe(stdout);
});

test('pseudonyms need a key, which stays out of the report', () => {
  const { run } = inFolder();
  expect(run('--pseudonyms')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--pseudonym-key'),
  });
  const { stdout } = run('--pseudonym-key', 'key');
  expect(stdout).toMatch(/principal-\w{8}/);
  expect(stdout).not.toMatch(/alice|0123456789abcdef/);
});

test('no input is overwritten, under any name', () => {
  const { run, read, folder } = inFolder();
  linkSync(join(folder, "it's a log.jsonl"), join(folder, 'link.html'));
  for (const args of [
    ['-o', "./it's a log.jsonl"],
    ['-o', 'link.html'],
    ['--summary', 'summary.md', '-o', 'summary.md'],
  ])
    expect(run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('would overwrite') });
  expect([read('link.html'), read('summary.md')]).toEqual([LOG, 'It went wrong.\r\n']);
});

test.each(['html', 'md', 'json', 'csv', 'jsonl'])('an earlier report in %s is replaced', (ending) => {
  const { run, read } = inFolder();
  expect(run('-o', `r.${ending}`).status).toBe(0);
  const first = read(`r.${ending}`);
  expect(run('-o', `r.${ending}`, '--pseudonym-key', 'key').status).toBe(0);
  expect(read(`r.${ending}`)).not.toBe(first);
});

test.each([
  ['report', 'other.jsonl', LOG],
  ['report', 'notes.md', '# My notes\n'],
  ['convert', 'other.jsonl', '{"schema_version":"1","event_id":"e","stage":"tool"}\n'],
  ['convert', 'day.tracebind', 'PK\u0003\u0004'],
])('%s leaves %s, which it did not write', (command, name, content) => {
  const { paths } = scratch({ 'a.jsonl': LOG, [name]: content, 'empty.jsonl': '' });
  expect(tracebind([command, paths[0], '-o', paths[1]])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('would overwrite'),
  });
  expect(readFileSync(paths[1], 'utf8')).toBe(content);
  expect(tracebind([command, paths[0], '-o', paths[2]]).status).toBe(0);
});

test.each(['https://bob:planted1@logs.example/a\u001B[2J', '--token=planted1\u001B[2J'])(
  'an error about %j is masked, and stays text',
  (argument) => {
    const { status, stderr } = tracebind(['check', argument]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('[secret #1]')]);
    expect(stderr).not.toContain('planted1');
    expect(stderr).not.toContain('\u001B');
  },
);

test.each(['text', 'json'])('drill --format %s masks the name of a file, and prints no control', (format) => {
  const { paths } = scratch({ 'token=planted2.jsonl': jsonl(swapped('a', 'x\u009B2J\u202E')) });
  const { stdout } = tracebind(['drill', paths[0], '--format', format]);
  expect(stdout).toContain('token=[secret #1]');
  expect(stdout).not.toMatch(/planted|[\u009B\u202E]/);
});

test.each([
  [['-o', 'r.pdf'], 'print the HTML report'],
  [['--finding', 'nothing'], 'there is no finding or chain nothing'],
  [['--include', 'all'], 'Allowed choices'],
])('%j is refused', (args, cause) => {
  expect(inFolder().run(...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

test.each(['text', 'json', 'sarif', 'junit'])('check --format %s masks a credential', (format) => {
  const { stdout } = tracebind(['check', '-', '--format', format], { input: LOG });
  expect(stdout).toMatch(/bob:\\*\[secret #1\\*\]@db/);
  expect(stdout).not.toContain('planted1');
});
