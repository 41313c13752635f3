import { caseworkSchema } from '../engine/case/casework';
import { blobHost } from '../engine/ingest/host';
import { REPORT_FORMATS } from '../engine/report/formats';
import { writeReport } from '../engine/report/write';
import { Workspace } from '../engine/workspace';

export const FORMATS = Object.keys(REPORT_FORMATS);

/** Opens files as a case. `write` makes its report with some casework. */
export async function openForReport(files) {
  const workspace = new Workspace(blobHost);
  await workspace.evidence.add(
    Object.entries(files).map(([name, content]) => ({ name, handle: new Blob([content]) })),
  );
  const write = async (format, work = {}, profile = 'auto') => {
    const casework = caseworkSchema.parse(work);
    workspace.adopt(casework);
    return [...(await writeReport(workspace, { profile, casework }, format))].join('');
  };
  return { workspace, write, model: async (work, profile) => JSON.parse(await write('json', work, profile)) };
}
