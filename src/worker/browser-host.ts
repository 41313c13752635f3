import { wrap } from 'comlink';
import { blobHost, type Host } from '../engine/ingest/host';
import { type Thread, threadPool } from '../engine/ingest/pool';
import { runRemotely } from '../engine/ingest/thread';
import type { BrowserParser } from './parser-entry';
import parserUrl from './parser-entry?worker&url';
import { requestThread } from './thread';

/** Less input than this is done before another thread could start. */
const WORTH_A_THREAD = 4 * 1024 * 1024;
const MOST_THREADS = 8;

function startParser(): Thread {
  const { port, died, stop } = requestThread({ url: parserUrl, name: 'parser' });
  const remote = wrap<BrowserParser>(port);
  return { died, stop, run: (job, onProgress) => runRemotely(remote, job, onProgress) };
}

export const browserHost: Host = {
  open: blobHost.open,
  async sha256(handle): Promise<string> {
    if (handle.size < WORTH_A_THREAD) return blobHost.sha256(handle);
    const { port, died, stop } = requestThread({ url: parserUrl, name: 'hashing' });
    return Promise.race([wrap<BrowserParser>(port).sha256(handle as Blob), died]).finally(stop);
  },
  parsers: (bytes) =>
    bytes < WORTH_A_THREAD
      ? undefined
      : threadPool(Math.min(MOST_THREADS, navigator.hardwareConcurrency || 2), startParser),
};
