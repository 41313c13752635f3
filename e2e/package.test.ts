import { execSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch, startServer } from './support/cli';
import { ROOT } from './support/site';

const { folder } = scratch({
  'package.json': '{}',
  'moved.jsonl': jsonl(workflow('moved', { effect: { target: 'elsewhere' } })),
});
const installed = (path) => join(folder, 'node_modules/tracebind', path);

beforeAll(() => {
  // Without scripts, since a new build would pull the site from under the other tests.
  const npm = (command) =>
    execSync(`npm ${command} --ignore-scripts --offline --silent`, { cwd: folder, encoding: 'utf8' });
  const tarball = npm(`pack "${ROOT}"`).trim();
  npm(`install ./${tarball} --no-audit --no-fund`);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('the installed package runs check', () => {
  const { status, stdout } = spawnSync('node_modules/.bin/tracebind', ['check', 'moved.jsonl'], {
    cwd: folder,
  });
  expect(`${stdout}`).toContain('1 violated');
  expect(status).toBe(1);
});

test('the installed package serves every file of the workbench', async () => {
  const { url, stop } = await startServer([], installed('dist-cli/tracebind.js'));
  try {
    expect(await (await fetch(url)).text()).toContain('<title>Tracebind</title>');
    const paths = (await (await fetch(`${url}service-worker.js`)).text()).match(/(?<="url":")[^"]+/g);
    expect(paths).toContainEqual(expect.stringMatching(/\.wasm$/));
    for (const path of paths) expect((await fetch(url + path, { method: 'HEAD' })).status, path).toBe(200);
  } finally {
    await stop();
  }
});

test.each([
  ['dist', ['react', 'hyparquet', '@duckdb/duckdb-wasm', '@fontsource-variable/inter', 'workbox-precaching']],
  ['dist-cli', ['commander', 'hyparquet', 'sirv']],
])('%s carries the licences of what it bundles, in workers too', (bundle, names) => {
  const notices = readFileSync(installed(`${bundle}/third-party-licences.md`), 'utf8');
  for (const name of names) expect(notices).toContain(`## ${name} - `);
  expect(notices).toContain('Permission is hereby granted');
});
