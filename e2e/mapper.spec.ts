import { readFileSync } from 'node:fs';
import { tracebind } from './support/cli';
import { ROOT } from './support/site';
import { expect, expectAccessible, openLogs, test } from './support/test';

const FIXTURES = `${ROOT}src/engine/ingest/formats/mapped/fixtures`;
const LOG = `${FIXTURES}/gate-log.csv`;
const MAPPING = `${FIXTURES}/mapping-v1.json`;

test('maps a semicolon CSV, and saves a mapping that the command line takes', async ({ page }, testInfo) => {
  await openLogs(page, [LOG]);
  await page.getByRole('button', { name: 'Map fields' }).click();
  const dialog = page.getByRole('dialog');
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await expect(dialog.getByRole('table', { name: 'Sample rows' })).toContainText('paid; on time');
  await expect(preview).toContainText('0 events, 3 rejected');
  await expect(preview).toContainText('names no zone');

  await dialog.getByLabel('Time zone').fill('Europe/Berlin');
  await expect(preview).toContainText('6 events, 0 rejected');
  await expect(preview).toContainText('2026-01-13T09:00:00.000Z');
  const call = dialog.getByRole('group', { name: 'Event 2' });
  await call.getByLabel('“blocked” means').selectOption('not_started');
  await call.getByLabel('Another field').selectOption('output');
  await call.getByLabel('output').selectOption('Note');
  await expect(preview).toContainText('not_started');
  await expect(preview).toContainText('paid; on time');
  await expectAccessible(page);

  const saved = testInfo.outputPath('saved.json');
  const downloading = page.waitForEvent('download');
  await dialog.getByRole('button', { name: 'Save as a file' }).click();
  await (await downloading).saveAs(saved);
  await dialog.getByRole('button', { name: 'Apply to the case' }).click();
  await expect(page.getByRole('status')).toContainText('6 events · 3 chains · 1 violated');
  const { stdout } = tracebind(['check', LOG, '--mapping', saved, '--format', 'json']);
  expect(JSON.parse(stdout).summary).toMatchObject({ events: 6, chains: 3, violated: 1 });

  await page.getByRole('button', { name: 'Edit mapping' }).click();
  await expect(dialog.getByLabel('Time zone')).toHaveValue('Europe/Berlin');
  await dialog.getByRole('button', { name: 'Remove from the case' }).click();
  await expect(page.getByRole('status')).toContainText('0 events');
});

test('loads a mapping, and will not apply one that is invalid or does not fit', async ({ page }) => {
  await openLogs(page, [LOG]);
  await page.getByRole('button', { name: 'Map fields' }).click();
  const dialog = page.getByRole('dialog');
  const apply = dialog.getByRole('button', { name: 'Apply to the case' });
  await dialog.getByLabel('Mapping file').setInputFiles(MAPPING);
  await expect(dialog.getByRole('table', { name: 'Previewed events' })).toContainText('erp/invoices/17');

  await dialog.getByRole('button', { name: 'File', exact: true }).click();
  const text = readFileSync(MAPPING, 'utf8');
  await dialog.getByLabel('Mapping as JSON').fill(text.replace('"operation"', '"tool"'));
  await expect(dialog.getByRole('alert')).toContainText('events[0].fields.tool');
  await expect(apply).toBeDisabled();
  await dialog.getByLabel('Mapping as JSON').fill(text.replace('["Time"', '["When"'));
  await expect(dialog).toContainText('does not fit this file');
  await expect(apply).toBeDisabled();
});

test('uses a mapping that is dropped with its log', async ({ page }) => {
  await openLogs(page, [LOG, MAPPING]);
  await expect(page.getByRole('status')).toContainText('6 events · 3 chains · 1 violated');
});

test('asks for the zone of times that name none', async ({ page }) => {
  await openLogs(page, { 'events.csv': 'event_id;stage;timestamp\ne1;tool;13.01.2026 10:00:00\n' });
  await page.getByRole('button', { name: 'Set the time zone' }).click();
  const zone = page.getByRole('combobox', { name: 'Time zone' });
  await zone.fill('Atlantis');
  await zone.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('unknown');
  await zone.fill('+02:00');
  await zone.press('Enter');
  await expect(page.getByRole('status')).toContainText('1 event ·');
});
