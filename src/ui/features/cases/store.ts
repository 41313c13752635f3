import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from 'idb';
import type { Exhibit } from '../../../engine/case/manifest';
import type { HeldExhibit } from '../../../engine/case/saved';
import { type JsonObject, tryParseJson } from '../../../engine/model/json';
import { addFiles, keepOnly, readFile, removeFiles } from './evidence-files';
import { isOpenElsewhere, lockToDelete } from './locks';

/** Each case has a database and a folder of its own, so deleting it leaves nothing behind in a shared one. */

/** What the list shows. Times are in ISO 8601. */
export interface About {
  readonly title: string;
  readonly created: string;
  readonly updated: string;
  readonly files: number;
  readonly size: number;
  /** The last day on which it is kept, in the analyst's zone. */
  readonly keepUntil?: string;
  /** The sample incident that all of its evidence comes from. */
  readonly sample?: string;
}

export interface Listed {
  readonly id: string;
  readonly about?: About;
  /** Why it cannot be opened. */
  readonly problem?: string;
}

interface Layout extends DBSchema {
  about: { key: 'case'; value: About };
  manifest: { key: 'case'; value: JsonObject };
}

const PREFIX = 'tracebind-case-';
/** Of the stores, the folder and `About`. The manifest carries a version of its own. */
const LAYOUT_VERSION = 1;
const STORES = ['about', 'manifest'] as const;
const NOT_STORED = 'it is not stored in this browser. It was deleted, or saved in another browser or profile';
const NEWER = 'it was saved by a newer Tracebind. Update Tracebind to open it';
const CAUSES: Record<string, string> = {
  QuotaExceededError: "the browser's storage is full",
  SecurityError: 'the browser refuses to store data for this page',
  NotReadableError:
    'a file has changed on disk since it was opened; remove it from the case and add it again',
  VersionError: NEWER,
};

/** Tells the case lists of every tab, this one included. */
const CHANNEL = 'tracebind-cases';
const announcer = new BroadcastChannel(CHANNEL);

export function onStoreChange(listener: () => void): () => void {
  const channel = Object.assign(new BroadcastChannel(CHANNEL), { onmessage: listener });
  return () => channel.close();
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? (CAUSES[error.name] ?? error.message) : String(error);
}

async function withCase<T>(
  id: string,
  creates: boolean,
  use: (db: IDBPDatabase<Layout>) => Promise<T>,
): Promise<T> {
  let isAbsent = false;
  const db = await openDB<Layout>(PREFIX + id, LAYOUT_VERSION, {
    upgrade(db, _from, _to, transaction): void {
      transaction.done.catch(() => {});
      isAbsent = !creates;
      if (isAbsent) transaction.abort();
      else for (const name of STORES) db.createObjectStore(name);
    },
  }).catch((error) => Promise.reject(isAbsent ? new Error(NOT_STORED) : error));
  return use(db).finally(() => db.close());
}

/** Deletes the files that were removed from a case, unless another tab still reads them. */
export async function dropOtherFiles(id: string, evidence: readonly Exhibit[]): Promise<void> {
  if (!(await isOpenElsewhere(id))) await keepOnly(PREFIX + id, evidence);
}

/** With `evidence`, the stored files are brought in line with it. The manifest never names a file that is not there. */
export async function writeCase(
  id: string,
  about: About,
  manifest: JsonObject,
  evidence?: readonly HeldExhibit[],
): Promise<void> {
  await withCase(id, evidence !== undefined, async (db) => {
    if (evidence) await addFiles(PREFIX + id, evidence);
    const transaction = db.transaction(STORES, 'readwrite', { durability: 'strict' });
    await Promise.all([
      transaction.objectStore('manifest').put(manifest, 'case'),
      transaction.objectStore('about').put(about, 'case'),
      transaction.done,
    ]).catch((error) => Promise.reject(transaction.error ?? error));
  });
  if (evidence) await dropOtherFiles(id, evidence);
  announcer.postMessage(id);
}

const readAbout = (id: string): Promise<About | undefined> =>
  withCase(id, false, (db) => db.get('about', 'case'));

export function readCase(id: string): Promise<{ about: About; manifest: unknown }> {
  return withCase(id, false, async (db) => {
    const [about, manifest] = await Promise.all([db.get('about', 'case'), db.get('manifest', 'case')]);
    if (!about) throw new Error(NOT_STORED);
    return { about, manifest };
  });
}

export const readEvidence = (id: string, sha256: string): Promise<Blob | undefined> =>
  readFile(PREFIX + id, sha256);

/** The last changed comes first. One with neither `about` nor `problem` has not got to the end of its first save. */
export async function listCases(): Promise<Listed[]> {
  const ids = (await indexedDB.databases()).flatMap(({ name }) =>
    name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : [],
  );
  const cases = await Promise.all(
    ids.map((id) =>
      readAbout(id).then(
        (about): Listed => ({ id, about }),
        (error): Listed => ({ id, problem: causeOf(error) }),
      ),
    ),
  );
  const changed = ({ about }: Listed): number => (about ? Date.parse(about.updated) : 0);
  return cases.filter(({ problem }) => problem !== NOT_STORED).sort((a, b) => changed(b) - changed(a));
}

/** Returns false, and deletes nothing, while a tab has the case open. `isDue` is asked once no tab can change it. */
export async function deleteCase(id: string, isDue?: (about?: About) => boolean): Promise<boolean> {
  const release = await lockToDelete(id);
  if (!release) return false;
  try {
    if (isDue && !isDue(await readAbout(id))) return false;
    await removeFiles(PREFIX + id);
    await deleteDB(PREFIX + id);
    setLastWords(id, undefined);
  } finally {
    release();
  }
  announcer.postMessage(id);
  return true;
}

/**
 * Keeps a manifest that the database has not got yet. A page that is going away cannot wait for the database, and
 * local storage is written at once. Returns whether that worked.
 */
export function setLastWords(id: string, manifest: JsonObject | undefined): boolean {
  try {
    if (manifest) localStorage.setItem(PREFIX + id, JSON.stringify(manifest));
    else localStorage.removeItem(PREFIX + id);
    return true;
  } catch {
    return false;
  }
}

export function lastWords(id: string): unknown {
  try {
    return tryParseJson(localStorage.getItem(PREFIX + id) ?? '');
  } catch {
    return undefined;
  }
}
