import { stat } from 'node:fs/promises';
import type { Evidence } from '../engine/ingest/evidence';
import { nodeHost } from './node-host';

/** What a command writes, and how such a file starts. */
export interface OutputKind {
  readonly noun: string;
  readonly start: RegExp;
}

const HEAD_BYTES = 64 * 1024;

/**
 * Evidence and the other files of a call are never written over, under whatever name the output reaches them. Nor
 * is any file but a `replaceable` one: in `-o *.jsonl`, the shell makes the first log the output.
 */
export async function refuseToOverwrite(
  output: string,
  evidence: Evidence,
  others: readonly string[] = [],
  replaceable?: OutputKind,
): Promise<void> {
  const target = await stat(output).catch(() => undefined);
  if (!target) return;
  const read = evidence.table.sources.flatMap(({ id, name }) => {
    const { original } = evidence.file(id);
    return 'path' in original ? { name, path: original.path } : [];
  });
  for (const { name, path } of [...read, ...others.map((path) => ({ name: path, path }))]) {
    const source = await stat(path).catch(() => undefined);
    if (source?.ino === target.ino && source.dev === target.dev)
      throw new Error(`the output would overwrite ${name}, which is being read; name another file`);
  }
  if (!target.isFile() || target.size === 0) return;
  if (replaceable) {
    const head = await nodeHost.open({ path: output, size: target.size }).read(0, HEAD_BYTES);
    if (replaceable.start.test(new TextDecoder().decode(head))) return;
  }
  const why = replaceable ? `is not ${replaceable.noun}` : 'may be evidence';
  throw new Error(`the output would overwrite ${output}, which ${why}; remove it or name another file`);
}
