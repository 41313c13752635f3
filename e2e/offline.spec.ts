import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workflow } from '../src/testing/workflow';
import { scratch, startServer } from './support/cli';
import { ROOT, serveSite } from './support/site';
import { test as base, expect, openLogs } from './support/test';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  host: async ({}, use) => {
    const { folder } = scratch();
    cpSync(`${ROOT}dist`, folder, { recursive: true });
    const site = await serveSite({ offlineFrom: folder });
    await use({ ...site, folder });
    site.close();
    rmSync(folder, { recursive: true });
  },
});

const LOG = workflow('moved', { effect: { target: 'elsewhere' } })
  .map((event) => `${JSON.stringify(event)}\n`)
  .join('');
/** Large enough for parser threads. */
const LARGE = LOG + `${' '.repeat(1023)}\n`.repeat(5000);

const told = (page, text) => page.getByText(text).waitFor({ timeout: 90_000 });

/** Needs lazy chunks, the analysis worker and its services, and DuckDB. */
async function expectToWork(page) {
  await expect(page.getByRole('status')).toContainText('1 violated');
  await page.getByRole('tab', { name: 'SQL' }).click();
  await page.getByLabel('SQL query').fill('SELECT verdict FROM chains');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('grid', { name: 'Query result' })).toContainText('violated', {
    timeout: 60_000,
  });
}

test('the tab of the first visit goes on working when the host is gone', async ({ page, host }) => {
  await page.goto(host.url);
  await told(page, 'now works offline');
  host.close();
  await openLogs(page, { 'log.jsonl': LARGE });
  await expectToWork(page);
});

test('after one visit the site opens offline, and can be installed', async ({ page, context, host }) => {
  // DuckDB starts while the site is being stored.
  await page.goto(host.url);
  await Promise.all([
    told(page, 'now works offline'),
    context
      .waitForEvent('serviceworker')
      .then(() => openLogs(page, { 'log.jsonl': LOG }))
      .then(() => expectToWork(page)),
  ]);
  host.close();

  await page.goto(`${host.url}?from=bookmark`);
  await openLogs(page, { 'log.jsonl': LARGE });
  await expectToWork(page);

  const browser = await context.newCDPSession(page);
  const { installabilityErrors } = await browser.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
  const { manifest } = await browser.send('Page.getAppManifest');
  expect(manifest).toMatchObject({ name: 'Tracebind', startUrl: host.url, scope: host.url });
});

test('a new version waits until the open tab is closed', async ({ page, context, host }) => {
  await page.goto(host.url);
  await told(page, 'now works offline');
  await openLogs(page, { 'log.jsonl': LOG });

  // The new version has another page, and none of the old scripts.
  const edit = (name, change) =>
    writeFileSync(join(host.folder, name), change(readFileSync(join(host.folder, name), 'utf8')));
  for (const name of readdirSync(join(host.folder, 'assets'))) rmSync(join(host.folder, 'assets', name));
  edit('index.html', () => '<title>Second version</title>');
  edit('service-worker.js', (script) =>
    script.replace(/\[\{"revision".*?\}\]/, '[{"revision":"2","url":"index.html"}]'),
  );
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await told(page, 'A new version');
  await expectToWork(page);

  await page.goto('about:blank');
  await expect(async () => {
    const tab = await context.newPage();
    await tab.goto(host.url);
    const title = await tab.title();
    await tab.close();
    expect(title).toBe('Second version');
  }).toPass({ timeout: 60_000, intervals: [1000, 3000] });
});

test('files from the command line are never kept', async ({ page }) => {
  const server = await startServer(scratch({ 'log.jsonl': LOG }).paths);
  try {
    await page.goto(server.url);
    await told(page, 'now works offline');
    await page.goto(server.url);
    await expect(page.getByRole('status')).toContainText('1 violated');
  } finally {
    await server.stop();
  }
  const kept = await page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(stores.map((store) => store.keys()))).flat().map(({ url }) => url);
  });
  expect(kept.filter((url) => url.endsWith('.wasm'))).toHaveLength(1);
  expect(kept.filter((url) => /\/files\/|open=/.test(url))).toEqual([]);
  await page.goto(server.url);
  await expect(page.getByRole('alert')).toContainText('Could not get the files from the command line');
});
