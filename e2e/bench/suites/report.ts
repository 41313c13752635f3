import { readFileSync } from 'node:fs';
import { REPORT_FORMATS } from '../../../src/engine/report/formats';
import { median, repeated, SCALE, timeCommand, timed } from '../measure';
import { inFreshPage, timeImport, timeToMark } from '../page';
import { receiptsFile } from '../receipts';

const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** From the click to the saved file. The palette is used, so that no preview has done part of the work. */
function exportFromPage(path) {
  return inFreshPage(async (page) => {
    const { ms: imported } = await timeImport(page, path);
    for (const mark of ['hashed', 'sql-ready']) await timeToMark(page, mark);
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').getByRole('combobox').fill('Export the report as HTML');
    const saved = page.waitForEvent('download');
    const ms = await timed(() => Promise.all([saved, page.keyboard.press('Enter')]));
    const file = await saved;
    return {
      imported,
      ms,
      findings: readFileSync(await file.path(), 'utf8').split('Finding </small>').length - 1,
    };
  });
}

export default async function (report) {
  const path = receiptsFile(1e6 * SCALE);
  const visits = [];
  const ms = await repeated(async () => {
    visits.push(await exportFromPage(path));
    return visits.at(-1).ms;
  });
  const imported = median(visits.map((visit) => visit.imported));
  report(
    `Page: HTML report of ${visits[0].findings} findings from ${1e6 * SCALE} events`,
    `${seconds(ms)} = ${(ms / imported).toFixed(2)} × the import's ${seconds(imported)}`,
    'under 0.5 ×',
  );

  const sizes = [3e4 * SCALE, 3e5 * SCALE];
  for (const format of Object.keys(REPORT_FORMATS)) {
    const times = [];
    for (const size of sizes)
      times.push(await timeCommand(['report', receiptsFile(size), '--format', format]));
    report(
      `\`report --format ${format}\`, whole process, ${sizes.join(' and ')} events`,
      `${times.map(seconds).join(', ')}: ${(times[1] / times[0]).toFixed(1)} ×`,
      'at most 12 ×',
    );
  }
}
