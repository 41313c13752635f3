import type { Exhibit } from '../../../engine/case/manifest';
import type { HeldExhibit } from '../../../engine/case/saved';

/**
 * Stored evidence: a folder for each case in the origin's private file system, and in it a file for each SHA-256.
 * A file there leaves the disk when it is removed. A blob in IndexedDB stays for as long as any page has not yet
 * collected a reference to it, which can be until the browser restarts.
 */

async function folderOf(name: string, create = false): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create });
}

function unlessAbsent(error: Error): undefined {
  if (error.name !== 'NotFoundError') throw error;
  return undefined;
}

/** Writes the files that are not there yet. A file is filled only as its writing ends, so a crash leaves it empty. */
export async function addFiles(name: string, evidence: readonly HeldExhibit[]): Promise<void> {
  const folder = await folderOf(name, true);
  for (const { sha256, size, handle } of evidence) {
    const file = await folder.getFileHandle(sha256, { create: true });
    if ((await file.getFile()).size === size) continue;
    const writer = await file.createWritable();
    await writer.write(handle as Blob);
    await writer.close();
  }
}

export async function keepOnly(name: string, evidence: readonly Exhibit[]): Promise<void> {
  const folder = await folderOf(name);
  const wanted = new Set(evidence.map(({ sha256 }) => sha256));
  const unwanted: string[] = [];
  for await (const key of folder.keys()) if (!wanted.has(key)) unwanted.push(key);
  for (const key of unwanted) await folder.removeEntry(key);
}

export async function readFile(name: string, sha256: string): Promise<Blob | undefined> {
  return folderOf(name)
    .then(async (folder) => (await folder.getFileHandle(sha256)).getFile())
    .catch(unlessAbsent);
}

export async function removeFiles(name: string): Promise<void> {
  await (await navigator.storage.getDirectory()).removeEntry(name, { recursive: true }).catch(unlessAbsent);
}
