import { type Bytes, blobBytes, chunks, type Handle } from './bytes';
import { type Job, type JobResult, runJob } from './job';

/** Threads that read files. */
export interface Parsers {
  readonly threads: number;
  /** How many jobs to keep under way. */
  readonly capacity: number;
  run(job: Job, onProgress: (bytes: number) => void): Promise<JobResult>;
  /** Ends the threads and their jobs. */
  stop(): void;
}

/** What the engine needs of the page or the command line. */
export interface Host {
  open(handle: Handle): Bytes;
  sha256(handle: Handle): Promise<string>;
  /** Threads for this much input, or nothing if it is quicker read in place. */
  parsers?(bytes: number): Parsers | undefined;
}

export async function sha256(bytes: Bytes): Promise<string> {
  const { createSHA256 } = await import('hash-wasm');
  const hash = await createSHA256();
  for await (const chunk of chunks(bytes)) hash.update(chunk);
  return hash.digest();
}

export function inPlaceParsers(host: Host): Parsers {
  return {
    threads: 1,
    capacity: 1,
    run: (job, onProgress) => runJob(job, host.open(job.handle), onProgress),
    stop: () => {},
  };
}

/** Reads blobs on the calling thread. */
export const blobHost: Host = {
  open: (handle) => blobBytes(handle as Blob),
  sha256: (handle) => sha256(blobBytes(handle as Blob)),
};
