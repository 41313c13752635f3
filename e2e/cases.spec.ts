import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { manifestIn, repacked, V1_CASE } from '../src/testing/cases';
import { jsonl } from '../src/testing/jsonl';
import { claudeLines, shell } from '../src/testing/transcripts';
import { workflow } from '../src/testing/workflow';
import { launchOptions } from './support/browser';
import { CLI, scratch, tracebind } from './support/cli';
import { chainRows, expect, expectAccessible, openLogs, selectedChain, test } from './support/test';

const LOGS = {
  'day.jsonl': jsonl([...workflow('fine'), ...workflow('moved', { effect: { target: 'elsewhere' } })]),
};
const MORE = { 'more.jsonl': jsonl(workflow('later')) };

const button = (page, name) => page.getByRole('button', { name, exact: true });
const title = (page) => page.getByLabel('Case title');
const state = (page) => page.locator('.save-state');
const listed = (page) => page.getByRole('region', { name: 'Your cases' }).getByRole('listitem');
const alert = (page, hasText) => page.getByRole('alert').filter({ hasText });
const close = (page) => button(page, 'Close the case and start a new one').click();
const stored = (page) => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
const give = (page, buffer) =>
  page.getByLabel('Open logs').setInputFiles({ name: 'any.name', mimeType: 'text/plain', buffer });

async function savedCase(page, name, logs = LOGS) {
  await openLogs(page, logs);
  await title(page).fill(name);
  await expect(state(page)).toHaveText('Saved');
}

async function exported(page, name = 'Export the case') {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return download.path();
}

/** Makes writes of evidence fail as they do on a full disk, for as long as `isFull` is set. */
const fillStore = (page) =>
  page.addInitScript(() => {
    globalThis.isFull = true;
    const { write } = FileSystemWritableFileStream.prototype;
    FileSystemWritableFileStream.prototype.write = async function (data) {
      if (!globalThis.isFull) return write.call(this, data);
      await this.abort();
      throw new DOMException('', 'QuotaExceededError');
    };
  });

test('a reload brings back the case, the view and the last note, without asking', async ({ page }) => {
  page.on('dialog', () => expect('a question').toBe('none'));
  await savedCase(page, 'Moved');
  await openLogs(page, MORE);
  await expect(page.getByRole('status')).toContainText('3 chains');
  await chainRows(page).filter({ hasText: 'invoices/fine' }).click();
  await button(page, 'P3').click();
  await page.locator('.matrix .source-link').first().click();
  await expect(state(page)).toHaveText('Saved');
  const url = page.url();
  const record = await page.locator('.raw-record').innerText();

  await page.getByRole('button', { name: 'Add a note or tags to this chain' }).click();
  await page.getByRole('textbox', { name: 'Note' }).fill('Last words');
  // The database takes nothing more, as when the page goes before a write has started.
  await page.evaluate(
    'IDBFactory.prototype.open = () => Object.create(IDBOpenDBRequest.prototype, { addEventListener: { value() {} } }); 0',
  );
  await page.keyboard.press('Control+Enter');
  await expect(state(page)).toHaveText('Saving…');
  await page.reload();
  await expect(page.getByText('Last words')).toBeVisible();
  await expect(page.getByRole('status')).toContainText('3 chains');
  await expect(selectedChain(page)).toContainText('invoices/fine');
  await expect(page.locator('.raw-record')).toHaveText(record, { useInnerText: true });
  expect(page.url()).toBe(url);
  await expect(state(page)).toHaveText('Saved');
  expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('case')))).toEqual(
    [],
  );

  await close(page);
  await expect(listed(page)).toHaveText([/Moved.*Started just now · 2 files, [\d.]+ KiB/]);
  expect(page.url()).not.toContain('case=');
  await expectAccessible(page);
  await listed(page).getByRole('button').first().click();
  await expect(title(page)).toHaveValue('Moved');
  await expect(page.getByRole('status')).toContainText('3 chains');
});

test('a second tab saves its changes as a copy, and cannot delete an open case', async ({
  page,
  context,
}) => {
  await savedCase(page, 'First');
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(state(other)).toHaveText('Open in another tab');
  expect(await stored(page)).toHaveLength(1);
  await title(other).fill('Theirs');
  await title(page).fill('Mine');
  for (const tab of [page, other]) await expect(state(tab)).toHaveText('Saved');
  await page.reload();
  await other.reload();
  await expect(title(page)).toHaveValue('Mine');
  await expect(title(other)).toHaveValue('Theirs');

  await close(other);
  await button(other, 'Delete Mine').click();
  await button(other, 'Delete for good').click();
  await expect(alert(other, 'open in another tab')).toBeVisible();
  await expect(listed(other)).toHaveCount(2);
});

async function remove(page, name) {
  await page.getByRole('tab', { name: /^Sources/ }).click();
  await button(page, `Remove ${name}`).click();
  await button(page, 'Remove').click();
  await expect(button(page, `Remove ${name}`)).toHaveCount(0);
}

const storedFiles = (page) =>
  page.evaluate(async () => {
    const root = await navigator.storage.getDirectory();
    const folder = await root.getDirectoryHandle(
      `tracebind-case-${new URL(location.href).searchParams.get('case')}`,
    );
    return (await Array.fromAsync(folder.keys())).length;
  });

test('a file that one tab removes still serves the other, and goes afterwards', async ({ page, context }) => {
  await savedCase(page, 'First', { ...LOGS, ...MORE });
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(state(other)).toHaveText('Open in another tab');
  await remove(page, 'more.jsonl');
  await expect(state(page)).toHaveText('Saved');
  await title(other).fill('Theirs');
  await expect(state(other)).toHaveText('Saved');
  await other.reload();
  await expect(other.getByRole('status')).toContainText('3 chains');
  await page.reload();
  await expect(page.getByRole('status')).toContainText('2 chains');
  await expect.poll(() => storedFiles(page)).toBe(1);
});

test('a worker that dies after a stored file was removed brings the case back', async ({ page }) => {
  await savedCase(page, 'First', { ...LOGS, ...MORE });
  await page.reload();
  await remove(page, 'more.jsonl');
  await expect.poll(() => storedFiles(page)).toBe(1);
  const crash = () => void (self.name === 'analysis' && setTimeout(() => self.noSuchFunction()));
  for (const worker of page.workers()) await worker.evaluate(crash).catch(() => {});
  await expect(alert(page, 'the case is as it was')).toBeVisible();
  await expect(page.getByRole('status')).toContainText('2 chains');
});

test('a note stays with its event when another file takes the name of its own', async ({ page }) => {
  const session = (command) => ({
    's.jsonl': jsonl(claudeLines(['Go', shell(command)], command.slice(0, 2))),
  });
  const gone = page.getByText('not in this analysis');
  await savedCase(page, 'Replaced', { ...LOGS, ...session('ls') });
  await chainRows(page).filter({ hasText: 'Bash' }).click();
  await button(page, 'Star this chain').click();
  await remove(page, 's.jsonl');
  await openLogs(page, session('rm'));
  await expect(page.getByRole('status')).toContainText('3 chains');
  await page.getByRole('tab', { name: /^Notes/ }).click();
  await expect(gone).toBeVisible();
  await openLogs(page, session('ls'));
  await expect(page.getByRole('status')).toContainText('4 chains');
  await expect(
    page.getByRole('list', { name: 'Annotations' }).getByRole('button', { name: /Bash/ }),
  ).toBeVisible();
  await expect(gone).toHaveCount(0);
});

test('a full store is said at once, and the work is kept, guarded and saved later', async ({ page }) => {
  await fillStore(page);
  await openLogs(page, LOGS);
  await expect(alert(page, "not saved: the browser's storage is full")).toBeVisible();
  await title(page).fill('Kept');
  await expect(state(page)).toHaveText('Not saved');
  expect(await stored(page)).toEqual([]);
  await close(page);
  await expect(page.getByRole('dialog')).toContainText('storage is full');
  await expectAccessible(page);
  await button(page, 'Keep it open').click();
  expect(manifestIn(readFileSync(await exported(page))).casework.title).toBe('Kept');

  await page.evaluate('isFull = false');
  await state(page).click();
  await button(page, 'Try again').click();
  await expect(state(page)).toHaveText('Saved');
  await page.keyboard.press('Escape');

  await page.evaluate('isFull = true');
  await openLogs(page, MORE);
  await expect(state(page)).toHaveText('Not saved');
  await title(page).fill('Notes still go in');
  await close(page);
  await button(page, 'Close without saving').click();
  await expect(listed(page)).toHaveText([/Notes still go in.*1 file/]);
});

test("the browser's own quota is reported as a full store", async ({ page, context, site }) => {
  await page.goto('./');
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(site).origin, quotaSize: 100_000 });
  await openLogs(page, {
    'large.jsonl': jsonl(Array.from({ length: 300 }, (_, index) => workflow(`n${index}`)).flat()),
  });
  await expect(alert(page, 'storage is full')).toBeVisible();
  expect(await stored(page)).toEqual([]);
});

test('a refused store still lets the analyst work, and leaving asks first', async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException('', 'SecurityError');
    };
    Object.assign(IDBFactory.prototype, { open: refuse, databases: refuse, deleteDatabase: refuse });
    Object.defineProperty(window, 'localStorage', { get: refuse });
  });
  await openLogs(page, LOGS);
  await expect(alert(page, 'refuses to store')).toBeVisible();
  await title(page).click();
  await title(page).fill('Only here');
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();
  await expect(title(page)).toHaveValue('Only here');
});

test('unstored evidence and an untouched sample leave nothing behind', async ({ page }) => {
  await page.goto('./');
  const sample = page.getByRole('region', { name: 'Sample incidents' }).getByRole('button').first();
  await sample.click();
  await expect(state(page)).toHaveText('Sample, not stored');
  await close(page);
  await page.getByLabel('without storing it').check();
  await page.reload();
  await openLogs(page, LOGS);
  await title(page).fill('Secret');
  await expect(state(page)).toHaveText('Not stored');
  await close(page);
  expect(manifestIn(readFileSync(await exported(page, 'Export and close'))).casework.title).toBe('Secret');
  await page.getByLabel('without storing it').uncheck();
  expect(await stored(page)).toEqual([]);

  await sample.click();
  await title(page).fill('My sample');
  await expect(state(page)).toHaveText('Saved');
  await close(page);
  await expect(listed(page)).toHaveText([/My sample/]);
});

test('a stored sample keeps its story until other evidence joins it', async ({ page }) => {
  const story = page.getByText(/About this \w+ sample/);
  await page.goto('./');
  await page.getByRole('region', { name: 'Sample incidents' }).getByRole('button').first().click();
  await title(page).fill('My sample');
  await expect(state(page)).toHaveText('Saved');
  await page.reload();
  await expect(story).toBeVisible();
  await expect(state(page)).toHaveText('Saved');

  await openLogs(page, MORE);
  await expect(story).toBeHidden();
  await expect(state(page)).toHaveText('Saved');
  await page.reload();
  await expect(page.getByRole('status')).toContainText('6 chains');
  await expect(story).toBeHidden();
});

test('a deleted case is gone from the disk', async ({ site }) => {
  const { folder } = scratch();
  const holding = (text) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /IndexedDB|File System|WebStorage/.test(entry.parentPath))
      .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text)).length;
  const visit = async (work) => {
    const context = await chromium.launchPersistentContext(folder, launchOptions);
    try {
      const page = await context.newPage();
      await page.goto(site);
      await work(page);
    } finally {
      await context.close();
    }
  };
  await visit((page) => savedCase(page, 'Doomed', { 'a.jsonl': jsonl(workflow('Qz7needle')) }));
  await visit(async (page) => {
    await listed(page).getByRole('button').first().click();
    await expect(title(page)).toHaveValue('Doomed');
    const url = page.url();
    expect(holding('Qz7needle')).toBeGreaterThan(0);
    await state(page).click();
    await button(page, 'Delete the case').click();
    await button(page, 'Delete for good').click();
    await expect(alert(page, 'Deleted')).toBeVisible();
    expect(holding('Qz7needle')).toBe(0);
    expect(await stored(page)).toEqual([]);
    await page.goto(url);
    await expect(alert(page, 'not stored in this browser')).toBeVisible();
    expect(await stored(page)).toEqual([]);
  });
});

test('a case is kept through its retention date and deleted after it', async ({ page }) => {
  const on = (day) => page.clock.setFixedTime(new Date(2030, 0, day, 12));
  await on(1);
  await savedCase(page, 'Forever');
  await close(page);
  await savedCase(page, 'Brief');
  await state(page).click();
  await page.getByLabel('Keep until').fill('2030-01-10');
  await page.getByLabel('Keep until').fill('2029-01-10');
  await expect(page.getByRole('dialog')).toContainText('Choose today or a later day');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await close(page);
  await expect(listed(page)).toHaveCount(2);
  await on(10);
  await page.reload();
  await expect(listed(page).filter({ hasText: 'Brief' })).toHaveText(/9 days ago.*kept until 2030-01-10/);
  await on(11);
  await page.reload();
  await expect(alert(page, /Deleted 1 case.*Brief/)).toBeVisible();
  await expect(listed(page)).toHaveText([/Forever/]);
});

test('an exported case opens in a fresh profile and on the command line', async ({ page, browser, site }) => {
  await savedCase(page, 'Travelling');
  const status = await page.getByRole('status').innerText();
  const path = await exported(page);
  const check = (...files) => tracebind(['check', '--format', 'json', ...files]).stdout;
  expect(JSON.parse(check(path))).toEqual(JSON.parse(check(...scratch(LOGS).paths)));

  const fresh = await (await browser.newContext()).newPage();
  await fresh.goto(site);
  await give(fresh, readFileSync(path));
  await expect(fresh.getByRole('status')).toHaveText(status);
  await expect(title(fresh)).toHaveValue('Travelling');
  await expect(state(fresh)).toHaveText('Saved');

  await give(
    fresh,
    repacked(readFileSync(path), (manifest) => manifest.tracebind_case++),
  );
  await expect(alert(fresh, 'newer Tracebind')).toBeVisible();
  await give(
    fresh,
    repacked(readFileSync(path), (_, files) => Object.values(files)[0].fill(32, 0, 1)),
  );
  await expect(alert(fresh, 'does not match its SHA-256')).toBeVisible();
  await expect(title(fresh)).toHaveValue('Travelling');
  expect(await stored(fresh)).toHaveLength(1);
  await fresh.context().close();
});

test('`tracebind CASE` opens the version 1 fixture, and every part survives a reload and an export', async ({
  page,
}) => {
  const { exported: _, tracebind_case: __, ...parts } = manifestIn(readFileSync(V1_CASE));
  const child = spawn(process.execPath, [CLI, V1_CASE, '--no-open', '--port', '0']);
  try {
    await page.goto(/http\S+/.exec(`${await once(child.stdout, 'data')}`)[0]);
    await expect(state(page)).toHaveText('Saved');
    await page.reload();
    await expect(title(page)).toHaveValue(parts.casework.title);
    expect(manifestIn(readFileSync(await exported(page)))).toMatchObject(parts);
    const { summary } = JSON.parse(tracebind(['check', V1_CASE, '--format', 'json']).stdout);
    await expect(page.getByRole('status')).toContainText(
      `${summary.events} events · ${summary.chains} chains · ${summary.violated} violated`,
    );
    await expectAccessible(page);
  } finally {
    child.kill();
  }
});

test('a version 1 store opens, and a newer or altered one is said to be so', async ({ page }) => {
  const bytes = readFileSync(V1_CASE);
  const files = [];
  repacked(bytes, (_, members) =>
    files.push(...Object.entries(members).map(([path, data]) => [path.split('/')[1], [...data]])),
  );
  await page.goto('./');
  await page.evaluate(
    async ([manifest, files]) => {
      const at = '2026-03-01T12:00:00.000Z';
      for (const [title, version] of [
        ['old', 1],
        ['newer', 2],
        ['altered', 1],
      ]) {
        const request = indexedDB.open(`tracebind-case-${title}`, version);
        request.onupgradeneeded = ({ target: { result: db } }) => {
          db.createObjectStore('about').put({ title, created: at, updated: at, files: 3, size: 1 }, 'case');
          db.createObjectStore('manifest').put(manifest, 'case');
        };
        await new Promise((resolve) => Object.assign(request, { onsuccess: resolve }));
        request.result.close();
        const root = await navigator.storage.getDirectory();
        const folder = await root.getDirectoryHandle(`tracebind-case-${title}`, { create: true });
        for (const [hash, data] of files) {
          const writer = await (await folder.getFileHandle(hash, { create: true })).createWritable();
          await writer.write(new Blob([new Uint8Array(data), title === 'altered' ? '\n' : '']));
          await writer.close();
        }
      }
    },
    [manifestIn(bytes), files],
  );
  await page.goto('./?case=newer');
  await expect(alert(page, 'newer Tracebind')).toBeVisible();
  await expect(listed(page).filter({ hasText: 'newer Tracebind' })).toHaveCount(1);
  await page.goto('./?case=altered');
  await expect(alert(page, 'no longer matches its SHA-256')).toBeVisible();
  await page.goto('./?case=old');
  await expect(title(page)).toHaveValue(manifestIn(bytes).casework.title);
  await page.waitForFunction(() => performance.getEntriesByName('hashed').length > 0);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
