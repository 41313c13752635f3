import { formatBytes, InputError, LIMITS } from '../model/limits';
import { type Bytes, chunks, type Handle, type Input } from './bytes';
import { CLUTTER } from './clutter';
import { gunzip } from './gzip';
import type { Host } from './host';
import { crc32, extract, listZip, type Member } from './zip';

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

/** How much is unpacked between two estimates of the whole. */
const STRETCH_BYTES = 256 * 1024 * 1024;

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

/** What has come out of one given file so far. Archives within it draw on the same allowance. */
interface Unpacking {
  readonly host: SpoolingHost;
  readonly signal?: AbortSignal;
  bytes: number;
  members: number;
}

/** Ends the unpacking of the given file as a whole. */
class OverLimit extends InputError {}

const tooLarge = (limit: number, verb = 'it unpacks'): OverLimit =>
  new OverLimit(`${verb} to more than the limit of ${formatBytes(limit)}; unpack it and open the result`);

/** Writes what a file holds, piece by piece. If it can, it says how many of the file's bytes have been read. */
type Decoder = (file: Bytes, write: (bytes: Uint8Array, read?: number) => void) => Promise<void>;

const readParquet: Decoder = async (file, write) => {
  const { parquetLines } = await import('./parquet');
  for await (const lines of parquetLines(file)) write(lines);
};

const PACKINGS = [
  { magic: '\x1f\x8b', name: 'gzip', decode: gunzip },
  { magic: 'PAR1', name: 'Parquet', decode: readParquet },
] as const;

/** What was unpacked before any damage is kept. */
async function expand(
  { name, decode }: { name: string; decode: Decoder },
  file: Bytes,
  run: Unpacking,
): Promise<{ content: Handle; error?: string }> {
  const spool = run.host.spool?.() ?? memorySpool();
  let mark = { bytes: run.bytes, read: 0 };
  const write = (bytes: Uint8Array, read?: number): void => {
    run.signal?.throwIfAborted();
    run.bytes += bytes.length;
    if (run.bytes > spool.limit) throw tooLarge(spool.limit);
    // A gzip does not declare its size, and to find it out by reaching the limit would take gigabytes.
    if (read !== undefined && read > mark.read && run.bytes - mark.bytes >= STRETCH_BYTES) {
      const rate = (run.bytes - mark.bytes) / (read - mark.read);
      if (run.bytes + rate * (file.size - read) > spool.limit)
        throw tooLarge(spool.limit, 'at its rate so far, it unpacks');
      mark = { bytes: run.bytes, read };
    }
    if (bytes.length > 0) spool.append(bytes);
  };
  try {
    await decode(file, write);
  } catch (error) {
    const content = spool.close();
    if (error instanceof InputError || run.signal?.aborted) throw error;
    return { content, error: `the ${name} data is damaged or cut off (${(error as Error).message})` };
  }
  return { content: spool.close() };
}

/** The files in a zip, once its directory has shown that they are within the limits. */
async function membersOf(file: Bytes, run: Unpacking): Promise<[string, Member][]> {
  const listed = await listZip(file).catch((error) => {
    throw new InputError(`the zip is damaged or cut off (${error.message})`);
  });
  const members = [...listed].filter(([path]) => !path.endsWith('/') && !CLUTTER.test(path));
  if (members.length === 0) throw new InputError('the zip holds no files');
  run.members += members.length;
  if (run.members > LIMITS.zipMembers) {
    const limit = LIMITS.zipMembers.toLocaleString('en');
    throw new OverLimit(`it holds more than the limit of ${limit} files; unpack it and open a part`);
  }
  if (members.reduce((sum, [, { size }]) => sum + size, run.bytes) > LIMITS.decompressedBytes)
    throw tooLarge(LIMITS.decompressedBytes);
  return members;
}

const unreadable = ({ name, handle }: Input, error: string): Unpacked[] => [
  { name, original: handle, content: new Blob([]), error },
];

/** A member that is damaged costs only itself. Its bytes cannot be trusted, so none is read. */
async function openMember(
  name: string,
  zip: Bytes,
  member: Member,
  run: Unpacking,
  layer: number,
): Promise<Unpacked[]> {
  const decode: Decoder = (file, write) => extract(file, member, write);
  const { content: handle, error } = await expand({ name: 'zip', decode }, zip, run);
  if (error || (await crc32(chunks(run.host.open(handle)))) !== member.crc)
    return unreadable({ name, handle }, 'it is damaged or encrypted, or not packed with deflate');
  return open({ name, handle }, run, layer);
}

async function open(input: Input, run: Unpacking, layer: number): Promise<Unpacked[]> {
  const { name, handle } = input;
  const plain = { name, original: handle, content: handle };
  try {
    const file = run.host.open(handle);
    if (file.size > LIMITS.fileBytes) {
      throw new InputError(`it is larger than the limit of ${formatBytes(LIMITS.fileBytes)}`);
    }
    const magic = String.fromCharCode(...(await file.read(0, 4)));
    const packing = PACKINGS.find((packing) => magic.startsWith(packing.magic));
    if (packing) return [{ ...plain, ...(await expand(packing, file, run)) }];
    if (magic !== 'PK\x03\x04') return [plain];
    if (layer === LIMITS.zipLayers) throw new InputError(`zips may be nested at most ${layer} deep`);
    const files: Unpacked[] = [];
    for (const [path, member] of await membersOf(file, run))
      files.push(...(await openMember(`${name}/${path}`, file, member, run, layer + 1)));
    return files;
  } catch (error) {
    run.signal?.throwIfAborted();
    if (error instanceof OverLimit && layer > 0) throw error;
    return unreadable(input, (error as Error).message);
  }
}

/** Opens gzip, Parquet and zip, told by their first bytes. A zip's members become files of their own. */
export function unpack(input: Input, host: SpoolingHost, signal?: AbortSignal): Promise<Unpacked[]> {
  return open(input, { host, signal, bytes: 0, members: 0 }, 0);
}
