import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { expect, openLogs, test } from './support/test';

/** Large enough for parser threads. */
const LARGE = jsonl(workflow('large')) + `${' '.repeat(1023)}\n`.repeat(5000);

const DEATHS = {
  'cannot start': (route) => route.abort(),
  'dies in the middle of a job': (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: 'onmessage = () => { throw new Error("out of memory"); };',
    }),
};

for (const [how, die] of Object.entries(DEATHS)) {
  test(`a parser thread that ${how} leaves the case usable, and says so`, async ({ page, context }) => {
    await openLogs(page, { 'small.jsonl': jsonl(workflow('small', { effect: { target: 'elsewhere' } })) });
    await context.route('**/parser-entry-*.js', die);
    await openLogs(page, { 'large.jsonl': LARGE });
    await expect(page.getByRole('alert')).toContainText('nothing was added: the parser worker stopped');
    await expect(page.getByRole('status')).toContainText('4 events · 1 chain · 1 violated');
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('elsewhere');

    await context.unroute('**/parser-entry-*.js');
    await openLogs(page, { 'large.jsonl': LARGE });
    await expect(page.getByRole('status')).toContainText('8 events · 2 chains · 1 violated');
  });
}

test('Cancel ends an import that is stuck, and the case is as it was', async ({ page }) => {
  await openLogs(page, { small: jsonl(workflow('small')) });
  for (const worker of page.workers()) {
    const stall = () => {
      if (self.name !== 'analysis') return;
      const { slice } = Blob.prototype;
      Blob.prototype.slice = function (...range) {
        while (this.name === 'stuck');
        return slice.apply(this, range);
      };
    };
    await worker.evaluate(stall).catch(() => {});
  }
  await page
    .getByLabel('Open logs')
    .setInputFiles({ name: 'stuck', mimeType: 'text/plain', buffer: Buffer.from(LARGE) });
  await page.getByRole('region', { name: 'Import' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'the case is as it was' })).toBeVisible();
  await expect(page.getByRole('status')).toContainText('4 events · 1 chain ·');
  await openLogs(page, { more: jsonl(workflow('more')) });
  await expect(page.getByRole('status')).toContainText('2 chains');
});
