import { wrap } from 'comlink';
import { blobHost, type Host } from '../engine/ingest/host';
import { type Thread, threadPool } from '../engine/ingest/pool';
import { runRemotely } from '../engine/ingest/thread';
import type { BrowserParser } from './parser-entry';
import parserUrl from './parser-entry?worker&url';
import { spawn } from './spawn';

/** Less input than this is done before another thread could start. */
const WORTH_A_THREAD = 4 * 1024 * 1024;
const MOST_THREADS = 8;

function startParser(): Thread {
  const { worker, died } = spawn(parserUrl, 'parser');
  const remote = wrap<BrowserParser>(worker);
  return {
    died,
    run: (job, onProgress) => runRemotely(remote, job, onProgress),
    stop: () => worker.terminate(),
  };
}

export const browserHost: Host = {
  open: blobHost.open,
  async sha256(handle): Promise<string> {
    if (handle.size < WORTH_A_THREAD) return blobHost.sha256(handle);
    const { worker, died } = spawn(parserUrl, 'hashing');
    return Promise.race([wrap<BrowserParser>(worker).sha256(handle as Blob), died]).finally(() =>
      worker.terminate(),
    );
  },
  parsers: (bytes) =>
    bytes < WORTH_A_THREAD
      ? undefined
      : threadPool(Math.min(MOST_THREADS, navigator.hardwareConcurrency || 2), startParser),
};
