import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../../support/site';
import { inFreshPage } from '../page';

const kilobytes = (names) => {
  const sizes = [...new Set(names)].map(
    (name) => gzipSync(readFileSync(`${ROOT}dist/assets/${name}`)).length,
  );
  return `${(sizes.reduce((sum, size) => sum + size, 0) / 1000).toFixed(1)} kB`;
};

export default async function (report) {
  const needed = readFileSync(`${ROOT}dist/index.html`, 'utf8').match(/(?<=assets\/)[^"]+\.js(?=")/g);
  const later = [];
  await inFreshPage(async (page) => {
    // The first screen must show with every other script withheld, or the figure would be too low.
    const fresh = await page.context().browser().newPage();
    await fresh.route('**/*.js', (route) =>
      needed.includes(basename(route.request().url())) ? route.continue() : undefined,
    );
    await fresh.goto(page.url(), { waitUntil: 'commit' });
    await fresh.getByRole('region', { name: 'Drop zone' }).waitFor();

    page.on('request', (request) => later.push(basename(request.url())));
    await page.reload();
    await page.getByRole('button', { name: 'Choose a folder' }).hover();
    await page.waitForTimeout(3000);
  });
  report('Script needed for the first screen, gzipped', kilobytes(needed), '250 kB, aim 150');
  report(
    'Script fetched at the first sign of use, ready for the first file',
    kilobytes(
      later.filter((name) => name.endsWith('.js') && !needed.includes(name) && name !== 'service-worker.js'),
    ),
  );
}
