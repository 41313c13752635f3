import type { Dictionary } from '../model/dictionary';
import type { Rows } from '../model/rows';
import { emptyTally, type Source } from '../model/source';
import { type Bytes, CHUNK_BYTES } from './bytes';
import { type Cut, sift } from './cut/sieve';
import { detectFormat } from './detect';
import type { Format, ReadOptions } from './format';
import { Head } from './head';
import { guessingAhead } from './headed';
import { type Host, inPlaceParsers } from './host';
import type { Job, JobResult } from './job';
import { SourceMerger } from './merge';
import { allFormats } from './registry';
import { shardsFor } from './shards';
import type { Unpacked } from './unpack';

export interface Progress {
  readonly bytes: number;
  readonly totalBytes: number;
  readonly events: number;
  readonly file: string;
}

export interface LoadControl {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Keeps only this part of the files. */
  readonly cut?: Cut;
}

export interface LoadedFile {
  readonly file: Unpacked;
  readonly source: Source;
  readonly rows: Rows;
}

interface Task {
  readonly job: Job;
  readonly source: Source;
  readonly merger: SourceMerger;
}

function jobsFor(file: Unpacked, format: Format, options: ReadOptions, header?: string): Job[] {
  const { content: handle } = file;
  const step = format.stateless || header !== undefined ? CHUNK_BYTES : handle.size;
  return Array.from({ length: Math.ceil(handle.size / step) }, (_, index) => {
    const start = index * step;
    return { handle, format: format.id, options, header, start, end: Math.min(handle.size, start + step) };
  });
}

async function headerOf(file: Bytes, format: Format): Promise<string | undefined> {
  if (format.framing !== 'text' || !format.headerIn || file.size <= CHUNK_BYTES) return undefined;
  return format.headerIn((await Head.read(file)).lines);
}

/** Reads files, several at once, into one dictionary. A file that cannot be read says why; the others load. */
export async function loadFiles(
  files: readonly { file: Unpacked; id: number }[],
  strings: Dictionary,
  host: Host,
  options: ReadOptions,
  { signal, onProgress, cut }: LoadControl = {},
): Promise<LoadedFile[]> {
  const formats = allFormats(options);
  const totalBytes = files.reduce((sum, { file }) => sum + file.content.size, 0);
  const parsers = host.parsers?.(totalBytes) ?? inPlaceParsers(host);
  const stop = (): void => parsers.stop();
  signal?.addEventListener('abort', stop);
  try {
    const opened: (Omit<LoadedFile, 'rows'> & { merger: SourceMerger })[] = [];
    const loaded = (): LoadedFile[] =>
      opened.map(({ file, source, merger }) => ({ file, source, rows: merger.rows() }));
    const tasks: Task[] = [];
    for (const { file, id } of files) {
      const { name, original, error } = file;
      const source: Source = { id, name, size: original.size, format: 'unknown', error, ...emptyTally() };
      const merger = new SourceMerger(strings, source);
      opened.push({ file, source, merger });
      try {
        const content = host.open(file.content);
        // Telling a small file's format costs nearly as much as reading it, so the threads share that out too.
        if (content.size <= CHUNK_BYTES && !cut) {
          tasks.push({ job: { handle: file.content, options, start: 0, end: content.size }, source, merger });
          continue;
        }
        const format = await detectFormat(content, formats);
        source.format = format.id;
        // A cut runs its jobs in any order, and more than once.
        const header = cut ? undefined : await headerOf(content, format);
        const shards = format.grouped
          ? shardsFor(content.size, totalBytes, cut ? 1 : parsers.threads)
          : [undefined];
        for (const job of jobsFor(file, format, options, header))
          for (const shard of shards) tasks.push({ job: { ...job, shard }, source, merger });
      } catch (cause) {
        source.error ??= (cause as Error).message;
      }
      signal?.throwIfAborted();
    }

    if (cut) {
      const jobs = tasks.map(({ job }) => job);
      for (const [index, kept] of (await sift(cut, jobs, parsers)).entries()) take(tasks[index], kept);
      return loaded();
    }

    // Results are merged in the order of the tasks, whichever thread finishes first.
    const results: (JobResult | undefined)[] = [];
    const progress = { bytes: 0, totalBytes, events: 0, file: '' };
    const read = new Map<Source, number>();
    const run = guessingAhead(parsers);
    let started = 0;
    let merged = 0;
    const work = async (): Promise<void> => {
      while (started < tasks.length) {
        signal?.throwIfAborted();
        const index = started++;
        const { job, source } = tasks[index];
        let counted = 0;
        const report = (passed: number): void => {
          const bytes = Math.ceil(passed / (job.shard?.count ?? 1));
          const before = read.get(source) ?? 0;
          const gain = Math.min(Math.max(0, bytes - counted), job.handle.size - before);
          read.set(source, before + gain);
          counted += gain;
          Object.assign(progress, { bytes: progress.bytes + gain, file: source.name });
          onProgress?.({ ...progress });
        };
        const result = await run(job, report);
        signal?.throwIfAborted();
        results[index] = result;
        for (let next = results[merged]; next; next = results[merged]) {
          results[merged] = undefined;
          merge(tasks[merged++], next);
        }
        progress.events += result.batch.size;
        report(job.end - job.start);
      }
    };
    await Promise.all(Array.from({ length: parsers.capacity }, work));
    return loaded();
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}

function take({ job, merger }: Task, result: JobResult): void {
  if (job.shard) merger.addShard(result);
  else merger.add(result);
}

/** A file's first slice also tells how much room the others need. */
function merge(task: Task, result: JobResult): void {
  const { job, merger } = task;
  take(task, result);
  // A slice runs on past its end where no record starts there.
  const slices = Math.round(job.handle.size / Math.max(job.end, result.batch.offset.at(-1) ?? 0));
  if (job.start === 0 && slices > 1) merger.expect(result.batch, slices);
}
