import type { Parsers } from './host';
import type { Job, JobResult } from './job';

/** One thread, as the page or the command line starts it. */
export interface Thread {
  run(job: Job, onProgress: (bytes: number) => void): Promise<JobResult>;
  /** Rejects if the thread dies. */
  readonly died: Promise<never>;
  stop(): void;
}

/** Gives each job to the least busy thread. Each holds two, so that it reads one while it parses the other. */
export function threadPool(size: number, start: () => Thread): Parsers {
  const threads = Array.from({ length: size }, () => {
    const member = { thread: start(), jobs: new Set<(error: unknown) => void>() };
    member.thread.died.catch((error) => {
      for (const fail of member.jobs) fail(error);
    });
    return member;
  });
  return {
    capacity: size * 2,
    run(job, onProgress): Promise<JobResult> {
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
