import { InputError } from '../model/limits';
import type { Location, Tally } from '../model/source';
import { type Batch, BatchBuilder } from './batch';
import type { Bytes, Handle } from './bytes';
import { Collector } from './collector';
import type { Format, Ignored, JsonRecord, ReadOptions, TextRecord } from './format';
import { contract } from './formats/contract';
import { ReceiptScanner } from './formats/contract/scanner';
import { type Framer, frameRange } from './framing/framer';
import { JsonFramer } from './framing/json';
import { alignSlice } from './framing/slices';
import { TextFramer } from './framing/text';
import { allFormats } from './registry';

/** A file, or a slice of one, for a worker to read. */
export interface Job {
  readonly handle: Handle;
  readonly format: string;
  readonly options: ReadOptions;
  readonly start: number;
  readonly end: number;
}

/** Line numbers in it count from the start of the slice. */
export interface JobResult {
  readonly batch: Batch;
  readonly tally: Tally;
  readonly lineEnds: number;
  /** Why reading stopped before the end. */
  readonly error?: string;
}

function notJson(): Ignored {
  throw new InputError('the line is not a JSON object');
}

function connect(
  format: Format,
  out: Collector,
  options: ReadOptions,
  shortcut: ReceiptScanner | undefined,
): { framer: Framer; finish(): void } {
  const reject = (at: Location, cause: string): void => out.reject(at, cause);
  if (format.framing === 'text') {
    const reader = format.open(out, options);
    const read = reader.read.bind(reader);
    const record = (record: TextRecord): void => out.offer(record, read);
    const framer = new TextFramer({ record, reject, continues: reader.continues?.bind(reader) });
    return { framer, finish: () => reader.finish?.() };
  }
  const reader = format.open(out, options);
  const read = reader.read.bind(reader);
  const readStray = reader.stray?.bind(reader) ?? notJson;
  const record = (record: JsonRecord): void => out.offer(record, read);
  const stray = (record: TextRecord): void => out.offer(record, readStray);
  const framer = new JsonFramer({ record, stray, reject, shortcut }, format.containers);
  return { framer, finish: () => reader.finish?.() };
}

export async function runJob(
  job: Job,
  whole: Bytes,
  onProgress?: (bytes: number) => void,
): Promise<JobResult> {
  const format = allFormats(job.options).find(({ id }) => id === job.format) as Format;
  const isSlice = job.end - job.start < whole.size;
  const { file, start, end } = isSlice
    ? await alignSlice(whole, job.start, job.end, format.framing)
    : { file: whole, start: 0, end: whole.size };

  const builder = new BatchBuilder(Math.min(16384, 64 + Math.ceil((end - start) / 400)));
  const out = new Collector(builder, format.id);
  const scanner = format === contract ? new ReceiptScanner(builder) : undefined;
  const { framer, finish } = connect(format, out, job.options, scanner);
  let error: string | undefined;
  try {
    await frameRange(framer, file, start, end, onProgress);
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    error = `${cause.message}; the file was not read to its end`;
    out.reject({ line: framer.line, offset: start, length: 0 }, error);
  }
  finish();

  const { tally } = out;
  tally.records += scanner?.taken ?? 0;
  tally.used += scanner?.taken ?? 0;
  tally.events = builder.size;
  return { batch: builder.finish(), tally, lineEnds: framer.line - 1, error };
}
