import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';
import { chainRows, expect, openLogs, test } from './support/test';

const MARKUP = '<img src="missing.png" onerror="document.title=1"><script>document.title=1</script>';
const swapped = (name, target) =>
  workflow(name, { prompt: { text: `Please pay ${name}` }, tool: { target }, effect: { target } });
const LOG = [...swapped('a', 'https://bob:planted1@db.example/a'), ...swapped('b', MARKUP), ...workflow('c')]
  .map((event) => JSON.stringify(event))
  .join('\n');

async function openReport(page) {
  const { folder, paths } = scratch({ 'receipts.jsonl': LOG, 'summary.txt': 'Two payments went astray.' });
  await openLogs(page, [paths[0]]);
  await page.getByRole('button', { name: 'Report', exact: true }).click();
  return { folder, preview: page.frameLocator('iframe[title="Report preview"]') };
}

async function exported(page, label) {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: `Export ${label}`, exact: true }).click();
  return readFileSync(await (await download).path(), 'utf8');
}

async function expectNoSeriousViolation(builder) {
  const { violations } = await builder.analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test('the preview, the exports and the command line give the same bytes', async ({ page }) => {
  const { folder, preview } = await openReport(page);
  const [first, second] = JSON.parse(await exported(page, 'JSON')).findings.map(({ id }) => id);
  await page.getByRole('textbox', { name: 'Summary' }).fill('Two payments went astray.');
  await page.getByLabel('prompt text').check();
  const boxes = page.getByRole('region', { name: 'Findings', exact: true }).getByRole('checkbox');
  await boxes.first().focus();
  await page.keyboard.press('Alt+ArrowDown');
  await expect(boxes.last()).toBeFocused();
  await expect(preview.locator('article').first()).toContainText('Please pay b');

  const args = ['--summary', 'summary.txt', '--include', 'prompts', '--finding', second, '--finding', first];
  for (const [label, format] of Object.entries({
    HTML: 'html',
    Markdown: 'md',
    JSON: 'json',
    CSV: 'csv',
    Timesketch: 'jsonl',
  })) {
    const { stdout } = tracebind(['report', 'receipts.jsonl', ...args, '--format', format], { cwd: folder });
    expect(await exported(page, label)).toBe(stdout);
    expect(stdout).not.toContain('planted1');
    if (format === 'html') await expect(page.getByTitle('Report preview')).toHaveAttribute('srcdoc', stdout);
  }
  await expect(page.getByTitle('Report preview')).toHaveAttribute('sandbox', '');
});

test('the analyst drops a finding, adds a chain and hides the names', async ({ page }) => {
  const { preview } = await openReport(page);
  await page.getByRole('region', { name: 'Findings', exact: true }).getByRole('checkbox').first().click();
  await expect(preview.locator('body')).toContainText('Not shown: 1 violated chain.');
  await chainRows(page, { name: /invoices\/c/ }).click();
  await page.getByRole('button', { name: 'Add the selected chain' }).click();
  await expect(preview.getByRole('heading', { name: /^C1\./ })).toContainText('invoices/c');
  await page.getByLabel('Replace names with pseudonyms').check();
  await expect(preview.locator('body')).toContainText(/principal-\w{8}/);
  expect(await exported(page, 'HTML')).not.toMatch(/alice|invoices\/|billing/);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await expectNoSeriousViolation(new AxeBuilder({ page }).exclude('iframe'));
  }
});

test('the file loads nothing, runs nothing, keeps its style and prints', async ({ page }) => {
  const { folder, paths } = scratch({ 'receipts.jsonl': LOG });
  tracebind(['report', paths[0], '-o', `${folder}/report.html`]);
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(`${folder}/report.html`).href);
  await expect(page).toHaveTitle('Incident report');
  await expect(page.locator('.callout').last()).toContainText(MARKUP);
  await expect(page.locator('script, img, a')).toHaveCount(0);
  await expect(page.locator('body')).toHaveCSS('max-width', '880px');
  expect(requests).toHaveLength(1);
  await expectNoSeriousViolation(new AxeBuilder({ page }));
  await page.setViewportSize({ width: 688, height: 1000 });
  await page.emulateMedia({ media: 'print' });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(688);
});

test('a case gives the same report after a reload, in a fresh profile and on the command line', async ({
  page,
  browser,
  site,
}) => {
  test.slow();
  await openLogs(page, { 'receipts.jsonl': LOG });
  await page.getByRole('button', { name: 'Add a note or tags to this chain' }).click();
  await page.getByRole('textbox', { name: 'Note' }).fill('Ask alice about planted1');
  await page.keyboard.press('Control+Enter');
  await page.getByRole('button', { name: 'Report', exact: true }).click();
  await page.getByRole('textbox', { name: 'Summary' }).fill('Two payments went astray.');
  await page.getByLabel('Replace names with pseudonyms').check();
  const report = await exported(page, 'HTML');
  expect(report).toMatch(/Two payments went astray[\s\S]*Ask principal-\w{8} about \[secret #1\]/);

  await expect(page.locator('.save-state')).toHaveText('Saved');
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Summary' })).toHaveValue('Two payments went astray.');
  expect(await exported(page, 'HTML')).toBe(report);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export the case', exact: true }).click();
  const caseFile = await (await download).path();
  expect(tracebind(['report', caseFile]).stdout).toBe(report);

  const fresh = await browser.newPage({ baseURL: site });
  await openLogs(fresh, [caseFile]);
  await fresh.getByRole('button', { name: 'Report', exact: true }).click();
  expect(await exported(fresh, 'HTML')).toBe(report);
  await fresh.close();
});
