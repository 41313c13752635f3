import type { Input } from '../../../engine/ingest/bytes';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

/** A case file inside a folder is evidence like the rest of it: only one that the analyst picked is opened. */
async function mayBeCase({ name, handle }: Input): Promise<boolean> {
  if (name.includes('/') || !(handle instanceof Blob)) return false;
  // A file that cannot be read is for the import to report.
  return (await handle.slice(0, 4).text().catch(String)) === 'PK\x03\x04';
}

export default {
  slots: {
    background: lazy(() => import('./Keeper')),
    caseTitle: lazy(() => import('./CaseTitle')),
    headerActions: lazy(() => import('./CaseActions')),
    startOptions: lazy(() => import('./StoreOption')),
    startSection: lazy(() => import('./CaseList')),
  },
  commands: [
    {
      title: 'Export the case as one file',
      run: () => void import('./transfer').then(({ exportCase }) => exportCase()),
    },
    {
      title: 'Saving, retention and deletion of the case',
      run: () => void import('./session').then(({ showDetails }) => showDetails(true)),
    },
  ],
  async intercept(inputs): Promise<readonly Input[]> {
    const verdicts = await Promise.all(inputs.map(mayBeCase));
    const zips = inputs.filter((_, index) => verdicts[index]);
    return zips.length > 0 ? (await import('./transfer')).takeCaseFile(inputs, zips) : inputs;
  },
} satisfies Feature;
