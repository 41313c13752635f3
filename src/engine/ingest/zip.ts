import { Inflate, Zip, type ZipInputFile } from 'fflate';
import { type Bytes, blobBytes, chunks } from './bytes';
import { withCrc32 } from './checksum';

/**
 * Zip files that are never in memory whole. fflate writes them. It reads only whole buffers, or streams in which it
 * guesses where a stored member ends, so the directory is read here.
 */

export interface Member {
  readonly isStored: boolean;
  readonly crc: number;
  readonly size: number;
  readonly packedSize: number;
  readonly headerOffset: number;
}

const SIGNATURE = { entry: 0x02014b50, end: 0x06054b50, locator64: 0x07064b50 };
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const MOST_COMMENT_BYTES = 0xffff;
const MOST_DIRECTORY_BYTES = 64 * 1024 * 1024;
const IN_ZIP64_FIELD = 0xffffffff;

async function viewOf(file: Bytes, start: number, length: number): Promise<DataView> {
  const { buffer, byteOffset, byteLength } = await file.read(start, start + length);
  return new DataView(buffer, byteOffset, byteLength);
}

const u16 = (view: DataView, at: number): number => view.getUint16(at, true);
const u32 = (view: DataView, at: number): number => view.getUint32(at, true);
const u64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

/** The size of the directory, and where it starts. */
async function findDirectory(file: Bytes): Promise<[number, number]> {
  const length = Math.min(file.size, LOCATOR_BYTES + END_BYTES + MOST_COMMENT_BYTES);
  const tail = await viewOf(file, file.size - length, length);
  let end = length - END_BYTES;
  // A member may be a zip itself, so only a record whose comment reaches the end of the file is this file's own.
  while (end >= 0 && (u32(tail, end) !== SIGNATURE.end || end + END_BYTES + u16(tail, end + 20) !== length))
    end--;
  if (end < 0) throw new Error('its end is missing');
  if (end < LOCATOR_BYTES || u32(tail, end - LOCATOR_BYTES) !== SIGNATURE.locator64)
    return [u32(tail, end + 12), u32(tail, end + 16)];
  const end64 = await viewOf(file, u64(tail, end - 12), 56);
  return [u64(end64, 40), u64(end64, 48)];
}

/** The members by path. Throws if the directory cannot be read. */
export async function listZip(file: Bytes): Promise<Map<string, Member>> {
  const [length, start] = await findDirectory(file);
  const view = await viewOf(file, start, Math.min(length, MOST_DIRECTORY_BYTES));
  const members = new Map<string, Member>();
  const decoder = new TextDecoder();
  for (let at = 0; at < length;) {
    if (u32(view, at) !== SIGNATURE.entry) throw new Error('its list of files is unreadable');
    const extras = at + 46 + u16(view, at + 28);
    const comment = extras + u16(view, at + 30);
    let wide = extras;
    while (wide < comment && u16(view, wide) !== 1) wide += 4 + u16(view, wide + 2);
    const [size, packedSize, headerOffset] = [24, 20, 42].map((field) => {
      if (u32(view, at + field) !== IN_ZIP64_FIELD || wide >= comment) return u32(view, at + field);
      wide += 8;
      return u64(view, wide - 4);
    });
    const path = decoder.decode(new Uint8Array(view.buffer, view.byteOffset + at + 46, extras - at - 46));
    members.set(path, {
      isStored: u16(view, at + 10) === 0,
      crc: u32(view, at + 16),
      size,
      packedSize,
      headerOffset,
    });
    at = comment + u16(view, at + 32);
  }
  return members;
}

/** Where a member's bytes start. */
export async function startOf(file: Bytes, { headerOffset }: Member): Promise<number> {
  const header = await viewOf(file, headerOffset, 30);
  return headerOffset + 30 + u16(header, 26) + u16(header, 28);
}

/** Writes out a member piece by piece, and never more of it than the directory declares. */
export async function extract(
  file: Bytes,
  member: Member,
  write: (bytes: Uint8Array) => void,
): Promise<void> {
  const start = await startOf(file, member);
  const packed: Bytes = {
    size: Math.min(member.packedSize, file.size - start),
    read: (from, to) => file.read(start + from, start + Math.min(to, member.packedSize)),
  };
  let size = 0;
  const take = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size > member.size) throw new Error('a file in it is longer than it says');
    write(bytes);
  };
  const inflate = member.isStored ? undefined : new Inflate(take);
  for await (const chunk of chunks(packed, inflate && 64 * 1024)) inflate ? inflate.push(chunk) : take(chunk);
  inflate?.push(new Uint8Array(0), true);
}

export function crc32(pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<number> {
  return withCrc32(async (sum) => {
    for await (const piece of pieces) sum.update(piece);
    return Number.parseInt(sum.digest(), 16);
  });
}

/** A zip whose members are stored as they are, so that it refers to the blobs and holds no copy of them. */
export async function zipOf(members: readonly (readonly [string, Blob])[], mtime: string): Promise<Blob> {
  const parts: BlobPart[] = [];
  let passing: Uint8Array | undefined;
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    if (bytes !== passing) parts.push(bytes as Uint8Array<ArrayBuffer>);
  });
  for (const [filename, blob] of members) {
    const entry: ZipInputFile = { filename, size: blob.size, crc: 0, compression: 0, mtime };
    zip.add(entry);
    // An empty piece brings out the header. The member's bytes then pass through only to be counted.
    entry.ondata?.(null, new Uint8Array(0), false);
    parts.push(blob);
    const pass = async function* (): AsyncGenerator<Uint8Array> {
      for await (passing of chunks(blobBytes(blob))) {
        entry.ondata?.(null, passing as Uint8Array<ArrayBuffer>, false);
        yield passing;
      }
    };
    entry.crc = await crc32(pass());
    entry.ondata?.(null, new Uint8Array(0), true);
  }
  zip.end();
  return new Blob(parts, { type: 'application/octet-stream' });
}
