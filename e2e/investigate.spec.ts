import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { chainRows, expect, expectAccessible, openLogs, test } from './support/test';

const minute = (minute) => Date.UTC(2026, 0, 1, 10, minute);
const keyless = { parent_id: null, idempotency_key: null, trace_id: null, action_id: null };
const files = {
  'first.jsonl': jsonl([
    ...workflow('fine', {}, minute(0)),
    ...workflow('moved', { effect: { target: 'elsewhere' } }, minute(10)),
    ...workflow('skewed', { effect: { timestamp: '2026-01-01T10:19:58.200Z' } }, minute(20)),
    ...workflow('alike', { effect: { ...keyless, target: 'elsewhere' } }, minute(30)),
  ]),
};
const status = (page) => page.getByRole('status');
const row = (page, name) => chainRows(page).filter({ hasText: `invoices/${name}` });
const tab = (page, name) => page.getByRole('tab', { name }).click();

async function writeNote(page, text, tags = '') {
  await page.getByRole('textbox', { name: 'Note' }).fill(text);
  await page.getByRole('textbox', { name: 'Tags' }).fill(tags);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
}

test('a brush filters every view, and a clock offset is applied only by the analyst', async ({ page }) => {
  await openLogs(page, files);
  await tab(page, 'Timeline');
  const lanes = page.getByRole('img', { name: 'Events in a lane for each component' });
  await expect(lanes).toContainText(/host.*gate.*billing.*ledger/);
  const { x, y, width } = await lanes.locator('.brush').boundingBox();
  await page.mouse.move(x + width * 0.2, y + 4);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.5, y + 4);
  await page.mouse.up();
  await expect(chainRows(page)).toHaveText([/invoices\/moved/]);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await expect(row(page, 'skewed')).toContainText('F4');
  await page.getByRole('button', { name: 'Apply +2 s' }).click();
  await expect(row(page, 'skewed')).not.toContainText('F4');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(row(page, 'skewed')).toContainText('F4');
});

test('events without time are shown in order', async ({ page }) => {
  await openLogs(page, { log: jsonl(workflow('a', { all: { timestamp: null } })) });
  await tab(page, 'Timeline');
  await expect(page.getByText('These events have no time')).toBeVisible();
  await expect(page.locator('.lanes-chart .traced title')).toHaveText([
    /^prompt/,
    /^decision/,
    /^tool/,
    /^effect/,
  ]);
});

test('a value pivots, and a bad chain stands beside its good twin or a pinned one', async ({ page }) => {
  await openLogs(page, files);
  await page.getByRole('table', { name: 'Chain matrix' }).getByRole('button', { name: 'elsewhere' }).click();
  await expect(chainRows(page)).toHaveText([/moved/, /alike/]);
  await page.keyboard.press('c');
  await expect(page.getByRole('region', { name: 'Its nearest good twin' })).toContainText(
    /Verified.*invoices\/(fine|skewed)/,
  );
  await expect(page.getByRole('table', { name: 'Comparison' }).locator('[data-mark=first]')).toContainText(
    'elsewhere',
  );
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Pin this chain' }).click();
  await row(page, 'alike').click();
  await expect(page.getByRole('region', { name: 'The pinned chain' })).toContainText('invoices/moved');
});

test('annotations survive a profile switch and added files, and outlive their subject', async ({ page }) => {
  await openLogs(page, files);
  await page.getByLabel('Disposition').selectOption('confirmed');
  await page.getByRole('button', { name: 'Add a note or tags to this finding' }).click();
  await page.getByLabel('Sign as').fill('On call');
  await writeNote(page, '<b>Paid</b> to the wrong place', 'money');
  await page.getByRole('listbox', { name: 'Chains' }).press('s');
  await expect(row(page, 'moved').getByLabel('Starred')).toBeVisible();

  await page.keyboard.press('3');
  await openLogs(page, { 'second.jsonl': jsonl(workflow('more', {}, minute(40))) });
  await expect(status(page)).toContainText('20 events');
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText(/<b>Paid<\/b> to the wrong place On call, \d{4}.*#money/);
  await expect(page.getByLabel('Disposition')).toHaveValue('confirmed');

  await tab(page, 'Sources');
  await page.getByRole('button', { name: 'Remove first.jsonl' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await tab(page, 'Notes');
  await expect(page.getByRole('list', { name: 'Annotations' })).toContainText(
    /not in this analysis; it was at first.jsonl:7.*Paid/,
  );
  await expectAccessible(page);
});

test('findings are marked in bulk, and that is one step to undo', async ({ page }) => {
  await openLogs(page, {
    log: jsonl(['a', 'b', 'c'].flatMap((name) => workflow(name, { effect: { target: 'x' } }))),
  });
  await page.getByRole('button', { name: 'Mark all listed findings' }).click();
  await page.getByRole('button', { name: 'False positive' }).click();
  await page.getByRole('button', { name: 'Mark 3 findings' }).click();
  await expect(chainRows(page).filter({ hasText: 'false positive' })).toHaveCount(3);
  await expect(status(page)).toContainText('3 violated');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(chainRows(page).filter({ hasText: 'false positive' })).toHaveCount(0);
});

test('an inferred link can be confirmed, rejected or made, and the verdict follows', async ({ page }) => {
  await openLogs(page, files);
  await row(page, 'alike').click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('inferred');
  await page
    .getByRole('columnheader', { name: /effect/i })
    .getByRole('button')
    .click();
  await page.getByRole('button', { name: 'Confirm', exact: true }).click();
  await expect(status(page)).toContainText('2 violated');
  await expect(page.getByText("rests on the analyst's judgement")).toBeVisible();

  await page.getByRole('button', { name: 'Withdraw' }).click();
  await page.getByRole('button', { name: 'Reject', exact: true }).click();
  await expect(status(page)).toContainText('5 chains · 1 violated');

  await page.getByRole('button', { name: 'Link to a chain…' }).click();
  await row(page, 'fine').click();
  await expect(page.getByRole('heading', { name: /invoices\/fine/ })).toBeVisible();
  await page.getByRole('button', { name: 'Link to the selected tool' }).click();
  await expect(row(page, 'fine')).toContainText('Violated');
});

test('the answers name a redirected write, and say what could not be read', async ({ page }) => {
  await openLogs(page, { ...files, 'odd.txt': 'not a log\n', 'image.bin': Buffer.from([0xff, 0, 0xfe, 1]) });
  await expect(page.getByRole('button', { name: 'Map fields' })).toHaveCount(1);
  await tab(page, 'Answers');
  await expect(page.getByText('These answers leave out 2 files that could not be read.')).toBeVisible();
  await expectAccessible(page);
  const touched = page.getByRole('region', { name: 'What did it touch?' });
  await touched.getByRole('button', { name: 'elsewhere' }).click();
  await expect(chainRows(page)).toHaveText([/moved/, /alike/]);
});

test('files that were not read are not said to be free of actions', async ({ page }) => {
  await openLogs(page, { 'odd.txt': 'not a log\n' });
  await expect(page.getByText('No agent action was read')).toBeVisible();
  await tab(page, 'Answers');
  await expect(page.getByText('nothing can be checked')).toBeVisible();
  await expect(page.getByText('The highest profile')).toBeHidden();
});

test('a case of several days shows dates, and a pass never covers a gap in the timeline', async ({
  page,
}) => {
  await openLogs(page, {
    a: jsonl([...workflow('gap', { decision: null }, minute(0)), ...workflow('fine', {}, minute(1))]),
  });
  await expect(row(page, 'fine').locator('time')).toHaveText('10:01:00');
  await openLogs(page, { b: jsonl(workflow('late', {}, Date.UTC(2026, 5, 1))) });
  await expect(row(page, 'fine').locator('time')).toHaveText('2026-01-01 10:01');
  await tab(page, 'Timeline');
  await expect(page.locator('.lanes-chart .mark:not(.traced)').last()).toHaveClass(/unverifiable/);
});

for (const [where, lastStart, lastLabel] of [
  ['at the very end has no label', minute(1) - 300, '10:00:45'],
  ['with room keeps its label', minute(1) + 5000, '10:01:00'],
] as const)
  test(`a tick of the timeline ${where}`, async ({ page }) => {
    await openLogs(page, {
      a: jsonl([...workflow('first', {}, minute(0)), ...workflow('last', {}, lastStart)]),
    });
    await tab(page, 'Timeline');
    const last = page.locator('.lanes-axis .tick').last();
    await expect(last).toBeVisible();
    const [axis, label] = await Promise.all([page.locator('.lanes-axis').boundingBox(), last.boundingBox()]);
    expect(axis.x + axis.width - (label.x + label.width)).toBeGreaterThanOrEqual(8);
    await expect(last).toHaveText(lastLabel);
  });

test('each of two writes leads from the matrix to its own line', async ({ page }) => {
  const events = workflow();
  await openLogs(page, { log: jsonl([...events, { ...events[3], event_id: 'z', span_id: 'z' }]) });
  const links = page.getByRole('columnheader', { name: /effect/i }).getByRole('button');
  await expect(links).toHaveText([/^log:[45]$/, /^:[45]$/]);
});

test('the event list fits its drawer, with and without the inspector', async ({ page }) => {
  await openLogs(page, { ...files, 'second.jsonl': jsonl(workflow('late', {}, Date.UTC(2026, 5, 1))) });
  await tab(page, /^Events/);
  const grid = page.getByRole('grid', { name: 'Events' });
  const overflow = () =>
    grid.evaluate((table) => table.closest('.scroll').scrollWidth - table.closest('.scroll').clientWidth);
  await expect(grid.getByRole('columnheader', { name: 'Source' })).toBeInViewport({ ratio: 1 });
  expect(await overflow()).toBe(0);
  await grid.getByText('invoices/fine').first().click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toBeVisible();
  await expect.poll(overflow).toBe(0);
  await expect(grid.getByRole('columnheader', { name: 'Target or text' })).toBeInViewport({ ratio: 1 });
});

test('a lead that is not in the headline is announced there', async ({ page }) => {
  await page.goto('./');
  await page.getByRole('button', { name: /A planted issue/ }).click();
  await chainRows(page).filter({ hasText: 'curl' }).click();
  await tab(page, 'Graph');
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(
    /\d further leads? under the matrix/,
  );
});
