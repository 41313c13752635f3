import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FOLDER, median, repeated, SCALE, timeCommand, timed } from '../measure';
import { inFreshPage, peakMemory, timeImport, timeToMark } from '../page';
import { receiptsFile } from '../receipts';

function saveAndExport(path, casePath) {
  return inFreshPage(async (page, browser) => {
    const { ms: imported } = await timeImport(page, path);
    const saved = await timeToMark(page, 'saved');
    await timeToMark(page, 'sql-ready');
    const peak = () => (process.platform === 'linux' ? peakMemory(browser) : Number.NaN);
    const before = await peak();
    const download = page.waitForEvent('download');
    const exported = await timed(async () => {
      await page.getByRole('button', { name: 'Export the case' }).click();
      await (await download).path();
    });
    const growth = (await peak()) - before;
    await (await download).saveAs(casePath);
    const reopened = await timed(async () => {
      await page.reload();
      await page.getByRole('listbox', { name: 'Chains' }).getByRole('option').first().waitFor();
    });
    return { imported, saved, exported, growth, reopened };
  });
}

export default async function (report) {
  for (const events of [1e5 * SCALE, 1e6 * SCALE]) {
    const path = receiptsFile(events);
    const casePath = join(FOLDER, 'bench.tracebind');
    const visits = [];
    const opened = await repeated(async () => {
      visits.push(await saveAndExport(path, casePath));
      return inFreshPage(async (page) => (await timeImport(page, casePath)).ms);
    });
    const typical = (name) => median(visits.map((figures) => figures[name]));
    const line = (name, ms, base = typical('imported')) =>
      report(
        `${events.toLocaleString('en')} events: ${name}`,
        `${(ms / 1000).toFixed(2)} s = ${(ms / base).toFixed(2)} × the logs`,
      );
    line('drop of the logs to findings', typical('imported'));
    line('drop to autosaved', typical('saved'));
    line('reload to findings', typical('reopened'));
    line('export, to the end of the download', typical('exported'));
    line('drop of the case file to findings, hashes checked', opened);
    line(
      '`check` of the case file',
      await timeCommand(['check', casePath]),
      await timeCommand(['check', path]),
    );
    report(
      `${events.toLocaleString('en')} events: rise of peak memory in the export`,
      `${(typical('growth') / statSync(path).size).toFixed(2)} × the file`,
    );
    await rm(casePath);
  }
}
