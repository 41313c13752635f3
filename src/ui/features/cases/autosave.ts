import { manifestOf } from '../../../engine/case/saved';
import { chainService } from '../../queries/services';
import { openSampleId } from '../../shell/samples';
import { dismiss, tell } from '../../state/alerts';
import { guardClosing, useCase } from '../../state/case';
import { editCasework, useCasework } from '../../state/casework';
import { useView } from '../../state/view';
import { useSavedQueries } from '../sql/saved-queries';
import { tablesSettled } from '../sql/tables';
import { lockToRead, lockToWrite } from './locks';
import {
  hasUnsavedRetention,
  hasUnsavedWork,
  heldExhibits,
  isCurrent,
  isSameWork,
  snapshot,
  stampUrl,
  untitled,
  usePreference,
  useSession,
} from './session';
import { causeOf, deleteCase, lastWords, setLastWords, writeCase } from './store';

/** Gathers a run of keystrokes into one write, and lets the findings of an import be drawn first. */
const PAUSE_MS = 250;
/** Hashing this many would hold up search and SQL for seconds. */
const MANY_EVENTS = 200_000;

let saving: Promise<void> | undefined;
/** The part that is on its way to the store, which may or may not hold it already. */
let writing: 'work' | 'evidence' | undefined;
/** Evidence that the store would not take is not offered again with every keystroke. */
let refusedRevision: number | undefined;

const failure = (problem: string): string =>
  `The case is not saved: ${problem}. Your work is still in this tab; export the case to keep it.`;

/** Notes go first, so that they never wait for added evidence or fail with it. */
function nextToSave(): 'work' | 'evidence' | undefined {
  const { mode, stored } = useSession.getState();
  const { work, evidenceRevision } = snapshot();
  if (mode !== 'stored') return undefined;
  if (stored && (!isSameWork(work, stored.work) || hasUnsavedRetention())) return 'work';
  return [stored?.evidenceRevision, refusedRevision].includes(evidenceRevision) ? undefined : 'evidence';
}

/** Returns whether the changes that the database lacks are now kept for the next visit. */
function leaveLastWords(): boolean {
  const { stored } = useSession.getState();
  const { work } = snapshot();
  if (!stored) return false;
  const isWritten = !writing && isSameWork(work, stored.work);
  return setLastWords(stored.id, isWritten ? undefined : manifestOf(work, []));
}

async function save(part: 'work' | 'evidence', isStillOpen: () => boolean): Promise<void> {
  const { stored } = useSession.getState();
  const { evidenceRevision } = part === 'work' && stored ? stored : snapshot();
  const evidence = part === 'evidence' ? await heldExhibits() : undefined;
  if (part === 'evidence' && !evidence) throw new Error('the analysis could not be started again');
  if (evidence) performance.mark('hashed');
  if (!isStillOpen()) return;
  const exhibits = (evidence ?? stored?.exhibits ?? []).map(({ name, size, sha256 }) => ({
    name,
    size,
    sha256,
  }));
  const { work } = snapshot();
  const updated = new Date().toISOString();
  const about = {
    title: work.casework.title.trim() || untitled(exhibits),
    created: stored?.about.created ?? updated,
    updated,
    files: exhibits.length,
    size: exhibits.reduce((sum, { size }) => sum + size, 0),
    keepUntil: useSession.getState().keepUntil,
    sample: openSampleId(),
  };
  const id = stored?.id ?? crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const locks = stored
    ? []
    : (await Promise.all([lockToRead(id), lockToWrite(id)])).flatMap((lock) => lock ?? []);
  let isKept = false;
  try {
    await writeCase(id, about, manifestOf(work, exhibits), evidence);
    isKept = isStillOpen();
  } finally {
    if (!isKept) for (const release of locks) release();
    if (!isKept && !stored) await deleteCase(id).catch(() => {});
  }
  if (!isKept) return;
  useSession.setState((session) => ({
    stored: { id, about, exhibits, work, evidenceRevision },
    locks: [...session.locks, ...locks],
  }));
  stampUrl(id);
  performance.mark('saved');
  // Otherwise the browser may drop the store when the disk runs low.
  if (!stored) void navigator.storage?.persist?.().catch(() => {});
}

async function saveAll(): Promise<void> {
  const { generation } = useCase.getState();
  const isStillOpen = (): boolean => generation === useCase.getState().generation;
  useSession.setState({ isSaving: true });
  if (!useSession.getState().stored) {
    const { events } = await chainService.summary(useView.getState().profile).catch(() => ({ events: 0 }));
    if (events > MANY_EVENTS) await tablesSettled();
  }
  while (isStillOpen() && nextToSave()) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const part = nextToSave();
    const { evidenceRevision } = snapshot();
    try {
      writing = part;
      if (part && isStillOpen()) await save(part, isStillOpen);
    } catch (error) {
      if (!isStillOpen()) return;
      if (part === 'evidence') refusedRevision = evidenceRevision;
      const problem = causeOf(error);
      if (problem !== useSession.getState().problem) tell(failure(problem), 'error');
      useSession.setState({ problem });
      if (part === 'work') return;
    } finally {
      writing = undefined;
      const { stored } = useSession.getState();
      if (stored && lastWords(stored.id)) leaveLastWords();
    }
  }
  const { problem, stored } = useSession.getState();
  if (!problem || !isCurrent(stored)) return;
  dismiss(failure(problem));
  useSession.setState({ problem: undefined });
}

/** Decides how the open case is kept, and saves what has changed. */
export function reconcile(): void {
  const { isOpen, isSample, generation } = useCase.getState();
  const { mode, isLoading, safe } = useSession.getState();
  if (!isOpen || isLoading) return;
  const usual = usePreference.getState().stores ? 'stored' : 'unstored';
  if (!mode) useSession.setState({ mode: isSample ? 'sample' : usual, safe: snapshot() });
  else if (mode === 'sample' && !(isSample && isSameWork(snapshot().work, safe?.work)))
    useSession.setState({ mode: usual });
  else if (mode === 'copy' && !isCurrent(safe)) storeNow();
  // Evidence can take minutes to hash and copy, and notes must not be at risk for that long.
  if (writing === 'evidence' && nextToSave() === 'work') leaveLastWords();
  if (saving || !nextToSave()) return;
  saving = saveAll().finally(() => {
    saving = undefined;
    useSession.setState({ isSaving: false });
    if (generation !== useCase.getState().generation || !useSession.getState().problem) reconcile();
  });
}

/** Stores a case that was not being stored, or tries again after a failure. */
export function storeNow(): void {
  const { mode, problem, safe } = useSession.getState();
  refusedRevision = undefined;
  if (problem) dismiss(failure(problem));
  useSession.setState({ mode: 'stored', problem: undefined });
  if (mode === 'copy') {
    tell('This case is open in another tab, so your changes here are saved as a copy.');
    const { title } = useCasework.getState().work;
    if (title && title === safe?.work.casework.title)
      editCasework('Name the copy', () => ({ title: `${title} (copy)` }));
  }
  reconcile();
}

export function setKeepUntil(keepUntil: string | undefined): void {
  useSession.setState({ keepUntil });
  reconcile();
}

export async function settled(): Promise<void> {
  while (saving) await saving;
}

guardClosing(async () => {
  await settled();
  if (!hasUnsavedWork()) return true;
  useSession.getState().answer?.(false);
  return new Promise<boolean>((answer) => useSession.setState({ answer })).finally(() =>
    useSession.setState({ answer: undefined }),
  );
});

addEventListener('beforeunload', (event) => {
  const { stored, problem } = useSession.getState();
  const isKept = leaveLastWords() && !problem && stored?.evidenceRevision === snapshot().evidenceRevision;
  if (hasUnsavedRetention() || (!isKept && hasUnsavedWork())) event.preventDefault();
});
// A tab that is discarded or killed in the background gets no `beforeunload`.
document.addEventListener('visibilitychange', () => document.hidden && leaveLastWords());
addEventListener('popstate', () => stampUrl(useSession.getState().stored?.id));

for (const store of [useCase, useCasework, useSavedQueries]) store.subscribe(() => reconcile());
reconcile();
