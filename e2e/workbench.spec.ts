import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { CLI, scratch, tracebind } from './support/cli';
import { ROOT } from './support/site';
import { chainRows, expect, expectAccessible, openLogs, selectedChain, test } from './support/test';

const day = (day) => Date.UTC(2026, 0, day);
const events = [
  ...workflow('fine', {}, day(1)),
  ...workflow('moved', { effect: { target: 'invoices/m\u043eved' } }, day(2)),
  ...workflow('gap', { decision: null }, day(3)),
  ...workflow('split', { tool: { trace_id: 'new' }, effect: { trace_id: 'new', parent_id: null } }, day(4)),
];
const byComponent = Object.fromEntries(
  ['host', 'gate', 'billing', 'ledger'].map((name) => [
    `${name}.jsonl`,
    jsonl(events.filter(({ component }) => component === name)),
  ]),
);
const STATUS = '15 events · 4 chains · 1 violated · 1 unverifiable';

const chain = (page, name) => chainRows(page).filter({ hasText: `invoices/${name}` });
const matrix = (page) => page.getByRole('table', { name: 'Chain matrix' });
/** What Cytoscape is really drawing. */
const drawn = (page, selector) =>
  page
    .locator('.lane-canvas')
    .evaluate(
      (canvas, selector) => canvas._cyreg.cy.$(selector).map((element) => element.data('text') ?? ''),
      selector,
    );

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.getByRole('region', { name: 'Drop zone' }).dispatchEvent('drop', { dataTransfer });
}

test('dropped files show the substitution, the missing receipt and the fault', async ({ page }) => {
  await page.goto('./');
  await expectAccessible(page);
  await drop(page, byComponent);
  await expect(page.getByRole('status')).toHaveText(STATUS);

  await expect(chain(page, 'moved')).toHaveAttribute('aria-selected', 'true');
  await expect(matrix(page).locator('[data-stage=effect] [data-mark=first] mark')).toHaveText('\u043eU+043E');
  await expect.poll(() => drawn(page, 'edge.violated')).toEqual(['≠ target']);
  await page
    .getByRole('region', { name: 'Verdict' })
    .getByRole('button', { name: /ledger\.jsonl ?:2/ })
    .click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    '"event_id":"moved-effect"',
  );
  await expectAccessible(page);

  await chain(page, 'gap').click();
  await expect(matrix(page).getByRole('columnheader', { name: /decision/i })).toContainText('missing');
  await expect.poll(() => drawn(page, 'node.ghost')).toEqual(['no decision\nreceipt']);

  await chain(page, 'split').click();
  await expect(matrix(page).locator('[data-stage=tool] [data-mark=F2]')).toContainText('new');
  await expect.poll(() => drawn(page, 'edge.dashed')).toHaveLength(1);
  await page.getByRole('tab', { name: /Telemetry faults/ }).click();
  await expect(page.getByRole('table', { name: 'Telemetry faults' }).getByRole('row')).toHaveCount(4);
  await expectAccessible(page);
});

test('the page and the command line agree under every profile, and the selection stays', async ({ page }) => {
  const { paths } = scratch(byComponent);
  await openLogs(page, paths);
  for (const [key, profile] of Object.entries({ 0: 'p0', 1: 'p1', 2: 'p2', 3: 'p3', a: 'auto' })) {
    const { summary, chains } = JSON.parse(
      tracebind(['check', ...paths, '--profile', profile, '--format', 'json']).stdout,
    );
    await page.keyboard.press(key);
    await expect(page.getByRole('status')).toHaveText(
      `${summary.events} events · ${summary.chains} chains · ${summary.violated} violated · ${summary.unverifiable} unverifiable`,
    );
    const { id, verdict } = chains.find(({ events }) => events.tool.includes('moved-tool'));
    await expect(selectedChain(page)).toContainText(new RegExp(`^${verdict}.*invoices/moved`, 'i'));
    expect(page.url()).toContain(`chain=${id}`);
  }
});

test('the overview drills down, filters narrow the list, and Back restores both', async ({ page }) => {
  await openLogs(page, byComponent);
  await page.getByRole('button', { name: 'Overview' }).click();
  await expect.poll(() => drawn(page, 'node.violated')).toEqual(['ledger\n4 chains · 1 ✕']);
  await page.getByRole('button', { name: 'Show the graph as a table' }).click();
  await page.getByRole('button', { name: 'no decision receipt' }).click();
  await expect(chainRows(page)).toHaveText([/invoices\/gap/]);
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  await expect(chainRows(page)).toHaveCount(4);

  await page.keyboard.press('/');
  await page.keyboard.type('SPLIT');
  await expect(chainRows(page)).toHaveText([/invoices\/split/]);
  expect(page.url()).not.toMatch(/split/i);
});

test('keys move the selection, and the palette runs commands', async ({ page }) => {
  await openLogs(page, byComponent);
  await expect(chain(page, 'moved')).toHaveAttribute('aria-selected', 'true');
  for (const key of ['j', 'j', 'k']) await page.keyboard.press(key);
  await expect(chain(page, 'gap')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByPlaceholder('Type a command').fill('show sources');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('table', { name: 'Sources' })).toBeVisible();
});

test('files can be added, pasted and removed, and bad input says where it is', async ({ page }) => {
  const { 'ledger.jsonl': ledger, ...rest } = byComponent;
  await openLogs(page, { ...rest, 'host.jsonl': `${rest['host.jsonl']}{"cut`, 'notes.txt': 'some notes' });
  const sources = page.getByRole('table', { name: 'Sources' });
  await expect(sources).toContainText(/host\.jsonl:5 the record is cut off/);
  await expect(sources).toContainText(/not read.*known format/);
  await expect(sources).toContainText(/SHA-256 [0-9a-f]{64}/);

  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  }, ledger);
  await expect(page.getByRole('status')).toHaveText(STATUS);
  await page.getByRole('button', { name: 'Remove pasted-1.txt' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByRole('status')).toHaveText('11 events · 4 chains · 0 violated · 4 unverifiable');
});

test('markup in a log stays text', async ({ page }) => {
  const markup = '<img src=x onerror="document.title=1"><b id=planted>';
  const all = { component: markup, operation: markup, [markup]: markup };
  await openLogs(page, { [`${markup}.jsonl`]: jsonl(workflow('a', { all, effect: { target: markup } })) });
  await page.getByRole('region', { name: 'Verdict' }).locator('.source-link').first().click();
  await page.getByRole('tab', { name: /Sources/ }).click();
  for (const place of [
    matrix(page),
    page.getByRole('listbox'),
    page.getByRole('complementary'),
    page.getByRole('table', { name: 'Sources' }),
  ]) {
    await expect(place).toContainText(markup);
  }
  await expect(page.locator('#planted, img[src=x]')).toHaveCount(0);
});

test('a cancelled import, and a worker that dies, leave the case as it was', async ({ page }) => {
  await openLogs(page, byComponent);
  const { paths } = scratch({
    large: jsonl(workflow('large')).replaceAll('"tool"', '"Tool"').repeat(150_000),
  });
  await page.getByLabel('Open logs').setInputFiles(paths);
  await page.getByRole('region', { name: 'Import' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('cancelled');
  await expect(page.getByRole('status')).toHaveText(STATUS);

  for (const worker of page.workers()) {
    const crash = () => void (self.name === 'analysis' && setTimeout(() => self.noSuchFunction()));
    await worker.evaluate(crash).catch(() => {});
  }
  await expect(page.getByRole('alert').filter({ hasText: 'the case is as it was' })).toBeVisible();
  await chain(page, 'gap').click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('There is no decision receipt');
  await expect(page.getByRole('status')).toHaveText(STATUS);
});

for (const { name } of readdirSync(`${ROOT}sample-traces`, { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
)) {
  test(`the sample incident ${name} opens on a finding or a lead`, async ({ page }) => {
    const { default: incident } = await import(`${ROOT}sample-traces/${name}/incident.json`, {
      with: { type: 'json' },
    });
    await page.goto('./');
    await page.getByRole('button', { name: incident.title }).click();
    await expect(page.getByRole('status')).toContainText(/[1-9]\d* chains?/);
    await expect(page.getByLabel('Case title')).toHaveValue(incident.title);
    await expect(page.getByText(incident.story)).toBeVisible();
    await expect(selectedChain(page).locator('.ink.violated, .ink.lead, .tag.fault').first()).toBeVisible();
  });
}

test('witnesses that differ are compared by their arguments, and a sample leaves no trace', async ({
  page,
}) => {
  await page.goto('./');
  await page.getByRole('button', { name: 'What ordinary logs can show' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' }).getByRole('definition')).toHaveText([
    /"amount":420,/,
    /"amount":4200,/,
  ]);
  await page.getByRole('button', { name: 'Close the case' }).click();
  await openLogs(page, byComponent);
  await expect(page.getByLabel('Case title')).toHaveValue('');
  await expect(page.getByText('How it was made')).toHaveCount(0);
});

test('effects alone open on their events, and pass nothing', async ({ page }) => {
  await openLogs(page, [`${ROOT}sample-traces/ordinary-logs/access.log`]);
  await expect(page.getByRole('tab', { name: /Events/ })).toHaveAttribute('aria-selected', 'true');
  await page.getByRole('tab', { name: 'Answers' }).click();
  await expect(page.getByText('With no action on record, nothing can be checked.')).toBeVisible();
});

test('the saved picture spans all four lanes', async ({ page }) => {
  await openLogs(page, byComponent);
  await expect.poll(() => drawn(page, 'node')).toHaveLength(4);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save the graph as PNG' }).click();
  const png = readFileSync(await (await download).path());
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  expect(png.readUInt32BE(16)).toBeGreaterThan(2 * (await page.locator('.lane-canvas').boundingBox()).width);
});

test('tracebind FILE opens the page with the files loaded', async ({ page }) => {
  const child = spawn(process.execPath, [CLI, scratch(byComponent).folder, '--no-open', '--port', '0']);
  try {
    await page.goto(/http\S+/.exec(`${await once(child.stdout, 'data')}`)[0]);
    await expect(page.getByRole('status')).toHaveText(STATUS);
  } finally {
    child.kill();
  }
});

test('panes scroll, and the page itself never does', async ({ page }) => {
  const size = () => page.locator('html').evaluate((root) => [root.scrollWidth, root.scrollHeight]);
  await page.goto('./');
  await page.getByRole('region', { name: 'Sample incidents' }).waitFor();
  expect(await size()).toEqual([1280, 720]);
  await openLogs(page, { log: jsonl(workflow()) });
  await expect(page.getByRole('table', { name: 'Chain matrix' })).toBeVisible();
  expect(await size()).toEqual([1280, 720]);
});

test('a browser that cannot decode base64 is told so, and is given no workbench', async ({ page }) => {
  await page.addInitScript(() => delete Uint8Array.fromBase64);
  await page.goto('./');
  await expect(page.getByText('This browser is too old')).toBeVisible();
  await expect(page.getByRole('button')).toHaveCount(0);
});
