import { readFileSync } from 'node:fs';
import { workflow } from '../src/testing/workflow';
import { chainRows, expect, expectAccessible, openLogs, test } from './support/test';

const LOG = ['eu', 'us', undefined]
  .flatMap((region, index) => workflow(`n${index}`, { effect: { region } }))
  .map((event) => JSON.stringify(event))
  .join('\n');
const RULES = `# Constructed.
tracebind_rules: 1
hypotheses:
  - id: in-europe
    invariant: { effect.region: eu }
    threat: { stride: I, maestro: L2, asi: ASI10 }
`;
const BROKEN = RULES.replace('stride: I', 'stride: X');

async function openRules(page, files = {}) {
  await openLogs(page, { 'log.jsonl': LOG, ...files });
  await page.getByRole('tab', { name: 'Rules' }).click();
  return page.getByRole('textbox', { name: 'Rules file' });
}

test('a draft is counted live, and judges the case once it is applied', async ({ page }) => {
  const editor = await openRules(page);
  const matches = page.getByRole('list', { name: 'Matches' });
  await page.getByRole('button', { name: 'Start from an example' }).click();
  await expect(matches).toContainText('own/no-secret-files3 hold');

  await editor.fill(RULES);
  await expect(matches).toContainText('own/in-europe1 violated1 cannot tell1 holds');
  await expect(page.getByRole('status')).toContainText('0 violated');
  await editor.press('ControlOrMeta+Enter');
  await expect(page.getByRole('status')).toContainText('1 violated · 1 unverifiable');
  await expectAccessible(page);

  const saved = page.waitForEvent('download');
  await page.getByRole('tabpanel', { name: 'Rules' }).getByRole('button', { name: 'Save' }).click();
  expect(readFileSync(await (await saved).path(), 'utf8')).toBe(RULES);
  await matches
    .getByRole('button', { name: /log\.jsonl/ })
    .first()
    .click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText('n1-effect');
});

test('an invalid draft keeps its text, and the case its rules', async ({ page }) => {
  const editor = await openRules(page, { 'own.yaml': RULES.replaceAll('\n', '\r\n') });
  await expect(page.getByRole('status')).toContainText('1 violated');
  await page
    .getByLabel('Load a rules file')
    .setInputFiles({ name: 'b.yaml', mimeType: 'text/plain', buffer: Buffer.from(BROKEN) });
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText(
    'Line 6: “X” is not one of S, T',
  );
  await expect(page.locator('.cm-lintRange-error').first()).toContainText('threat');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('The rules were not applied. Line 6')).toBeVisible();
  await expect(page.getByRole('status')).toContainText('1 violated');

  await page.goto('./');
  await openRules(page, { 'own.yaml': RULES });
  await expect(editor).toContainText('stride: X');
  await page.getByRole('button', { name: 'Discard the draft' }).click();
  await expect(editor).toContainText('stride: I');
});

test('an invalid dropped file is reported, and a log that quotes rules is not obeyed', async ({ page }) => {
  const quoting = JSON.stringify(workflow('q', { prompt: { text: RULES, note: { tracebind_rules: 1 } } }));
  const editor = await openRules(page, { 'quoting.json': quoting, 'own.yaml': BROKEN });
  await expect(page.getByText('The rules in “own.yaml” were not applied. Line 6')).toBeVisible();
  await expect(page.getByRole('status')).toContainText('4 chains · 0 violated');
  await expect(editor).toContainText('stride: X');
});

test('the catalogue tags every rule, and the threats say what can be tested', async ({ page }) => {
  await openRules(page, { 'own.yaml': RULES });
  await page.getByRole('button', { name: 'Threats' }).click();
  await expect(page.getByText('OWASP Top 10 for Agentic Applications (2026)')).toBeVisible();
  await expect(page.getByRole('row', { name: /^ASI01 / })).toContainText('Yes');
  await expect(page.getByRole('row', { name: /^ASI06 / })).toContainText('No: no rule applies');
  await expect(page.getByRole('row', { name: /^ASI10 / })).toContainText(/In part.*own\/in-europe/);
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Catalogue' }).click();
  await expect(page.getByRole('columnheader', { name: /MAESTRO/ })).toContainText('2025');
  await expect(page.getByRole('row').filter({ hasText: 'source-authority' })).toContainText(
    /Spoofing.*L3.*ASI01.*FM-2\.3.*3 hold/,
  );
  await expectAccessible(page);
  await page
    .getByRole('row')
    .filter({ hasText: 'own/in-europe' })
    .getByRole('button', { name: '1 violated' })
    .click();
  await expect(chainRows(page)).toHaveText([/invoices\/n1/]);
});
