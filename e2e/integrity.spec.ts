import { readFileSync } from 'node:fs';
import { ROOT } from './support/site';
import { expect, expectAccessible, openLogs, test } from './support/test';

const SESSION = { 'session.jsonl': readFileSync(`${ROOT}sample-traces/acs-tampered-session/session.jsonl`) };
const KEY = 'sample-secret';

const counts = (page, check) =>
  page
    .getByRole('table', { name: 'Integrity' })
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name: check }) })
    .getByRole('cell');

async function enterKey(page, key) {
  await page.getByLabel('Signing secret or public key').fill(key);
  await page.keyboard.press('Enter');
}

test('a key turns unchecked signatures into valid and broken ones, and is kept nowhere', async ({ page }) => {
  test.slow();
  await openLogs(page, SESSION);
  await page.getByRole('tab', { name: /Integrity/ }).click();
  await expect(counts(page, 'Audit chain')).toHaveText(['✓10', '✕1', '0', '0']);
  await expect(counts(page, 'Signatures')).toHaveText(['0', '0', '?25', '0']);

  await enterKey(page, 'a wrong key');
  await expect(page.getByRole('table', { name: 'Integrity' })).toContainText('points to a wrong key');
  await expect(page.getByRole('status')).toContainText('1 violated');

  await enterKey(page, KEY);
  await expect(counts(page, 'Signatures')).toHaveText(['✓23', '✕2', '0', '0']);
  await expect(page.getByRole('status')).toContainText('2 violated');
  await expectAccessible(page);
  const kept = await page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, location.href, history.state]),
  );
  expect(kept + (await page.content())).not.toContain(KEY);

  await page.getByRole('button', { name: 'Stop using them' }).click();
  await expect(counts(page, 'Signatures')).toHaveText(['0', '0', '?25', '0']);
});

test('a key file that is opened with the logs is used, and is no source', async ({ page }) => {
  await openLogs(page, { ...SESSION, 'guardian.key': `${KEY}\n` });
  await expect(page.getByRole('status')).toContainText('2 violated');
  await page.getByRole('tab', { name: /Sources/ }).click();
  await expect(page.getByRole('table', { name: 'Sources' })).not.toContainText('guardian.key');
});

test('the lineage leads from an argument to the record of its untrusted source', async ({ page }) => {
  await openLogs(page, SESSION);
  const values = page.getByRole('region', { name: 'Where the arguments came from' }).getByRole('listitem');
  await expect(values.filter({ hasText: /^account/ })).toContainText('untrusted');
  await expect(values.filter({ hasText: /^reference/ })).not.toContainText('untrusted');
  await values.filter({ hasText: 'inbox/2291' }).getByRole('button').click();
  await expect(page.getByText('search_index')).toBeVisible();
});
