import type { Handle } from './bytes';
import type { Parsers } from './host';
import type { Job, JobResult } from './job';

/** The slices of one file that have been started. */
interface Run {
  latest?: Promise<unknown>;
  /** One of them was read on to the end of the file. */
  isRead: boolean;
}

/**
 * Reads a table's slices side by side, each on the guess that the header is all that it needs of the rows above.
 * The guess is right if the slice before it ends at rest. The first that does not is read again, on to the end of
 * the file, and the rest are empty. So the result is always that of one reading. Jobs must come in order.
 */
export function guessingAhead(parsers: Pick<Parsers, 'run'>): Parsers['run'] {
  const runs = new WeakMap<Handle, Run>();
  const settle = async (job: Job, onProgress: (bytes: number) => void, run: Run): Promise<JobResult> => {
    const { size } = job.handle;
    const [guess] = await Promise.all([run.isRead ? undefined : parsers.run(job, onProgress), run.latest]);
    if (!guess || run.isRead) return parsers.run({ ...job, start: size, end: size }, onProgress);
    if (guess.isAtRest || job.end === size) return guess;
    run.isRead = true;
    return parsers.run({ ...job, end: size }, onProgress);
  };
  return (job, onProgress) => {
    if (job.header === undefined) return parsers.run(job, onProgress);
    if (job.start === 0) runs.set(job.handle, { isRead: false });
    const run = runs.get(job.handle) as Run;
    const result = settle(job, onProgress, run);
    run.latest = result;
    return result;
  };
}
