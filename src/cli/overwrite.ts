import { stat } from 'node:fs/promises';
import type { Evidence } from '../engine/ingest/evidence';

/** Evidence and the other files of a call are never written over, under whatever name the output reaches them. */
export async function refuseToOverwrite(
  output: string,
  evidence: Evidence,
  others: readonly string[] = [],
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
}
