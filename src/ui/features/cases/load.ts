import type { WholeCase } from '../../../engine/case/saved';
import { quote } from '../../../engine/model/text';
import { chainService } from '../../queries/services';
import { showFindings } from '../../shell/intake';
import { resumeSample } from '../../shell/samples';
import { tell } from '../../state/alerts';
import { addEvidence, discardCase, setReadOptions, useCase } from '../../state/case';
import { loadCasework } from '../../state/casework';
import { setView, useView } from '../../state/view';
import { useSavedQueries } from '../sql/saved-queries';
import { reconcile } from './autosave';
import { lockToRead, lockToWrite, type Release } from './locks';
import { caseService, type Session, snapshot, stampUrl, useSession } from './session';
import { causeOf, dropOtherFiles, lastWords, readCase, readEvidence } from './store';

/** Fills the empty workbench with a saved case. `finish` says how it stands with the store. Returns whether it opened. */
export async function loadCase(
  { work, evidence }: WholeCase,
  finish: () => Promise<Partial<Session>>,
): Promise<boolean> {
  let isLoaded = false;
  useSession.setState({ isLoading: true });
  try {
    await setReadOptions({ mappings: work.mappings, zone: work.zone });
    if (!(await addEvidence(evidence))) return false;
    loadCasework(work.casework);
    useSavedQueries.setState({ queries: work.queries });
    useSession.setState({ ...(await finish()), isLoading: false });
    isLoaded = true;
    reconcile();
    return true;
  } finally {
    if (!isLoaded) await discardCase();
  }
}

/** The findings do not wait for this. */
async function checkHashes({ evidence }: WholeCase): Promise<void> {
  const { generation } = useCase.getState();
  const exhibits = await caseService.exhibits();
  performance.mark('hashed');
  const known = new Set(evidence.map(({ sha256 }) => sha256));
  const changed = exhibits.find(
    ({ name, sha256 }) => !known.has(sha256) && evidence.some((file) => file.name === name),
  );
  if (changed && generation === useCase.getState().generation)
    tell(
      `The stored copy of ${quote(changed.name)} no longer matches its SHA-256. Do not rely on it: remove it and add the original.`,
      'error',
    );
}

/** Sources are numbered afresh on opening, so a record in the inspector is found again by its file's name. */
async function keepView(): Promise<void> {
  const { record, profile } = useView.getState();
  if (!record) return;
  const named = (await chainService.summary(profile)).sources.filter(({ name }) => name === record.file);
  if (named.length !== 1) setView({ record: undefined });
  else if (named[0].id !== record.sourceId) setView({ record: { ...record, sourceId: named[0].id } });
}

let isOpening = false;

/** Opens a case from the browser's store. With `keepsView`, on the view that the URL names. */
export async function reopenCase(id: string, keepsView = false): Promise<void> {
  const isBusy = (): boolean => useCase.getState().isOpen || useCase.getState().importing !== undefined;
  if (isOpening || isBusy()) return;
  isOpening = true;
  let locks: Release[] = [];
  try {
    const [reading, writing] = await Promise.all([lockToRead(id), lockToWrite(id)]);
    locks = [reading, writing].flatMap((lock) => lock ?? []);
    const { about, manifest } = await readCase(id);
    const { evidence: exhibits, ...storedWork } = await caseService.readManifest(manifest);
    const later = lastWords(id);
    const work = later ? await caseService.readManifest(later) : storedWork;
    const evidence = await Promise.all(
      exhibits.map(async (exhibit) => {
        const handle = await readEvidence(id, exhibit.sha256);
        if (!handle) throw new Error(`the browser has lost ${quote(exhibit.name)}`);
        return { ...exhibit, handle };
      }),
    );
    // A file that cannot be deleted is no reason to keep the case closed.
    if (writing) await dropOtherFiles(id, exhibits).catch(() => {});
    if (isBusy()) return;
    const isOpened = await loadCase({ work, evidence }, async () => {
      resumeSample(about.sample);
      const safe = snapshot();
      const stored = { ...safe, id, about, exhibits, work: storedWork };
      return {
        locks,
        safe,
        keepUntil: about.keepUntil,
        ...(writing ? { mode: 'stored', stored } : { mode: 'copy' }),
      };
    });
    if (!isOpened) return;
    locks = [];
    stampUrl(id);
    if (!writing) tell('This case is open in another tab. Any change here is saved as a copy.');
    await (keepsView ? keepView() : showFindings(true));
    checkHashes({ work, evidence }).catch((error) =>
      tell(`Could not check the stored evidence: ${causeOf(error)}`, 'error'),
    );
  } catch (error) {
    if (!useCase.getState().isOpen) stampUrl(undefined);
    tell(`Could not open the case: ${causeOf(error)}.`, 'error');
  } finally {
    isOpening = false;
    for (const release of locks) release();
  }
}
