import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { FOLDER, SCALE, timeCommand } from '../measure';
import { ONE_MINUTE, receiptsFile } from '../receipts';

/** Parquet and cutting, at a usual size and at ten times that. */
export default async function (report) {
  for (const count of [1e5 * SCALE, 1e6 * SCALE]) {
    const path = receiptsFile(count);
    const parquet = join(FOLDER, `receipts-${count}.parquet`);
    rmSync(parquet, { force: true });
    for (const [what, args] of [
      ['cut out one minute', ['check', path, ...ONE_MINUTE]],
      ['write Parquet', ['convert', path, '-o', parquet]],
      ['check Parquet', ['check', parquet]],
    ]) {
      report(
        `${count.toLocaleString('en')} events: ${what}`,
        `${((await timeCommand(args, 1)) / 1000).toFixed(2)} s`,
      );
    }
  }
}
