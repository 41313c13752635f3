import { proxy, type Remote, transfer } from 'comlink';
import { batchBuffers } from './batch';
import type { Bytes, Handle } from './bytes';
import { type Job, type JobResult, runJob } from './job';

/** What a parser thread offers, in the page and on the command line. */
export class ParserThread {
  constructor(private readonly open: (handle: Handle) => Bytes) {}

  async run(job: Job, onProgress?: (bytes: number) => void): Promise<JobResult> {
    const result = await runJob(job, this.open(job.handle), onProgress);
    return transfer(result, batchBuffers(result.batch));
  }
}

/** A slice is over too soon to be worth a channel for its progress. */
export function runRemotely(
  thread: Remote<ParserThread>,
  job: Job,
  onProgress: (bytes: number) => void,
): Promise<JobResult> {
  const isLongJob = job.end - job.start > 16 * 1024 * 1024;
  return thread.run(job, isLongJob ? proxy(onProgress) : undefined);
}
