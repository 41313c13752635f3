import { statSync } from 'node:fs';
import { median, repeated, SCALE, timeCommand, yardstick } from '../measure';
import { inFreshPage, pageYardstick, peakMemory, timeImport, timeInteraction, timeToMark } from '../page';
import { receiptsFile } from '../receipts';

const LIST = '.list-head h2, [role=option]';

const INTERACTIONS = {
  'Select the next chain': ['.matrix', (page) => page.keyboard.press('j')],
  'Open a raw record': ['.raw-record', (page) => page.locator('.matrix .source-link').first().click()],
  'Filter by verdict': [LIST, (page) => page.getByRole('button', { name: /Verified/ }).click()],
  'Page far down the list': [
    LIST,
    (page) =>
      page
        .getByRole('listbox')
        .hover()
        .then(() => page.mouse.wheel(0, 3_000_000)),
  ],
  'Filter by text': [LIST, (page) => page.getByLabel('Filter by text').fill('tickets/3f')],
  'Brush a time range': [
    LIST,
    async (page) => {
      const { x, y, width } = await page.locator('.time-strip .brush').boundingBox();
      await page.mouse.move(x + 0.3 * width, y + 5);
      await page.mouse.down();
      await page.mouse.move(x + 0.6 * width, y + 5);
      await page.mouse.up();
    },
  ],
  'Show the overview': [
    '.lane-graph + span, .tab-panel .toolbar',
    (page) => page.getByRole('button', { name: 'Overview' }).click(),
  ],
};

async function visit(path) {
  return inFreshPage(async (page, browser) => {
    const figures = await timeImport(page, path);
    figures.sql = await timeToMark(page, 'sql-ready');
    figures.peak = process.platform === 'linux' ? await peakMemory(browser) : Number.NaN;
    figures.hashed = await timeToMark(page, 'hashed');
    figures.saved = await timeToMark(page, 'saved');
    for (const [name, [selector, act]] of Object.entries(INTERACTIONS))
      figures[name] = await timeInteraction(page, selector, () => act(page));
    await page.locator('.time-strip .brush').click();
    await page.getByLabel('Filter by text').fill('');
    await page.getByRole('button', { name: /Verified/ }).click();
    await page.getByRole('listbox').press('ArrowDown');
    for (const name of ['P3', 'P2', 'P1', 'P0']) {
      figures[name] = await timeInteraction(page, '[role=status], .rule-answers', () =>
        page.getByRole('button', { name, exact: true }).click(),
      );
      await page.getByRole('button', { name: 'Auto', exact: true }).click();
      await page.waitForTimeout(3000);
    }
    return figures;
  });
}

export default async function (report) {
  const path = receiptsFile(1e6 * SCALE);
  const { size } = statSync(path);
  const against = (p) => (ms) => `${(ms / 1000).toFixed(2)} s = ${(ms / p).toFixed(2)} P`;

  const nodeP = await yardstick(path);
  report(`P in Node, ${(size / 1e6).toFixed(0)} MB`, against(nodeP)(nodeP));
  report('`check`, whole process', against(nodeP)(await timeCommand(['check', path])), '1.5 P, aim 1.0');
  report(
    '`check --format json`, with SHA-256',
    against(nodeP)(await timeCommand(['check', path, '--format', 'json'])),
  );

  const visits = [];
  const pageP = await repeated(async () => {
    visits.push(await visit(path));
    return pageYardstick(path);
  });
  const typical = (name) => median(visits.map((figures) => figures[name]));
  const inP = (name) => against(pageP)(typical(name));
  report('P in the browser', against(pageP)(pageP));
  report('Page: drop to findings', inP('ms'), '1.5 P, aim 1.0');
  report('Page: SQL ready', inP('sql'), '2.5 P, aim 2.0');
  report('Page: hashed', inP('hashed'));
  report('Page: autosaved', inP('saved'));
  report(
    'Longest main-thread task during import',
    typical('longest') ? `${typical('longest')} ms` : 'under 50 ms',
    '100 ms, aim 50',
  );
  report('Peak memory, SQL loaded', `${(typical('peak') / size).toFixed(2)} × the file`, '2 ×, aim 1.5');
  for (const name of ['P3', 'P2', 'P1', 'P0']) report(`Switch to ${name}`, inP(name), '0.25 P, aim 0.05');
  for (const name of Object.keys(INTERACTIONS))
    report(name, `${typical(name).toFixed(0)} ms`, '100 ms, aim 50');
}
