import type { Parsers } from './host';
import type { Job, JobResult } from './job';

/** One thread, as the page or the command line starts it. */
export interface Thread {
  run(job: Job, onProgress: (bytes: number) => void): Promise<JobResult>;
  /** Rejects if the thread dies. */
  readonly died: Promise<never>;
  stop(): void;
}

interface Member {
  readonly thread: Thread;
  /** What fails each job that it holds. */
  readonly jobs: Set<(error: unknown) => void>;
}

function enlist(thread: Thread): Member {
  const jobs: Member['jobs'] = new Set();
  thread.died.catch((error) => {
    for (const fail of jobs) fail(error);
  });
  return { thread, jobs };
}

/**
 * Gives each job to the least busy thread. Each holds two, so that it reads one while it parses the other. Threads
 * after the first start only when there is work for them, as starting one takes time from the rest.
 */
export function threadPool(size: number, start: () => Thread): Parsers {
  const threads = [enlist(start())];
  return {
    threads: size,
    capacity: size * 2,
    run(job, onProgress): Promise<JobResult> {
      if (threads.length < size && threads.every(({ jobs }) => jobs.size > 0)) threads.push(enlist(start()));
      const { thread, jobs } = threads.reduce((best, next) =>
        next.jobs.size < best.jobs.size ? next : best,
      );
      return new Promise((resolve, reject) => {
        jobs.add(reject);
        thread
          .run(job, onProgress)
          .finally(() => jobs.delete(reject))
          .then(resolve, reject);
      });
    },
    stop(): void {
      for (const { thread, jobs } of threads) {
        thread.stop();
        for (const fail of jobs) fail(new Error('reading was stopped'));
      }
    },
  };
}
