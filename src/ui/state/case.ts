import { proxy } from 'comlink';
import { create } from 'zustand';
import type { Input } from '../../engine/ingest/bytes';
import type { ReadOptions } from '../../engine/ingest/format';
import type { Source } from '../../engine/model/source';
import { despiteDeath, insistOn, onWorkerDeath } from '../../worker/client';
import type { Progress } from '../../worker/services/evidence';
import { evidenceService } from '../queries/services';
import { tell, tellFailure } from './alerts';
import { BLANK_VIEW, setView } from './view';

export interface CaseState {
  readonly isOpen: boolean;
  /** Counts the cases of this visit. A feature that keeps state for the case resets it when this changes. */
  readonly generation: number;
  /** Grows with every change that may alter an analysis. */
  readonly revision: number;
  /** Grows when the files or the way that they are read change. */
  readonly evidenceRevision: number;
  /** Whether all of its evidence is the product's own samples. */
  readonly isSample: boolean;
  /** Set once a new worker could not be given the whole case. Its evidence must then not be saved. */
  readonly isPartial: boolean;
  readonly importing?: Progress;
  readonly readOptions: ReadOptions;
}

export const useCase = create<CaseState>(() => ({
  isOpen: false,
  isSample: false,
  isPartial: false,
  generation: 0,
  revision: 0,
  evidenceRevision: 0,
  readOptions: {},
}));

/** One call of a service, made before any `await`. */
type Change = () => Promise<unknown>;

/** Everything that was done to the worker's case, in order, so that a new worker can be brought to the same state. */
const journal = new Map<unknown, Change>();

function record(change: Change, key: unknown, touchesEvidence: boolean): void {
  journal.delete(key);
  journal.set(key, change);
  useCase.setState(({ revision, evidenceRevision }) => ({
    revision: revision + 1,
    evidenceRevision: evidenceRevision + Number(touchesEvidence),
  }));
}

/** Changes the worker's case, and refreshes every view. A later change with the same `key` supersedes this one. */
export async function changeCase(change: Change, key: unknown = change): Promise<void> {
  await despiteDeath(change);
  record(change, key, false);
}

/** Adds files to the case. Returns the new sources, or nothing if the import was cancelled or failed. */
export async function addEvidence(
  inputs: readonly Input[],
  areSamples = false,
): Promise<Source[] | undefined> {
  const { generation } = useCase.getState();
  const totalBytes = inputs.reduce((sum, { handle }) => sum + handle.size, 0);
  let isDone = false;
  const show = (importing: Progress): void => void (isDone || useCase.setState({ importing }));
  const add = (): Promise<Source[] | undefined> => evidenceService.add([...inputs], proxy(show));
  show({ bytes: 0, totalBytes, events: 0, file: inputs[0]?.name ?? '' });
  try {
    const sources = await add();
    if (!sources || generation !== useCase.getState().generation) {
      tell('The import was cancelled. Nothing was added.');
      return undefined;
    }
    record(add, add, true);
    useCase.setState(({ isOpen, isSample }) => ({
      isOpen: true,
      isSample: areSamples && (isSample || !isOpen),
    }));
    return sources;
  } catch (error) {
    tellFailure('import the files, so nothing was added', error);
    return undefined;
  } finally {
    isDone = true;
    useCase.setState({ importing: undefined });
  }
}

/** A worker that is stuck in a decoder cannot hear that it should stop. */
const CANCEL_GRACE_MS = 5000;

let importing = new AbortController();

/** For the steps of an import that come before `addEvidence`. */
export const importSignal = (): AbortSignal => importing.signal;

export function cancelImport(): void {
  importing.abort();
  importing = new AbortController();
  insistOn(evidenceService.cancel(), CANCEL_GRACE_MS);
}

export async function removeSource(sourceId: number): Promise<void> {
  const remove = (): Promise<void> => evidenceService.remove(sourceId);
  await remove();
  record(remove, remove, true);
}

/** Changes the mappings, keys or zone, and reads these sources again. Throws if that fails. */
export async function setReadOptions(changes: ReadOptions, sourceIds: readonly number[] = []): Promise<void> {
  const reread = (): Promise<void> => evidenceService.reread(changes, [...sourceIds]);
  await reread();
  useCase.setState(({ readOptions }) => ({ readOptions: { ...readOptions, ...changes } }));
  record(reread, reread, true);
}

let mayClose = async (): Promise<boolean> => true;

/** Sets who is asked before a case is closed. */
export function guardClosing(guard: typeof mayClose): void {
  mayClose = guard;
}

/** Returns false if the analyst, asked about unsaved work, chose to keep the case open. */
export async function closeCase(): Promise<boolean> {
  if (!(await mayClose())) return false;
  await discardCase();
  return true;
}

/** Closes the case without asking. */
export async function discardCase(): Promise<void> {
  journal.clear();
  useCase.setState(({ generation, revision }) => ({
    isOpen: false,
    isPartial: false,
    generation: generation + 1,
    revision: revision + 1,
    readOptions: {},
  }));
  setView(BLANK_VIEW);
  await evidenceService.clear();
}

onWorkerDeath(async (death, replay) => {
  const { generation } = useCase.getState();
  const isSameCase = (): boolean => generation === useCase.getState().generation;
  try {
    for (const change of [...journal.values()]) if (isSameCase()) await replay(change);
    useCase.setState(({ revision }) => ({ revision: revision + 1 }));
    tell(
      `${death.message}. It was started again${journal.size > 0 ? ', and the case is as it was' : ''}.`.replace(
        /^t/,
        'T',
      ),
      'error',
    );
  } catch (error) {
    if (isSameCase()) useCase.setState(({ isOpen }) => ({ isPartial: isOpen }));
    tellFailure('start the analysis again; reload the page', error);
  }
});
