import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';
import { chainRows, expect, expectAccessible, openLogs, selectedChain, test } from './support/test';

const MARKUP = '<img src=x onerror="document.title=1">';
const LOG = jsonl([
  ...workflow('a', { effect: { target: MARKUP } }),
  ...workflow('b', { all: { principal: '=cmd()' } }, Date.UTC(2026, 0, 2)),
]);

async function openConsole(page, files = { 'log.jsonl': LOG }) {
  await openLogs(page, files);
  await page.getByRole('tab', { name: 'SQL' }).click();
}

async function run(page, sql) {
  await page.getByLabel('SQL query').fill(sql);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
}

const cells = (page) => page.getByRole('grid', { name: 'Query result' }).locator('td');

test('the console answers, exports, saves, and leads from a row to its chain', async ({ page }) => {
  await openConsole(page);
  await run(page, 'SELECT principal, 1.5 AS n, timestamp, chain_id FROM chains ORDER BY seq DESC');
  await expect(cells(page)).toContainText(['=cmd()', '1.5', '2026-01-02T00:00:00.200Z']);
  expect(await page.evaluate(() => performance.getEntriesByName('sql-ready').length)).toBeGreaterThan(0);
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(`\r\n"'=cmd()",1.5,2026-01-02T`);

  await page.getByRole('button', { name: 'Save query' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('Mine');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Violations, with their source lines' }).click();
  await expect(cells(page).first()).toHaveText('target-binding');
  await page.getByRole('button', { name: 'Mine', exact: true }).click();

  await cells(page).getByText('=cmd()').click();
  await expect(page.getByRole('tab', { name: 'Graph' })).toHaveAttribute('aria-selected', 'true');
  await expect(selectedChain(page)).toContainText('invoices/b');
});

test('the CSV is evidence and says so, while the findings for sharing are masked', async ({ page }) => {
  const target = 'https://bob:ZZsecret1@pay.example/a';
  const exported = async (name) => {
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name }).click();
    return readFileSync(await (await download).path(), 'utf8');
  };
  await openConsole(page, { 'log.jsonl': jsonl(workflow('a', { effect: { target } })) });
  await run(page, 'SELECT actual FROM findings');
  await expect(cells(page)).toHaveText([target]);
  expect(await exported('Export CSV')).toContain(target);
  await expect(page.getByText('exported as evidence, unmasked')).toBeVisible();
  await page.getByRole('tab', { name: 'Report' }).click();
  const findings = await exported('CSV');
  expect(findings).toContain('https://bob:[secret #1]@pay.example/a');
  expect(findings).not.toContain('ZZsecret1');
});

test('the editor completes columns, and the schema lists them', async ({ page }) => {
  await openConsole(page);
  await page.getByLabel('SQL query').fill('');
  await page.keyboard.type('FROM events SELECT idempo');
  await page.getByRole('option', { name: /idempotency_key/ }).click();
  await page.keyboard.type(' || ');
  await page.getByRole('button', { name: 'Schema' }).click();
  await page.locator('summary', { hasText: 'events' }).click();
  await page.getByRole('button', { name: /^stage/ }).click();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(cells(page).nth(1)).toHaveText('key-adecision');
});

test('the tables follow the profile and the files, Parquet among them', async ({ page }) => {
  const sql = 'SELECT (SELECT count(*) FROM findings), count(sha256), sum(events) FROM sources';
  await openConsole(page);
  await run(page, sql);
  await expect(cells(page)).toHaveText(['1', '1', '8']);
  const { folder, paths } = scratch({ 'more.jsonl': jsonl(workflow('c')) });
  tracebind(['convert', paths[0], '--format', 'parquet', '-o', `${folder}/more.bin`]);
  await openLogs(page, [`${folder}/more.bin`]);
  await expect(page.getByRole('status')).toContainText('12 events');
  await page.getByRole('button', { name: 'P2' }).click();
  await page.getByRole('tab', { name: 'SQL' }).click();
  await run(page, sql);
  await expect(cells(page)).toHaveText(['0', '2', '12']);
});

test('markup stays text in results, headings and errors', async ({ page }) => {
  await openConsole(page);
  await run(page, 'SELECT actual AS "<b>x</b>" FROM findings');
  await expect(cells(page)).toHaveText([MARKUP]);
  await expect(page.getByRole('columnheader')).toHaveText('<b>x</b>');
  await run(page, 'SELECT error(actual) FROM findings');
  await expect(page.getByRole('alert').filter({ hasText: MARKUP })).toBeVisible();
  await expect(page.locator('img[src=x]')).toHaveCount(0);
});

test('no statement writes or makes a request', async ({ page }) => {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end('a\n1\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    await openConsole(page);
    for (const [sql, message] of [
      ['DROP VIEW events', 'read-only'],
      [`FROM read_csv('${url}/a.csv')`, 'disabled'],
      ['SELECT 1; DELETE FROM store.records', 'read-only'],
      [`FROM read_text('${url}/a.txt')`, 'disabled'],
      [`ATTACH '${url}/a.db'`, 'read-only'],
      [`FROM '${url}/a.csv'`, 'disabled'],
      [`COPY events TO '${url}/a.csv'`, 'read-only'],
      [`FROM read_blob('${url}/a.bin')`, 'disabled'],
      [`LOAD '${url}/a.duckdb_extension.wasm'`, 'read-only'],
      ["SELECT current_setting('enable_external_access')::VARCHAR::DATE", '"false"'],
      [`INSTALL json FROM '${url}'`, 'read-only'],
      ["SELECT current_setting('autoload_known_extensions')::VARCHAR::DATE", '"false"'],
      ['SET enable_external_access = true', 'read-only'],
    ]) {
      await run(page, sql);
      await expect(page.locator('.sql-error'), sql).toContainText(message);
    }
    await run(page, 'SELECT count(*) FROM events');
    await expect(cells(page)).toHaveText(['8']);
    expect(requests).toBe(0);
    // The counter does count.
    await fetch(url);
    expect(requests).toBe(1);
  } finally {
    server.closeAllConnections();
    server.close();
  }
});

for (const [kind, sql, restarts] of [
  ['an endless query', 'SELECT sum(a.range * b.range) FROM range(1000000) a, range(10000000) b', 0],
  ['one call that cannot be interrupted', "SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))", 1],
]) {
  test(`cancel stops ${kind}, and the console answers again`, async ({ page }) => {
    await openConsole(page);
    await run(page, 'SELECT 1');
    await expect(cells(page)).toHaveText(['1']);
    let boots = 0;
    page.context().on('request', (request) => {
      if (request.url().endsWith('.wasm')) boots++;
    });
    await run(page, sql);
    await page.waitForTimeout(1000);
    await page.getByRole('button', { name: 'Cancel' }).click();
    await expect(page.getByText('Cancelled.')).toBeVisible();
    await run(page, 'SELECT count(*) FROM events');
    await expect(cells(page)).toHaveText(['8']);
    expect(boots).toBe(restarts);
  });
}

test('if DuckDB cannot start, the case stays usable and it can be tried again', async ({ page, context }) => {
  await context.route('**/*.wasm', (route) => route.fulfill({ status: 404 }));
  await openConsole(page);
  await expect(page.getByText('DuckDB could not load the case')).toBeVisible();
  await chainRows(page).last().click();
  await expect(selectedChain(page)).toContainText('invoices/b');
  await context.unroute('**/*.wasm');
  await page.getByRole('button', { name: 'Try again' }).click();
  await run(page, 'SELECT count(*) FROM chains');
  await expect(cells(page)).toHaveText(['2']);
});

test('the event list searches, counts, pages and selects', async ({ page }) => {
  const many = Array.from({ length: 500 }, (_, n) => workflow(`n${n}`, {}, Date.UTC(2026, 1, 1) + n * 1000));
  const stray = {
    event_id: 's',
    stage: 'effect',
    source_format: 'audit',
    vocabulary: 'audit',
    target: 'lost',
  };
  await openLogs(page, { 'log.jsonl': LOG + jsonl([...many.flat(), stray]) });
  await page.getByRole('tab', { name: /^Events/ }).click();
  const grid = page.getByRole('grid', { name: 'Events' });
  await expect(grid).toContainText(MARKUP);
  await expect(page.getByText('2,009 events listed', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await grid.press('End');
  await expect(grid.getByRole('row').last()).toContainText('Unclaimed');
  await page.getByRole('button', { name: 'unclaimed 1' }).click();
  await expect(page.getByText('1 event listed', { exact: true })).toBeVisible();
  await page.getByTitle('Remove the filter: unclaimed').click();

  await page.getByLabel('Search events').pressSequentially('INVOICES/N499');
  await expect(page.getByText('3 events listed', { exact: true })).toBeVisible();
  await grid.getByText('ledger').click();
  await expect(selectedChain(page)).toContainText('invoices/n499');
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('n499-effect');
});
