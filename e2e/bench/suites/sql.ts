import { statSync } from 'node:fs';
import { SCALE } from '../measure';
import { inFreshPage, peakMemory, timeImport, timeInteraction, timeToMark } from '../page';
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

/** The event list and the console on a million events. */
export default async function (report) {
  const path = receiptsFile(1e6 * SCALE);
  await inFreshPage(async (page, browser) => {
    const { ms } = await timeImport(page, path);
    report('Findings to SQL ready', `${((await timeToMark(page, 'sql-ready')) - ms).toFixed(0)} ms`);
    if (process.platform === 'linux') {
      const share = (await peakMemory(browser)) / statSync(path).size;
      report('Peak memory, SQL loaded', `${share.toFixed(2)} × the file`, '2 ×, aim 1.5');
    }

    await page.getByRole('tab', { name: /^Events/ }).click();
    await page.locator(ROWS).first().waitFor();
    await page.getByLabel('Search events').focus();
    await page.waitForTimeout(2000 * SCALE);
    for (const [name, [selector, act]] of Object.entries(INTERACTIONS))
      report(name, `${(await timeInteraction(page, selector, () => act(page))).toFixed(0)} ms`, '100 ms');

    await page.getByRole('button', { name: 'Close the drawer' }).click();
    await page.getByRole('tab', { name: 'SQL' }).click();
    for (const name of ['Verdicts by operation', 'Effects that no call claims', 'Rarest hosts']) {
      await page.getByRole('button', { name }).click();
      const outline = await page
        .locator(LISTED)
        .filter({ hasText: /rows?\b/ })
        .textContent();
      report(`Hunt: ${name}`, outline.split(' · ')[1]);
    }
  });
}
