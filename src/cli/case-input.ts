import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isCaseFile, readCaseFile } from '../engine/case/case-file';
import type { WholeCase } from '../engine/case/saved';
import type { Input } from '../engine/ingest/bytes';
import { archiveHost } from './cut';

async function isSameFile(path: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([stat(path), stat(other).catch(() => undefined)]);
  return a.ino === b?.ino && a.dev === b.dev;
}

/**
 * Opens the case file among the inputs, if there is one. Only a file that the call names counts: one that lies in a
 * folder of evidence must not bring its own rules and judgements to the verdicts.
 */
export async function takeCaseFile(
  inputs: readonly Input[],
  paths: readonly string[],
  output?: string,
): Promise<{ saved?: WholeCase; logs: readonly Input[] }> {
  const named = new Set(paths.map((path) => resolve(path)));
  const cases: Input[] = [];
  for (const input of inputs) {
    const isNamed = !('path' in input.handle) || named.has(input.handle.path);
    if (isNamed && (await isCaseFile(archiveHost.open(input.handle)))) cases.push(input);
  }
  if (cases.length === 0) return { logs: inputs };
  const [{ name, handle }, second] = cases;
  if (second) throw new Error(`${name} and ${second.name} are both case files; name one at a time`);
  if (output && 'path' in handle && (await isSameFile(handle.path, output)))
    throw new Error(`the output would overwrite ${name}, which is being read; name another file`);
  try {
    return {
      saved: await readCaseFile(handle, archiveHost),
      logs: inputs.filter((input) => input !== cases[0]),
    };
  } catch (error) {
    throw new Error(`${name}: ${(error as Error).message}`);
  }
}
