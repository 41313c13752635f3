import { statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';

/** Less input than this is done before another thread could start. */
export const WORTH_A_THREAD = 32 * 1024 * 1024;

export interface ParserWorker {
  readonly worker: Worker;
  /** Rejects if the thread dies. */
  readonly died: Promise<never>;
}

function start(): ParserWorker {
  const script = 'parser.js';
  const worker = new Worker(new URL(script, import.meta.url), {
    // Some readers hold much of a file until it ends, and Node's own limit is at most 4 GB whatever the machine has.
    resourceLimits: { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: (0.75 * totalmem()) / 2 ** 20 },
  });
  const died = new Promise<never>((_, reject) => worker.once('error', reject));
  died.catch(() => {});
  return { worker, died };
}

let ahead: ParserWorker | undefined;

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/** Starts a thread if a command's arguments name enough input. If it is never taken, it does not keep the process. */
export function startAheadFor(args: readonly string[]): void {
  if (args.reduce((sum, path) => sum + sizeOf(path), 0) < WORTH_A_THREAD) return;
  ahead = start();
  ahead.worker.unref();
}

export function takeParserWorker(): ParserWorker {
  const taken = ahead ?? start();
  ahead = undefined;
  taken.worker.ref();
  return taken;
}
