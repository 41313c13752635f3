import { InputError } from '../model/limits';
import { emptyTally, type Location, type Tally } from '../model/source';
import { type Batch, BatchBuilder } from './batch';
import type { Bytes, Handle } from './bytes';
import { Collector } from './collector';
import { detectFormat } from './detect';
import type { Format, Ignored, JsonRecord, ReadOptions, TextReader, TextRecord } from './format';
import { contract } from './formats/contract';
import { ReceiptScanner } from './formats/contract/scanner';
import { type Framer, frameRange, WINDOW_BYTES } from './framing/framer';
import { JsonFramer } from './framing/json';
import { alignSlice } from './framing/slices';
import { TextFramer } from './framing/text';
import { allFormats } from './registry';
import type { Shard } from './shards';

/** A file, or a slice of one, for a worker to read. */
export interface Job {
  readonly handle: Handle;
  /** Left out for a small file, whose format its worker tells. */
  readonly format?: string;
  readonly options: ReadOptions;
  readonly start: number;
  readonly end: number;
  /** The file's header, if it is a table that is read in slices. */
  readonly header?: string;
  /** Set if the file's groups are shared out. */
  readonly shard?: Shard;
}

/** Line numbers in it count from the start of the slice. */
export interface JobResult {
  /** The format that it was read as, if the job named none and one fits. */
  readonly format?: string;
  readonly batch: Batch;
  readonly tally: Tally;
  readonly lineEnds: number;
  /** Why reading stopped before the end. */
  readonly error?: string;
  /** The next slice of a table needs nothing from this one. */
  readonly isAtRest?: boolean;
}

function notJson(): Ignored {
  throw new InputError('the line is not a JSON object');
}

function connect(
  format: Format,
  out: Collector,
  { options, start, header }: Job,
  shortcut: ReceiptScanner | undefined,
): { framer: Framer; reader: Pick<TextReader, 'finish' | 'isAtRest'> } {
  const reject = (at: Location, cause: string): void => out.reject(at, cause);
  if (format.framing === 'text') {
    const reader = format.open(out, options, start > 0 ? header : undefined);
    const read = reader.read.bind(reader);
    const record = (record: TextRecord): void => out.offer(record, read);
    const framer = new TextFramer({ record, reject, continues: reader.continues?.bind(reader) });
    return { framer, reader };
  }
  const reader = format.open(out, options);
  const read = reader.read.bind(reader);
  const readStray = reader.stray?.bind(reader) ?? notJson;
  const record = (record: JsonRecord): void => out.offer(record, read);
  const stray = (record: TextRecord): void => out.offer(record, readStray);
  const framer = new JsonFramer({ record, stray, reject, shortcut }, format.containers);
  return { framer, reader };
}

/** The first window of a file is taken to tell what this much of it holds. */
const MOST_FORESIGHT = 128 * WINDOW_BYTES;
const MOST_ROOM = 32 * WINDOW_BYTES;

/** The memory that finished jobs read their files into, for the next ones. */
const spares: ArrayBuffer[] = [];
/** Slices are much alike, so the last one tells how much room the next needs. */
let likeLastSlice: (() => BatchBuilder) | undefined;

export async function runJob(
  job: Job,
  whole: Bytes,
  onProgress?: (bytes: number) => void,
): Promise<JobResult> {
  const spare = spares.pop() ?? new ArrayBuffer(WINDOW_BYTES);
  try {
    const formats = allFormats(job.options);
    const named = formats.find(({ id }) => id === job.format);
    if (named) return await read(job, named, whole, spare, onProgress);
    const head: Bytes = { size: whole.size, read: (start, end) => whole.read(start, end, spare) };
    const format = await detectFormat(head, formats).catch((cause: Error) => cause);
    if (format instanceof Error)
      return { batch: new BatchBuilder(1).finish(), tally: emptyTally(), lineEnds: 0, error: format.message };
    return { ...(await read(job, format, whole, spare, onProgress)), format: format.id };
  } finally {
    spares.push(spare);
  }
}

async function read(
  job: Job,
  format: Format,
  whole: Bytes,
  spare: ArrayBuffer,
  onProgress?: (bytes: number) => void,
): Promise<JobResult> {
  const isSlice = job.end - job.start < whole.size;
  const { file, start, end } = isSlice
    ? await alignSlice(whole, job.start, job.end, format.framing, spare)
    : { file: whole, start: 0, end: whole.size };

  const rows = Math.min(16384, 64 + Math.ceil((end - start) / 400));
  // Room that is never written costs no memory, and some readers store nothing until the file ends.
  const textBytes = Math.max(rows * 128, Math.min(end - start, MOST_ROOM));
  const builder = (isSlice && likeLastSlice?.()) || new BatchBuilder(rows, rows * 4, textBytes);
  const out = new Collector(builder, format.id, job.shard);
  const scanner = format === contract ? new ReceiptScanner(builder) : undefined;
  const { framer, reader } = connect(format, out, job, scanner);
  const afterWindow = (bytes: number): void => {
    if (bytes > WINDOW_BYTES / 2 && bytes <= WINDOW_BYTES)
      builder.expect(Math.min(end - start, MOST_FORESIGHT) / bytes);
    onProgress?.(bytes);
  };
  let error: string | undefined;
  try {
    await frameRange(framer, file, start, end, afterWindow, spare);
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    error = `${cause.message}; the file was not read to its end`;
    out.reject({ line: framer.line, offset: start, length: 0 }, error);
  }
  try {
    reader.finish?.();
  } catch (cause) {
    builder.discard();
    const { message } = cause as Error;
    error ??= `the ${format.id} reader failed at the end of the file, so events may be missing (${message})`;
  }

  const { tally } = out;
  tally.records += scanner?.taken ?? 0;
  tally.used += scanner?.taken ?? 0;
  tally.events = builder.size;
  if (isSlice && end - start < WINDOW_BYTES) likeLastSlice = builder.likeness();
  const isAtRest = !error && reader.isAtRest?.();
  return { batch: builder.finish(), tally, lineEnds: framer.line - 1, error, isAtRest };
}
