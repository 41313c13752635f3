import { statSync } from 'node:fs';
import { runCommand, SCALE, timeCommand } from '../measure';
import { inFreshPage, peakMemory, timeImport, timeToMark } from '../page';
import { ONE_MINUTE, receiptsFile } from '../receipts';

function measure(count) {
  const path = receiptsFile(count * SCALE);
  return inFreshPage(async (page, browser) => {
    const { ms } = await timeImport(page, path);
    const sql = await timeToMark(page, 'sql-ready');
    const peak = process.platform === 'linux' ? await peakMemory(browser) : Number.NaN;
    return { path, findings: ms, sql, peak: peak / statSync(path).size };
  });
}

export default async function (report) {
  const [one, five] = [await measure(1e6), await measure(5e6)];
  for (const figures of [one, five]) figures.check = await timeCommand(['check', figures.path], 1);
  const growth = (name) =>
    `${(five[name] / 1000).toFixed(1)} s, ${(five[name] / one[name]).toFixed(1)} × the time of a fifth`;
  report(`\`check\`, ${(statSync(five.path).size / 1e9).toFixed(1)} GB`, growth('check'), '6 ×');
  report('Page: drop to findings', growth('findings'), '6 ×');
  report('Page: SQL ready', growth('sql'));
  report('Peak memory, SQL loaded', `${five.peak.toFixed(2)} × the file`);
  const cut = runCommand(['check', five.path, ...ONE_MINUTE]);
  report(
    '`check` of one minute cut out of it',
    `${(cut.whole / 1000).toFixed(1)} s in ${(cut.peakBytes / 1e6).toFixed(0)} MB`,
  );
}
