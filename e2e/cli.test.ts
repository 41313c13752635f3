import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { CLI, scratch, tracebind } from './support/cli';

const fine = jsonl(workflow('fine'));
const moved = jsonl(workflow('moved', { effect: { target: 'elsewhere' } }));
const check = (files, ...options) => tracebind(['check', ...scratch(files).paths, ...options]);

describe('check', () => {
  test.each([
    [0, 'every chain is verified', { fine }],
    [1, 'a chain is violated, whatever else is wrong', { moved, bad: `${fine}{"cut` }],
    [3, 'a chain is unverifiable', { a: jsonl(workflow('a', { effect: null })) }],
    [3, 'a chain is verified but incomplete', { a: jsonl(workflow('a', { effect: { parent_id: null } })) }],
    [3, 'a record was rejected', { a: `${fine}{"cut` }],
    [3, 'one file is not understood', { fine, notes: 'some notes' }],
    [3, 'there is no chain', { empty: '' }],
    [3, 'a file holds only white space', { empty: '\uFEFF \n' }],
    [3, 'a gzip holds nothing', { empty: gzipSync('') }],
    [3, 'a file holds an empty list', { empty: '[]' }],
    [3, 'a file holds empty lists and objects', { empty: '[\n]\n{}\n' }],
    [3, 'an export holds no spans', { empty: '{"resourceSpans":[]}' }],
    [3, 'a HAR holds no entries', { empty: '{"log":{"version":"1.2","entries":[]}}' }],
    [3, 'an empty list stands beside verified chains', { fine, empty: '[]' }],
    [2, 'a list holds no records', { list: '[1]' }],
    [2, 'a list is cut off', { list: '[' }],
    [2, 'an unknown record holds an empty list', { log: '{"event":"start","data":[]}' }],
    [2, 'no file is understood', { notes: 'some notes' }],
  ])('exits %i if %s', (code, _case, files) => {
    expect(check(files).status).toBe(code);
  });

  test.each([
    [['check']],
    [['check', 'no-such-file']],
    [['check', '-', '--profile', 'p9']],
    [['chekc', 'x']],
  ])('exits 2 on %j', (args) => {
    expect(tracebind(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\w/) });
  });

  test('prints the documented JSON, the same bytes in any file order', () => {
    const { paths } = scratch({ fine, moved });
    const { stdout } = tracebind(['check', ...paths, '--format', 'json']);
    expect(tracebind(['check', ...paths.toReversed(), '--format', 'JSON']).stdout).toBe(stdout);
    const sha256 = createHash('sha256').update(fine).digest('hex');
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      profile: 'auto',
      sources: [
        { name: 'fine', sha256, format: 'contract', records: 4, events: 4, rejected: 0 },
        { name: 'moved' },
      ],
      summary: { events: 8, chains: 2, violated: 1, unverifiable: 0, verified: 1 },
      chains: [
        { verdict: 'verified', complete: true, findings: [], missing: [], faults: [], leads: [] },
        {
          events: {
            prompt: ['moved-prompt'],
            decision: ['moved-decision'],
            tool: ['moved-tool'],
            effect: ['moved-effect'],
          },
          findings: [
            {
              rule: 'target-binding',
              stage: 'effect',
              field: 'target',
              expected: 'invoices/moved',
              actual: 'elsewhere',
            },
          ],
        },
      ],
    });
  });

  test('SARIF and JUnit keep a violation apart from missing evidence', () => {
    const files = { fine, moved, gap: jsonl(workflow('gap', { effect: null })) };
    const { results } = JSON.parse(check(files, '--format', 'sarif').stdout).runs[0];
    expect(
      results.map(({ ruleId, level, locations }) => [
        ruleId,
        level,
        locations[0].physicalLocation.region.startLine,
      ]),
    ).toEqual([
      ['missing-evidence', 'warning', 3],
      ['target-binding', 'error', 4],
    ]);
    expect(check(files, '--format', 'junit').stdout).toContain('tests="3" failures="1" errors="1"');
  });

  test('log text stays text in a terminal and in XML', () => {
    const hostile = jsonl(workflow('a', { effect: { target: '\u001b[2J\r<b>&\u202e' } }));
    for (const format of ['text', 'junit']) {
      const { stdout } = check({ hostile }, '--format', format);
      expect(stdout).toContain('⟨U+001B⟩[2J⟨U+000D⟩');
      expect([...stdout].filter((character) => '\u001b\r\u202e'.includes(character))).toEqual([]);
    }
    expect(check({ hostile }, '--format', 'junit').stdout).not.toContain('<b>');
  });

  test('a folder stands for the logs in it, and - for standard input', () => {
    const { folder } = scratch({ 'a/fine': fine, 'b/c/moved': moved, '.DS_Store': '\0' });
    expect(JSON.parse(tracebind(['check', folder, '--format', 'json']).stdout).sources).toHaveLength(2);
    expect(tracebind(['check', '-'], { input: moved }).status).toBe(1);
  });

  test('threads give the same result as one reader', () => {
    const text = Array.from({ length: 30_000 }, (_, index) =>
      jsonl(workflow(`${index}`, index % 1000 ? {} : { effect: { target: 'x' } })),
    ).join('');
    const { stdout } = check({ large: `${text}{"cut` });
    expect(stdout).toContain('120,000 events · 30,000 chains · 30 violated · 0 unverifiable');
    expect(stdout).toContain('large:120001: the record is cut off');
  });

  test('threads tell the formats of many small files, and say why one has none', () => {
    const padding = ' '.repeat(1 << 20);
    const logs = Array.from({ length: 34 }, (_, n) => [`log-${n}`, jsonl(workflow(`${n}`)) + padding]);
    const files = { ...Object.fromEntries(logs), zipped: gzipSync(fine), notes: 'some notes', empty: '' };
    const { sources, chains } = JSON.parse(check(files, '--format', 'json').stdout);
    expect(chains).toHaveLength(35);
    expect(sources.filter(({ format }) => format !== 'contract')).toMatchObject([
      { name: 'empty', error: 'the file is empty' },
      { name: 'notes', error: expect.stringContaining('no records of a known format') },
    ]);
  });
});

test('convert keeps unknown fields, and its output gives the same chains', () => {
  const files = { a: jsonl(workflow('a', { all: { region: { name: 'eu' } }, tool: { args_digest: 'x' } })) };
  const { stdout } = tracebind(['convert', ...scratch(files).paths]);
  expect(JSON.parse(stdout.split('\n')[0]).region).toEqual({ name: 'eu' });
  const chains = (files) => JSON.parse(check(files, '--format', 'json').stdout).chains;
  expect(chains({ a: stdout })).toEqual(chains(files));
});

test('the server gives out only the named files, and only to its own page', async () => {
  const [named] = scratch({ named: fine, secret: 'secret' }).paths;
  const child = spawn(process.execPath, [CLI, named, '--no-open', '--port', '0']);
  onTestFinished(() => child.kill());
  const url = new URL(/http\S+/.exec(`${await once(child.stdout, 'data')}`)[0]);
  expect(url.hostname).toBe('127.0.0.1');
  const file = `/files/${url.searchParams.get('open')}/0`;
  expect(await (await fetch(new URL(file, url))).text()).toBe(fine);

  const status = async (path, headers = {}) => {
    const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
    return response.resume().statusCode;
  };
  expect(await status('/')).toBe(200);
  expect(await status(file.replace(/0$/, '1'))).toBe(404);
  expect(await status('/../package.json')).toBe(404);
  expect(await status('/files/guess/0')).toBe(403);
  expect(await status(file, { host: 'rebound.example' })).toBe(403);
  expect(await status(file, { 'sec-fetch-site': 'cross-site' })).toBe(403);
});

test.each([
  ['24.9.0', 2, 'needs Node 26 or later'],
  ['26.0.0', 0, ''],
])('under Node %s it exits with %i', (version, code, message) => {
  const pose = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'${version}'})`;
  const env = { ...process.env, NODE_OPTIONS: `--import=${pose}` };
  const { status, stderr } = tracebind(['check', ...scratch({ fine }).paths], { env });
  expect(status).toBe(code);
  expect(stderr).toContain(message);
});
