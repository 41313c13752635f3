import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli';
import { chainRows, expect, openLogs, selectedChain, test } from '../support/test';
import { NGINX } from './nginx';
import { type Recording, runPipeline } from './run';
import { INSPECTIONS } from './scenarios/inspection';

test.skip(!NGINX, 'nginx is not installed');

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
let folder: string;
let recording: Recording;

test.beforeAll(async () => {
  ({ folder } = scratch());
  const ids = [...INSPECTIONS.map(({ id }) => id), 'redirected-to-alias', 'redirected'];
  recording = await runPipeline(folder, ids, 'http');
});
test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('a fresh recording opens on the redirected write, one click from its receipt', async ({ page }) => {
  const [{ account }] = recording.played.redirected.payments;
  await openLogs(page, filesIn(recording.receipts));
  await expect(page.getByRole('status')).toContainText('12 chains · 1 violated · 0 unverifiable');
  await expect(selectedChain(page)).toContainText('harbour-freight');
  const matrix = page.getByRole('table', { name: 'Chain matrix' });
  await expect(matrix.locator('[data-stage=effect] [data-mark=first]')).toContainText(account);
  await page
    .getByRole('region', { name: 'Verdict' })
    .getByRole('button', { name: /ledger\.jsonl/ })
    .click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    `"target":"billing/accounts/${account}"`,
  );
});

test('its ordinary logs show the redirect as a lead, and verify nothing', async ({ page }) => {
  await openLogs(page, filesIn(recording.ordinary));
  await expect(page.getByRole('status')).toContainText('12 chains · 0 violated · 12 unverifiable');
  await chainRows(page).filter({ hasText: 'harbour-freight' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(/307 redirect.*hf-holdings/);
});

for (const evidence of ['receipts', 'ordinary'] as const)
  test(`the page shows the five requests of the ten inspections, and no more (${evidence})`, async ({
    page,
  }) => {
    const requests = INSPECTIONS.flatMap(({ id }) => recording.played[id].requests);
    expect(requests).toHaveLength(5);
    await openLogs(page, filesIn(recording[evidence]));
    await page.getByRole('tab', { name: 'SQL' }).click();
    await page
      .getByLabel('SQL query')
      .fill("SELECT target FROM events WHERE stage = 'effect' AND target LIKE '%/services/%' ORDER BY seq");
    await page.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(page.getByRole('grid', { name: 'Query result' }).locator('td')).toHaveText(
      requests.map((request) => new RegExp(`${request.replace('GET ', '')}$`)),
    );
  });
