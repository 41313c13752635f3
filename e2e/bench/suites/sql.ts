import { median, repeated, SCALE } from '../measure';
import { inFreshPage, timeImport, timeInteraction, timeToMark } from '../page';
import { receiptsFile } from '../receipts';

const LISTED = '.with-side-list .toolbar [aria-live]';
const ROWS = '.grid tbody time';

const search = (text) => [ROWS, (page) => page.getByLabel('Search events').fill(text)];
/** Each is timed until its rows show, which is after the counts. */
const INTERACTIONS = {
  'Events: page far down': [ROWS, (page) => page.getByRole('grid', { name: 'Events' }).press('End')],
  'Events: search for a word': search('tickets'),
  'Events: choose a facet': [ROWS, (page) => page.getByRole('button', { name: /^effect \d/ }).click()],
  'Events: search for part of an id': search('3fa9c'),
};

/** Like those of `million`, the interactions are timed once the case is saved. */
async function visit(page, path) {
  const figures = {};
  await timeImport(page, path);
  await timeToMark(page, 'saved');
  await page.getByRole('tab', { name: /^Events/ }).click();
  await page.locator(ROWS).first().waitFor();
  await page.getByLabel('Search events').focus();
  await page.waitForTimeout(2000 * SCALE);
  for (const [name, [selector, act]] of Object.entries(INTERACTIONS))
    figures[name] = await timeInteraction(page, selector, () => act(page));

  await page.getByRole('button', { name: 'Close the drawer' }).click();
  await page.getByRole('tab', { name: 'SQL' }).click();
  for (const name of ['Verdicts by operation', 'Effects that no call claims', 'Rarest hosts']) {
    await page.getByRole('button', { name }).click();
    const outline = await page
      .locator(LISTED)
      .filter({ hasText: /rows?\b/ })
      .textContent();
    const [, amount, unit] = /([\d.]+) (m?s)/.exec(outline.split(' · ')[1]);
    figures[`Hunt: ${name}`] = amount * (unit === 's' ? 1000 : 1);
  }
  return figures;
}

/** The event list and the console on a million events. */
export default async function (report) {
  const path = receiptsFile(1e6 * SCALE);
  const visits = [];
  await repeated(async () => visits.push(await inFreshPage((page) => visit(page, path))));
  for (const name of Object.keys(visits[0])) {
    const ms = median(visits.map((figures) => figures[name]));
    report(name, `${ms.toFixed(0)} ms`, name in INTERACTIONS ? '100 ms' : '');
  }
}
