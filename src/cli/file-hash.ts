import { createHash } from 'node:crypto';
import { chunks, type Handle } from '../engine/ingest/bytes';
import { openHandle } from './file-bytes';

export async function fileHash(handle: Handle): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks(openHandle(handle), 1024 * 1024)) hash.update(chunk);
  return hash.digest('hex');
}
