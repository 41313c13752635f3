import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { serveSite } from './site';

/** Every test fails if the page throws, breaks its content security policy or sends a request off its origin. */
export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site.url);
      site.close();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ site }, use) => use(site),
  page: async ({ page, context }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(`${error}`));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    context.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      const isOwn = request.isNavigationRequest() || origin === new URL(page.url()).origin;
      if (protocol.startsWith('http') && !isOwn) faults.push(`request to ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };

/** The rows of the chain list. Every `<select>` on the page has options too. */
export const chainRows = (page, options = {}) =>
  page.getByRole('listbox', { name: 'Chains' }).getByRole('option', options);

export const selectedChain = (page) => chainRows(page, { selected: true });

/** Opens the site and gives it files: paths, or contents by name. */
export async function openLogs(page, files) {
  if (page.url() === 'about:blank') await page.goto('./');
  const chosen = Array.isArray(files)
    ? files
    : Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: 'text/plain',
        buffer: Buffer.from(content),
      }));
  await page.getByLabel('Open logs').setInputFiles(chosen);
  await expect(page.getByRole('status')).toContainText(/\d chains? ·/);
}

export async function expectAccessible(page) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    ).toEqual([]);
  }
}
