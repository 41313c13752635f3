export type Release = () => void;

/** A page that is being reloaded lets go of its locks a moment after the new one starts. */
const PATIENCE_MS = 1000;

/** Holds a lock until it is released or the tab is gone. Returns nothing if another tab has it. */
function hold(name: string, mode: LockMode): Promise<Release | undefined> {
  if (!navigator.locks)
    throw new Error('a page stores cases only if it is served over HTTPS or from this machine');
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    navigator.locks
      .request(name, { mode, signal }, () => new Promise<void>((release) => resolve(release)))
      .catch((error) => (signal.aborted ? resolve(undefined) : reject(error)));
  });
}

/** One tab at a time writes a case. */
export const lockToWrite = (id: string): Promise<Release | undefined> => hold(`write:${id}`, 'exclusive');

/** Every tab that shows a case reads its evidence from the store, so none may delete it meanwhile. */
export const lockToRead = (id: string): Promise<Release | undefined> => hold(`use:${id}`, 'shared');
export const lockToDelete = (id: string): Promise<Release | undefined> => hold(`use:${id}`, 'exclusive');

/** For a tab that has the case open. */
export async function isOpenElsewhere(id: string): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.filter(({ name }) => name === `use:${id}`).length > 1;
}
