import { Gunzip, unzipSync } from 'fflate';
import { formatBytes, InputError, LIMITS } from '../model/limits';
import { type Bytes, chunks, type Handle, type Input } from './bytes';
import { CLUTTER } from './clutter';
import type { Host } from './host';

/** One file of evidence, ready to be read. */
export interface Unpacked {
  readonly name: string;
  /** The bytes as they were given, which are what is hashed and stored. */
  readonly original: Handle;
  /** The bytes that records are read from, and that offsets count. */
  readonly content: Handle;
  /** Why it cannot be read, or cannot be read to its end. */
  readonly error?: string;
}

const MOST_LAYERS = 3;
const ZIP_BYTES = 2 ** 31 - 1;

/** Where unpacked bytes are put: in memory, unless the host has a disk to spare. */
export interface Spool {
  readonly limit: number;
  append(bytes: Uint8Array): void;
  close(): Handle;
}

export interface SpoolingHost extends Host {
  spool?(): Spool;
}

function memorySpool(): Spool {
  const parts: Blob[] = [];
  return {
    limit: LIMITS.decompressedBytes,
    append: (bytes) => void parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>])),
    close: () => new Blob(parts),
  };
}

const tooLarge = (limit: number = LIMITS.decompressedBytes): InputError =>
  new InputError(`it unpacks to more than the limit of ${formatBytes(limit)}`);

/** Writes what a file holds, piece by piece. */
type Decoder = (file: Bytes, write: (bytes: Uint8Array) => void, signal?: AbortSignal) => Promise<void>;

const gunzip: Decoder = async (file, write, signal) => {
  const stream = new Gunzip(write);
  for await (const chunk of chunks(file, 256 * 1024)) {
    signal?.throwIfAborted();
    stream.push(chunk);
  }
  stream.push(new Uint8Array(0), true);
};

const readParquet: Decoder = async (file, write, signal) => {
  const { parquetLines } = await import('./parquet');
  for await (const lines of parquetLines(file)) {
    signal?.throwIfAborted();
    write(lines);
  }
};

const PACKINGS = [
  { magic: '\x1f\x8b', name: 'gzip', decode: gunzip },
  { magic: 'PAR1', name: 'Parquet', decode: readParquet },
] as const;

/** What was unpacked before any damage is kept. */
async function expand(
  { name, decode }: (typeof PACKINGS)[number],
  file: Bytes,
  spool: Spool,
  signal?: AbortSignal,
): Promise<{ content: Handle; error?: string }> {
  let size = 0;
  const write = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size > spool.limit) throw tooLarge(spool.limit);
    if (bytes.length > 0) spool.append(bytes);
  };
  try {
    await decode(file, write, signal);
  } catch (error) {
    const content = spool.close();
    if (error instanceof InputError || signal?.aborted) throw error;
    return { content, error: `the ${name} data is damaged or cut off (${(error as Error).message})` };
  }
  return { content: spool.close() };
}

async function unzip(file: Bytes): Promise<[string, Uint8Array<ArrayBuffer>][]> {
  if (file.size > ZIP_BYTES)
    throw new InputError('a zip may be at most 2 GiB; unpack it and open the folder');
  let size = 0;
  const bytes = await file.read(0, file.size);
  try {
    const members = unzipSync(bytes, {
      filter({ name, originalSize }) {
        size += originalSize;
        if (size > LIMITS.decompressedBytes) throw tooLarge();
        return !name.endsWith('/') && !CLUTTER.test(name);
      },
    });
    return Object.entries(members) as [string, Uint8Array<ArrayBuffer>][];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`the zip is damaged, cut off or encrypted (${(error as Error).message})`);
  }
}

/** Opens gzip, Parquet and zip, told by their first bytes. A zip's members become files of their own. */
export async function unpack(
  input: Input,
  host: SpoolingHost,
  signal?: AbortSignal,
  layer = 0,
): Promise<Unpacked[]> {
  const { name, handle } = input;
  const plain = { name, original: handle, content: handle };
  try {
    const file = host.open(handle);
    if (file.size > LIMITS.fileBytes) {
      throw new InputError(`it is larger than the limit of ${formatBytes(LIMITS.fileBytes)}`);
    }
    const magic = String.fromCharCode(...(await file.read(0, 4)));
    const packing = PACKINGS.find((packing) => magic.startsWith(packing.magic));
    if (packing)
      return [{ ...plain, ...(await expand(packing, file, host.spool?.() ?? memorySpool(), signal)) }];
    if (magic !== 'PK\x03\x04') return [plain];
    if (layer === MOST_LAYERS) throw new InputError(`zips may be nested at most ${MOST_LAYERS} deep`);
    const files: Unpacked[] = [];
    for (const [member, bytes] of await unzip(file)) {
      const inner = { name: `${name}/${member}`, handle: new Blob([bytes]) };
      files.push(...(await unpack(inner, host, signal, layer + 1)));
    }
    if (files.length === 0) throw new InputError('the zip holds no files');
    return files;
  } catch (error) {
    signal?.throwIfAborted();
    return [{ ...plain, content: new Blob([]), error: (error as Error).message }];
  }
}
