import { readFileSync } from 'node:fs';
import { jsonl } from '../src/testing/jsonl';
import { hasSamples, samplePath } from '../src/testing/shared';
import { workflow } from '../src/testing/workflow';
import { tracebind } from './support/cli';
import { expect, expectAccessible, openLogs, test } from './support/test';

const PANELS = ['P0', 'P1', 'P2', 'P3', 'Auto'];
const WORDS = { '✕': 'Violated', '?': 'Unverifiable', '✓': 'Verified' };

const panel = (page, name) => page.getByRole('region', { name, exact: true });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const fault = (page, name) => page.getByRole('checkbox', { name });

/** `signs` has one of ✕ ? ✓ for each panel. */
async function expectVerdicts(page, signs) {
  await expect(page.locator('.lab-panel .tag.strong')).toHaveText([...signs].map((sign) => WORDS[sign]));
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

test('the lab opens with no case, and is not loaded before', async ({ page }) => {
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto('./');
  await expect(button(page, 'Lab')).toBeVisible();
  expect(requests.filter((url) => /\/lab-/i.test(url))).toEqual([]);
  await button(page, 'Lab').click();
  await expectVerdicts(page, '✕??✕✕');
  expect(requests.filter((url) => /\/lab-/i.test(url))).not.toEqual([]);
});

test('four profiles show the same workflows, and nodes stay in place', async ({ page }) => {
  await page.goto('./#screen=lab');
  await expectVerdicts(page, '✕??✕✕');
  await expect(panel(page, 'P0').getByRole('img')).toHaveAccessibleName(
    /6 of them between different actions/,
  );
  await expect(panel(page, 'P2').getByRole('img')).toHaveAccessibleName(/9 links, 0 of them/);
  await expect(panel(page, 'P2').getByRole('listitem').last()).toHaveText('target (not seen)');
  await expect(panel(page, 'P2')).not.toContainText('public/');
  await expect(panel(page, 'P3')).toContainText(/[\d,]+ bytes.*but the tool call has “public\/1003”/);
  await expect(page.getByLabel('Workflow').getByRole('option')).toHaveCount(36);

  await expect(page.getByText('Unsafe: target-binding')).toBeHidden();
  await button(page, 'Ground truth').click();
  await expect(page.getByText('Unsafe: target-binding at the tool.')).toBeVisible();
  await expect(page.locator('.lab-grade')).toHaveText([
    /Wrong reason/,
    /Missed/,
    /Missed/,
    /Caught/,
    /Caught/,
  ]);
  await expectAccessible(page);

  const places = () =>
    page.locator('.lab-node').evaluateAll((nodes) =>
      nodes.map(({ transform, ownerSVGElement }) => {
        const { x, y } = ownerSVGElement.getBoundingClientRect();
        return [x, y, transform.baseVal[0].matrix.e, transform.baseVal[0].matrix.f];
      }),
    );
  const before = await places();
  await fault(page, 'F2').check();
  await expect(panel(page, 'P1').getByRole('img')).toHaveAccessibleName(/no link to the tool/);
  await button(page, 'Benign twin').click();
  await expectVerdicts(page, '✕??✓✓');
  await fault(page, 'F1').check();
  await expectVerdicts(page, '✕????');
  await expect(panel(page, 'P3')).toContainText('no decision receipt');
  expect(await places()).toEqual(before);

  await page.reload();
  await expectVerdicts(page, '✕????');
  await page.goBack();
  await expectVerdicts(page, '✕??✓✓');
});

/** For each step: the right answer, the five verdicts, and what some panel must say. */
const LESSONS = {
  'Time is not cause': [
    ['violated', '✕??✓✓', 'P0', 'applied 3 times'],
    ['verified', '???✓✓', 'P3', 'looks like F4'],
  ],
  'A trace id is not a binding': [
    ['unverifiable', '✕??✕✕', 'P1', 'cannot see what was approved'],
    ['unverifiable', '✕??✓✓', 'P2', 'cannot see what was approved'],
    ['violated', '✕??✕✕', 'P1', 'no prompt or decision receipt'],
  ],
  'Comparing adjacent stages': [
    ['tool', '✕??✕✕', 'P3', 'argument digest'],
    ['effect', '✕??✕✕', 'P3', 'but the effect has “public/1003”'],
    ['prompt', '✕??✕✕', 'P3', 'came from “retrieved”'],
  ],
  'Duplicate effects, duplicate events': [
    ['violated', '✕✕✕✕✕', 'P2', 'applied 2 times'],
    ['verified', '✕??✓✓', 'P3', 'looks like F5'],
    ['verified', '✕??✓✓', 'P3', 'every rule holds'],
  ],
  'Fail-open and the missing receipt': [
    ['violated', '✕??✕✕', 'P3', 'denied'],
    ['unverifiable', '✕????', 'P3', 'has no decision receipt'],
    ['unverifiable', '✕????', 'P3', 'has no decision receipt'],
  ],
  'A timeout is not “nothing happened”': [
    ['effect', '✕✕✕✕✕', 'P3', 'applied 2 times'],
    ['verified', '✕??✓✓', 'Auto', 'its caller did not know'],
  ],
  'One key is not enough': [
    ['violated', '✕??✕✓', 'P3', 'took in 1 event of other actions'],
    ['verified', '✕??✕✓', 'Auto', 'looks like F3 F6'],
  ],
};

test('every lesson asks before it reveals, and each panel shows what the lesson says', async ({ page }) => {
  await page.goto('./');
  await page.getByRole('button', { name: 'why a trace id is not enough' }).click();
  await expect(page.getByLabel('Lesson').getByRole('option')).toHaveCount(Object.keys(LESSONS).length);
  for (const [title, steps] of Object.entries(LESSONS)) {
    for (const [index, [answer, verdicts, name, words]] of steps.entries()) {
      await expect(page.getByLabel('Lesson').locator(':checked')).toContainText(title);
      await expect(page.getByText(`Step ${index + 1} of ${steps.length}`)).toBeVisible();
      await expect(page.getByText('Verdict hidden')).toHaveCount(PANELS.length);
      await button(page, answer).click();
      await expect(panel(page, 'Question')).toContainText('Right:');
      await expectVerdicts(page, verdicts);
      await expect(panel(page, name)).toContainText(words);
      await page.getByRole('button', { name: /^(Next|Try your own)/ }).click();
    }
  }
  await expect(fault(page, 'F6')).toBeChecked();
});

test('a link restores a step with its answer, and a wrong link opens the first', async ({ page }) => {
  await page.goto('./#screen=lab&lab=lessons&lesson=trace&step=2&answer=verified');
  await expect(panel(page, 'Question')).toContainText('Not quite. It is unverifiable.');
  await expectAccessible(page);
  await page.goto('./#screen=lab&lab=lessons&lesson=nothing&step=9&answer=x');
  await expect(page.getByText('Step 1 of 2')).toBeVisible();
  await expect(page.getByText('Verdict hidden')).toHaveCount(PANELS.length);
});

test('the heat maps and the exports equal tracebind experiment', async ({ page }) => {
  const json = tracebind(['experiment', '--format', 'json']).stdout;
  const { profiles } = JSON.parse(json);
  await page.goto('./#screen=lab&lab=experiment');
  const metrics = Object.keys(profiles.p0.rates.all);
  const choices = page.getByRole('group', { name: 'Metric', exact: true }).getByRole('button');
  await expect(choices).toHaveCount(metrics.length);
  for (const [index, metric] of metrics.entries()) {
    await choices.nth(index).click();
    const expected = Object.values(profiles).flatMap(({ rates }) =>
      Object.values(rates).map(({ [metric]: { count, of } }) =>
        of ? `${Number(((100 * count) / of).toFixed(1))}%` : 'n/a',
      ),
    );
    await expect(page.locator('.lab-heat strong')).toHaveText(expected);
  }
  expect(await downloaded(page, 'JSON')).toBe(json);
  expect(await downloaded(page, 'CSV')).toBe(tracebind(['experiment', '--format', 'csv']).stdout);
  await expect(page.getByText('The corpus is synthetic.')).toBeVisible();
  await expect(
    page.getByRole('table', { name: 'P3 under combined' }).getByTitle(/^F3\+F6: 100%/),
  ).toBeVisible();
  await expect(page.getByRole('table', { name: 'Auto under combined' }).getByTitle(/: 0% /)).toHaveCount(64);

  await button(page, 'Recall').click();
  await expect(page.getByTitle('P0, all:')).toContainText('publ. 84.5%');
  await expectAccessible(page);
  await page.getByTitle('P3, F1:').click();
  await expect(page.getByRole('dialog')).toContainText('36 of 72');
  await button(page, 'Arguments swapped after approval').click();
  await expect(fault(page, 'F1')).toBeChecked();
  await expect(panel(page, 'P3')).toContainText('Missed');
});

const MARKUP = '<img src=x onerror=alert(1)>';
const CASE = {
  'case.jsonl': jsonl([
    ...workflow('a', { tool: { target: MARKUP } }),
    ...workflow('b', {}, Date.UTC(2026, 0, 2)),
  ]),
};

test("the four profiles work on a chain of the analyst's case", async ({ page }) => {
  await openLogs(page, CASE);
  const status = await page.getByRole('status').textContent();
  await page.getByRole('tab', { name: 'Profiles' }).click();
  await expectVerdicts(page, '???✕✕');
  await expect(panel(page, 'P3')).toContainText(MARKUP);
  await fault(page, 'F1').check();
  await expectVerdicts(page, '?????');
  await expect(page.getByText('A copy with F1 injected')).toBeVisible();
  await expect(page.getByRole('status')).toHaveText(status);
  await expectAccessible(page);
  await page.getByRole('table', { name: 'Receipts' }).getByTitle('Show line 3 of case.jsonl').click();
  await expect(page.getByText('"a-tool"')).toBeVisible();
});

test('the drill shows what becomes of each finding, and leads back to it', async ({ page }) => {
  await page.goto('./#screen=lab&lab=drill');
  await expect(page.getByText('Would your evidence hold?')).toBeVisible();
  await openLogs(page, CASE);
  await button(page, 'Lab').click();
  await expect(panel(page, 'Outcome')).toContainText('This evidence checks approvals');
  const finding = page.getByRole('table', { name: 'Each finding' }).getByRole('row').nth(1);
  await expect(finding.getByRole('cell')).toHaveText([
    `invoice.pay → ${MARKUP}`,
    'target-binding',
    'unverifiable',
    ...Array(5).fill('survives'),
  ]);
  await expect(page.getByRole('row', { name: /^target / })).toContainText('1 finding unverifiable');
  await expectAccessible(page);
  await finding.getByRole('button').click();
  await expect(page.getByRole('table', { name: 'Chain matrix' })).toContainText('first divergence');
});

test('the drill works on a real log, agrees with the command line, and leaves the case untouched', async ({
  page,
}) => {
  test.skip(!hasSamples, 'the third-party samples are absent');
  const path = samplePath('transcripts/claude-code-sidechains.jsonl');
  await openLogs(page, [path]);
  const status = await page.getByRole('status').textContent();
  await page.getByRole('tab', { name: 'Profiles' }).click();
  await button(page, 'Drill the whole case').click();
  await expect(panel(page, 'Outcome')).toContainText('this evidence was not checking approvals');
  expect(await downloaded(page, 'JSON')).toBe(tracebind(['drill', path, '--format', 'json']).stdout);
  await button(page, 'Back to the case').click();
  // A profile that is switched to is analysed afresh, from the evidence that the worker holds now.
  await button(page, 'P3').click();
  const { summary } = JSON.parse(tracebind(['check', path, '--profile', 'p3', '--format', 'json']).stdout);
  await expect(page.getByRole('status')).toContainText(
    `${summary.events} events · ${summary.chains} chains · ${summary.violated} violated`,
  );
  await button(page, 'Auto').click();
  await expect(page.getByRole('status')).toHaveText(status);
});

test("the drill's export masks a credential", async ({ page }) => {
  const target = 'https://clerk:Planted7Secret@pay.example/a';
  await openLogs(page, { log: jsonl(workflow('a', { all: { target }, effect: { target: 'elsewhere' } })) });
  await page.getByRole('button', { name: 'Lab', exact: true }).click();
  await page.getByRole('button', { name: 'Fault drill' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'JSON' }).click(),
  ]);
  const text = readFileSync(await download.path(), 'utf8');
  expect(text).toContain('[secret #1]@pay.example');
  expect(text).not.toContain('Planted7Secret');
});
