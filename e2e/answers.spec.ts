import { hasSamples, samplePath } from '../src/testing/shared';
import { expect, expectAccessible, openLogs, test } from './support/test';

test.skip(!hasSamples, 'the shared samples are not beside this checkout');

test('a real transcript goes from drop to answer', async ({ page }) => {
  await openLogs(page, [samplePath('transcripts/claude-code-denied-write.jsonl')]);
  await expect(page.getByRole('status')).toContainText('12 chains · 0 violated');
  await expect(page.getByRole('region', { name: 'Who asked?' })).toContainText(/A person.*12 actions/);
  await expect(page.getByRole('region', { name: 'Who approved?' })).toContainText(
    /Not recorded 11 calls.*refused 1/,
  );
  await expect(page.getByText('No source covers effects: 11 calls cannot be confirmed.')).toHaveCount(1);
  await expectAccessible(page);

  await page
    .getByRole('region', { name: 'What did it touch?' })
    .getByRole('row')
    .filter({ hasText: /^write/ })
    .getByRole('button')
    .first()
    .click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('The call was refused');
  await page.getByRole('columnheader', { name: /tool/i }).getByRole('button').click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    'toolu_01LM7vfs6eMdhHJokVajzJA1',
  );

  await page.getByRole('tab', { name: 'Coverage' }).click();
  await expect(page.getByRole('row', { name: /^effect ○ none/ })).toBeVisible();
  await expectAccessible(page);
});

test('a sub-agent whose log is absent is named', async ({ page }) => {
  await openLogs(
    page,
    ['parent', 'child'].map((name) => samplePath(`transcripts/codex-rollout-${name}.jsonl`)),
  );
  const asked = page.getByRole('region', { name: 'Who asked?' });
  await expect(asked.getByRole('listitem')).toHaveText([/^A person/, /^↳ An agent/]);
  await expect(asked.getByText(/The log of sub-agent .* is not loaded/)).toHaveCount(1);
});
