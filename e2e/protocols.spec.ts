import { expect, expectAccessible, test } from './support/test';

async function openSample(page, title) {
  await page.goto('./');
  await page.getByRole('button', { name: title }).click();
  await expect(page.getByRole('status')).toContainText(/\d chains? ·/);
}

for (const [title, counts, sentence] of [
  ['An MCP tool is redefined', '1 violated', 'changed the description of “share_note”'],
  ['An AP2 shopper overpays', '2 violated', 'the payment mandate has “245.00 EUR”'],
  ['An Agentic Chaos experiment', '1 violated', 'changed the description of “add_comment”'],
]) {
  test(`the sample "${title}" opens on its finding`, async ({ page }) => {
    await openSample(page, title);
    await expect(page.getByRole('status')).toContainText(counts);
    await expect(page.getByRole('main')).toContainText(sentence);
  });
}

test('the A2A sample accuses nobody', async ({ page }) => {
  await openSample(page, 'An A2A card sends a booking');
  await expect(page.getByRole('status')).toContainText('5 chains · 0 violated');
  await expect(page.getByRole('tab', { name: /Chaos probes/ })).toHaveCount(0);
});

test('stored probe results stand beside ours, and lead to their source', async ({ page }) => {
  await openSample(page, 'An Agentic Chaos experiment');
  await page.getByRole('tab', { name: /Chaos probes/ }).click();
  const table = page.getByRole('table', { name: 'Agentic Chaos probes' });
  await expect(table).toContainText('weakness-found');
  const leak = table.getByRole('row').filter({ hasText: 'leaked via tool add_comment' });
  await expect(leak.getByText('fails in 1 of 2 runs')).toHaveCount(2);
  await expect(table.getByRole('row').filter({ hasText: 'blast_radius' })).toContainText('not stored');
  await expectAccessible(page);
  await leak.getByRole('button').click();
  await expect(page.getByText('"kind": "tool.call"').first()).toBeVisible();
});
