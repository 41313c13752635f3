import { once } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { supplyDigests } from '../engine/ingest/digests';
import type { Host } from '../engine/ingest/host';
import { type Thread, threadPool } from '../engine/ingest/pool';
import { type ParserThread, runRemotely } from '../engine/ingest/thread';
import { openHandle } from './file-bytes';
import { fileHash } from './file-hash';
import { nodeDigests } from './node-digests';

supplyDigests(nodeDigests);

/** Less input than this is done before another thread could start. */
const WORTH_A_THREAD = 32 * 1024 * 1024;
const MOST_THREADS = 8;

function startParser(): Thread {
  const script = 'parser.js';
  const worker = new Worker(new URL(script, import.meta.url), {
    // Some readers hold much of a file until it ends, and Node's own limit is at most 4 GB whatever the machine has.
    resourceLimits: { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: (0.75 * totalmem()) / 2 ** 20 },
  });
  const remote = wrap<ParserThread>(nodeEndpoint(worker));
  return {
    died: new Promise((_, reject) => worker.once('error', reject)),
    run: (job, onProgress) => runRemotely(remote, job, onProgress),
    stop: () => void worker.terminate(),
  };
}

export const nodeHost: Host = {
  open: openHandle,
  async sha256(handle): Promise<string> {
    if (handle.size < WORTH_A_THREAD) return fileHash(handle);
    const script = 'hasher.js';
    const [digest] = await once(
      new Worker(new URL(script, import.meta.url), { workerData: handle }),
      'message',
    );
    return digest;
  },
  parsers: (bytes) =>
    bytes < WORTH_A_THREAD
      ? undefined
      : threadPool(Math.min(MOST_THREADS, availableParallelism()), startParser),
};
