import { once } from 'node:events';
import { availableParallelism } from 'node:os';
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
import { takeParserWorker, WORTH_A_THREAD } from './parser-threads';

supplyDigests(nodeDigests);

const MOST_THREADS = 8;

function startParser(): Thread {
  const { worker, died } = takeParserWorker();
  const remote = wrap<ParserThread>(nodeEndpoint(worker));
  return {
    died,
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
