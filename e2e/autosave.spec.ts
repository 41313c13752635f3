import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { manifestIn } from '../src/testing/cases';
import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { expect, openLogs, test } from './support/test';

const LOGS = { 'day.jsonl': jsonl([...workflow('one'), ...workflow('two')]) };
const MORE = { 'more.jsonl': jsonl(workflow('later')) };

/** What becomes of the next calls of a method of the analysis worker: `kill` ends the worker in place of answering. */
type Fates = Record<string, ('pass' | 'kill' | 'delay' | 'hang')[]>;

const title = (page: Page): Locator => page.getByLabel('Case title');
const state = (page: Page): Locator => page.locator('.save-state');
const alert = (page: Page, hasText: string): Locator => page.getByRole('alert').filter({ hasText });

/** Runs in the page, between it and its worker. */
function intercept(): void {
  const world = Object.assign(globalThis, { fates: {} as Fates });
  let analysis: Worker;
  globalThis.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      if (options?.name === 'analysis') analysis = this;
    }
  };
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (message, transfer): void {
    const send = (): void => postMessage.call(this, message, transfer);
    const fate = world.fates[message?.argumentList?.[1]?.value]?.shift() ?? 'pass';
    if (fate === 'pass') send();
    else if (fate === 'delay') setTimeout(send, 1500);
    else if (fate === 'kill') setTimeout(() => analysis.dispatchEvent(new ErrorEvent('error')));
  };
}

const doom = (page: Page, fates: Fates): Promise<void> =>
  page.evaluate((fates) => void Object.assign(globalThis, { fates }), fates);

const fatesMet = (page: Page): Promise<unknown> =>
  expect.poll(() => page.evaluate('Object.values(fates).flat()')).toEqual([]);

const addMore = (page: Page): Promise<void> =>
  page
    .getByLabel('Open logs')
    .setInputFiles({ name: 'more.jsonl', mimeType: 'text/plain', buffer: Buffer.from(MORE['more.jsonl']) });

async function savedCase(page: Page): Promise<void> {
  await openLogs(page, LOGS);
  await title(page).fill('Mine');
  await expect(state(page)).toHaveText('Saved');
}

async function exportedManifest(page: Page): Promise<{ evidence: { name: string }[]; casework: object }> {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export the case', exact: true }).click();
  return manifestIn(readFileSync(await (await download).path()));
}

/** Opens the case in a new tab, after the old one has gone without a word. */
async function afterCrash(page: Page): Promise<Page> {
  const url = page.url();
  await page.evaluate('Storage.prototype.setItem = () => {}; 0');
  await page.close();
  const next = await page.context().newPage();
  await next.goto(url);
  return next;
}

test.beforeEach(({ page }) => page.addInitScript(intercept));

for (const [moment, fates] of Object.entries<Fates>({
  'does not die': { exhibits: ['delay'] },
  'dies just before a save': { summary: ['kill'], add: ['pass', 'delay'] },
  'dies in the middle of a save': { exhibits: ['kill'], add: ['pass', 'delay'] },
}))
  test(`all evidence is stored if the worker ${moment}`, async ({ page }) => {
    await savedCase(page);
    await doom(page, fates);
    await addMore(page);
    await fatesMet(page);
    await expect(page.getByRole('status')).toContainText('3 chains');
    await expect(state(page)).toHaveText('Saved');
    await page.reload();
    await expect(page.getByRole('status')).toContainText('3 chains');
    await expect(title(page)).toHaveValue('Mine');
  });

test('a first save that the worker does not survive is made again', async ({ page }) => {
  await page.goto('./');
  await doom(page, { exhibits: ['kill'] });
  await savedCase(page);
  await expect(alert(page, 'the case is as it was')).toBeVisible();
  await page.reload();
  await expect(title(page)).toHaveValue('Mine');
});

test('an export during a restart of the worker holds all of the evidence', async ({ page }) => {
  await savedCase(page);
  await doom(page, { summary: ['kill'], add: ['delay'] });
  await page.getByRole('button', { name: 'P3', exact: true }).click();
  await fatesMet(page);
  expect((await exportedManifest(page)).evidence).toMatchObject([{ name: 'day.jsonl' }]);
});

test('a worker that cannot be restarted costs neither stored evidence nor notes', async ({ page }) => {
  await savedCase(page);
  await doom(page, { summary: ['kill'], add: ['pass', 'kill'] });
  await addMore(page);
  await expect(alert(page, 'start the analysis again')).toBeVisible();
  await expect(state(page)).toHaveText('Not saved');
  await title(page).fill('Still mine');
  expect(await exportedManifest(page)).toMatchObject({
    evidence: [{ name: 'day.jsonl' }],
    casework: { title: 'Still mine' },
  });
  await page.getByRole('button', { name: 'P3', exact: true }).click();
  await page.getByRole('tab', { name: 'Report' }).click();
  await page.getByRole('button', { name: 'CSV' }).click();
  await expect(alert(page, 'the analysis has lost evidence')).toBeVisible();
  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  await expect(page.getByRole('status')).toContainText('2 chains');
  await expect(title(page)).toHaveValue('Still mine');
});

test('rules reach the analysis although the worker dies as it gets them', async ({ page }) => {
  await savedCase(page);
  await doom(page, { set: ['kill', 'pass'] });
  const buffer = Buffer.from('tracebind_rules: 1\n');
  await page.getByLabel('Open logs').setInputFiles({ name: 'rules.yaml', mimeType: 'text/plain', buffer });
  await expect(alert(page, 'the case is as it was')).toBeVisible();
  await fatesMet(page);
  await expect(alert(page, 'apply the change')).toHaveCount(0);
});

test('notes are saved while the worker does not answer', async ({ page }) => {
  await savedCase(page);
  await doom(page, { summary: ['hang'] });
  await title(page).fill('Later');
  await expect(state(page)).toHaveText('Saved');
  await expect(title(await afterCrash(page))).toHaveValue('Later');
});

test('notes made while added evidence is being saved outlive a crash', async ({ page }) => {
  await savedCase(page);
  await doom(page, { exhibits: ['hang'] });
  await addMore(page);
  await fatesMet(page);
  await title(page).fill('Later');
  await expect(title(await afterCrash(page))).toHaveValue('Later');
});

test('a reload while a file is being copied asks first, and keeps the notes and the earlier files', async ({
  page,
}) => {
  const questions: string[] = [];
  page.on('dialog', (dialog) => questions.push(dialog.type()) && dialog.accept());
  await savedCase(page);
  await page.evaluate(
    'FileSystemWritableFileStream.prototype.close = () => new Promise(() => { globalThis.isCopying = true; }); 0',
  );
  await addMore(page);
  await expect.poll(() => page.evaluate('globalThis.isCopying')).toBe(true);
  await title(page).click();
  await title(page).fill('Later');
  await page.reload();
  expect(questions).toEqual(['beforeunload']);
  await expect(title(page)).toHaveValue('Later');
  await expect(page.getByRole('status')).toContainText('2 chains');
});

test('a change that is undone while it is being written stays undone after a reload', async ({ page }) => {
  await openLogs(page, LOGS);
  await title(page).fill('Mine');
  await page.keyboard.press('Enter');
  await expect(state(page)).toHaveText('Saved');
  await page.reload();
  await expect(state(page)).toHaveText('Saved');
  // The database commits, and the page does not hear of it.
  await page.evaluate(`IDBTransaction.prototype.addEventListener = function (type) {
    if (type === 'complete') this.oncomplete = () => { globalThis.isCommitted = true; };
  }; 0`);
  await title(page).fill('A slip');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.evaluate('globalThis.isCommitted')).toBe(true);
  await page.keyboard.press('Control+z');
  await expect(title(page)).toHaveValue('Mine');
  await page.reload();
  await expect(title(page)).toHaveValue('Mine');
});

test('leaving asks first while a new retention date is not written, and not afterwards', async ({ page }) => {
  const asks = (): Promise<boolean> =>
    page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await savedCase(page);
  await state(page).click();
  await page.getByLabel('Keep until').fill('2090-01-10');
  await expect(state(page)).toHaveText('Saved');
  expect(await asks()).toBe(false);
  await page.evaluate(
    'IDBFactory.prototype.open = () => Object.create(IDBOpenDBRequest.prototype, { addEventListener: { value() {} } }); 0',
  );
  await page.getByLabel('Keep until').fill('2091-01-10');
  await expect(state(page)).toHaveText('Saving…');
  expect(await asks()).toBe(true);
});
