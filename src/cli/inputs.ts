import { constants, createReadStream } from 'node:fs';
import { access, readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { blob } from 'node:stream/consumers';
import { decodeUtf8, type Input, NOT_UTF8 } from '../engine/ingest/bytes';
import { CLUTTER } from '../engine/ingest/clutter';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder',
};

async function reading<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`cannot read ${path}: ${REASONS[code ?? ''] ?? message}`);
  }
}

/** Links to folders are not followed, so a cycle of them cannot trap the walk. */
async function* filesIn(folder: string, name: string): AsyncGenerator<Input> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const inner = `${name}/${entry.name}`;
    if (CLUTTER.test(entry.isDirectory() ? `${inner}/` : inner)) continue;
    if (entry.isDirectory()) yield* filesIn(path, inner);
    else {
      const info = await stat(path);
      if (info.isFile()) yield { name: inner, handle: { path, size: info.size } };
    }
  }
}

async function expand(path: string, name: string): Promise<Input[]> {
  if (path === '-') return [{ name: 'stdin', handle: (await blob(process.stdin)) as Blob }];
  const info = await stat(path);
  await access(path, constants.R_OK);
  if (info.isFile()) return [{ name, handle: { path: resolve(path), size: info.size } }];
  if (!info.isDirectory()) return [{ name, handle: (await blob(createReadStream(path))) as Blob }];
  const inputs: Input[] = [];
  for await (const input of filesIn(resolve(path), name)) inputs.push(input);
  return inputs;
}

/**
 * The files that the arguments stand for: a folder for those in it, and `-` for standard input. Each is named as
 * the page would name it, without its path, unless two would then share a name.
 */
export async function collectInputs(paths: readonly string[]): Promise<Input[]> {
  const unique = [...new Map(paths.map((path) => [resolve(path), path])).values()];
  const names = unique.map((path) => basename(resolve(path)));
  const shared = new Set(names.toSorted().filter((name, index, sorted) => name === sorted[index + 1]));
  const inputs: Input[][] = [];
  for (const [index, path] of unique.entries()) {
    const name = shared.has(names[index]) ? path.replaceAll(sep, '/') : names[index];
    inputs.push(await reading(path, expand(path, name)));
  }
  return inputs.flat();
}

/** A mapping, a rules file or a key. */
export async function readText(path: string): Promise<string> {
  const text = decodeUtf8(await reading(path, readFile(path)));
  if (text === undefined) throw new Error(`cannot read ${path}: ${NOT_UTF8}`);
  return text;
}
