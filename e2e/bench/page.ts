import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { launchOptions } from '../support/browser';
import { serveSite } from '../support/site';

/** Runs something on the built site, in a fresh browser, once the start screen has settled. */
export async function inFreshPage(work) {
  const site = await serveSite();
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(180_000);
    await page.goto(site.url);
    await page.getByRole('button', { name: 'Choose files' }).hover();
    await page.waitForTimeout(1500);
    return await work(page, browser);
  } finally {
    await browser.close();
    site.close();
  }
}

/** Opens a file. Returns the milliseconds from the drop to the findings, and the longest main-thread task. */
export async function timeImport(page, path) {
  await page.evaluate(`
    globalThis.longest = 0;
    new PerformanceObserver((list) => { for (const { duration } of list.getEntries()) longest = Math.max(longest, duration); })
      .observe({ type: 'longtask' });
    addEventListener('change', () => { globalThis.dropped = performance.now(); }, { capture: true });
    globalThis.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (!document.querySelector('[role=status]') || !document.querySelector('[role=option]')) return;
      observer.disconnect();
      resolve({ ms: performance.now() - dropped, longest });
    }).observe(document.body, { childList: true, subtree: true })); 0`);
  await page.getByLabel('Open logs').setInputFiles(path);
  return page.evaluate('shown');
}

/** Milliseconds from the drop until the page sets a performance mark. */
export async function timeToMark(page, name) {
  await page.waitForFunction((name) => performance.getEntriesByName(name).length > 0, name, { polling: 250 });
  return page.evaluate(`performance.getEntriesByName('${name}')[0].startTime - dropped`);
}

/** Milliseconds from the first input event of an action until the frame in which a part of the page has changed. */
export async function timeInteraction(page, selector, act) {
  await page.waitForTimeout(400);
  await page.evaluate(`{
    const read = () => [...document.querySelectorAll(${JSON.stringify(selector)})].map((part) => part.textContent).join();
    const before = read();
    let start;
    for (const type of ['keydown', 'pointerup', 'input', 'wheel']) addEventListener(type, () => { start ??= performance.now(); }, { capture: true, once: true });
    globalThis.changed = new Promise((resolve, reject) => setTimeout(reject, 30_000, new Error(${JSON.stringify(`${selector} did not change`)})) && new MutationObserver((_, observer) => {
      if (read() === before || read() === '') return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(document.body, { childList: true, subtree: true, characterData: true })); 0}`);
  await act();
  return page.evaluate('changed');
}

const YARDSTICK = `onmessage = async ({ data: file }) => {
  const start = performance.now(), decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of file.stream()) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\\n');
    rest = lines.pop();
    for (const line of lines) try { JSON.parse(line); } catch {}
  }
  postMessage(performance.now() - start);
}`;

/** P in the browser: one worker reads the file and calls `JSON.parse` on each line, keeping nothing. */
export function pageYardstick(path) {
  return inFreshPage(async (page) => {
    await page.evaluate(
      `document.body.append(Object.assign(document.createElement('input'), { id: 'yardstick', type: 'file' }))`,
    );
    await page.locator('#yardstick').setInputFiles(path);
    return page.evaluate(`new Promise((resolve) => {
      const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(YARDSTICK)}])));
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(document.getElementById('yardstick').files[0]);
    })`);
  });
}

/** The high-water mark of the page's process, workers included, in bytes. Linux only. */
export async function peakMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]) * 1024);
  return Math.max(...peaks);
}
