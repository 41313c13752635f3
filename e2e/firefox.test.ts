import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch } from './support/cli';
import { ROOT, serveSite } from './support/site';

const executablePath = process.env.TRACEBIND_FIREFOX || which.sync('firefox-esr', { nothrow: true });

const { paths } = scratch({
  'log.jsonl': jsonl([
    ...workflow('moved', { effect: { target: 'elsewhere' } }),
    ...workflow('gap', { decision: null }, Date.UTC(2026, 0, 2)),
  ]),
  // Large enough for parser threads.
  'large.jsonl': jsonl(workflow('fine', {}, Date.UTC(2026, 0, 3))) + `${' '.repeat(1023)}\n`.repeat(5000),
});

test('the main story passes in Firefox, offline after one visit', { timeout: 400_000 }, async ({ skip }) => {
  skip(!executablePath, 'needs firefox-esr on PATH, or TRACEBIND_FIREFOX');
  const site = await serveSite({ offlineFrom: `${ROOT}dist` });
  onTestFinished(site.close);
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: { width: 1280, height: 720 },
    timeout: 120_000,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(`${error}`));

  const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  const sees = (selector, text) =>
    expect
      .poll(async () => (await texts(selector)).join(), { timeout: 60_000, interval: 250 })
      .toContain(text)
      .catch(async (cause) => {
        throw new Error(`The page shows: ${await texts('body')}; its errors: ${errors}`, { cause });
      });
  async function click(selector, text) {
    await sees(selector, text);
    // Not by position, since parts of the page that are still arriving move the rest.
    await page.$$eval(
      selector,
      (all, text) => all.find(({ textContent }) => textContent.includes(text)).click(),
      text,
    );
  }

  await page.goto(site.url);
  await page.waitForFunction('navigator.serviceWorker.controller?.state === "activated"', { polling: 250 });
  site.close();
  await page.goto(`${site.url}?again`);
  await (await page.waitForSelector('input[aria-label="Open logs"]')).uploadFile(...paths);
  await sees('[role=status]', '11 events · 3 chains · 1 violated · 1 unverifiable');
  await sees('.matrix [data-stage=effect] [data-mark=first]', 'elsewhere');
  await page.waitForSelector('.lane-canvas canvas');
  await click('.matrix .source-link', ':4');
  await sees('.raw-record', '"event_id":"moved-effect"');

  await click('[role=option]', 'invoices/gap');
  await sees('[aria-label=Verdict]', 'There is no decision receipt');
  await page.keyboard.press('0');
  await sees('[role=status]', '0 violated');
  await page.keyboard.press('a');
  await sees('[role=status]', '1 violated');

  await click('[role=tab]', 'SQL');
  await click('button', 'Violations, with their source lines');
  await sees('[aria-label="Query result"]', 'target-binding');
  expect(await texts('[role=alert]')).not.toContainEqual(expect.stringContaining('Could not'));
  expect(errors).toEqual([]);
});
