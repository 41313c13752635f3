import { formatCount } from '../../../src/engine/model/text';
import { FAULTS } from '../../../src/engine/model/words';
import { median, repeated, SCALE, timeCommand, yardstick } from '../measure';
import { inFreshPage, timeImport, timeInteraction } from '../page';
import { receiptsFile } from '../receipts';

const ms = (time) => `${Math.round(time)} ms`;
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function inLab(work) {
  return inFreshPage(async (page) => {
    await button(page, 'Lab').click();
    await page.locator('.lab-panels').waitFor();
    return work(page);
  });
}

async function toggles(page) {
  const times = [];
  for (const name of FAULTS)
    times.push(
      await timeInteraction(page, '.lab-panels', () => page.getByRole('checkbox', { name }).check()),
    );
  return times;
}

export default async function run(report) {
  const experiment = await repeated(() =>
    inLab((page) => timeInteraction(page, '.lab-map', () => button(page, 'Experiment').click())),
  );
  report('Page: the 3,024 cells, auto and the 64 combinations', ms(experiment), '2,000 ms');
  const times = await inLab(toggles);
  report(
    'Page: toggle a fault, median and worst',
    `${ms(median(times))}, ${ms(Math.max(...times))}`,
    '100 ms',
  );
  report('`tracebind experiment`, whole process', ms(await timeCommand(['experiment'])), '2,000 ms');

  const events = Math.round(100_000 * SCALE);
  const path = receiptsFile(events);
  const [drill, parse] = [await timeCommand(['drill', path]), await yardstick(path)];
  report(
    `\`tracebind drill\`, ${formatCount(events)} events`,
    `${ms(drill)} (${(drill / parse).toFixed(1)} P)`,
  );
  const ofCase = await inFreshPage(async (page) => {
    await timeImport(page, path);
    await page.getByRole('tab', { name: 'Profiles' }).click();
    await page.locator('.lab-panels').waitFor();
    return toggles(page);
  });
  report(`Page: toggle a fault on a case of ${formatCount(events)} events, median`, ms(median(ofCase)));
}
