import { Gunzip } from 'fflate';
import type { IHasher } from 'hash-wasm';
import { InputError } from '../model/limits';
import { type Bytes, CHUNK_BYTES, chunks } from './bytes';
import { withCrc32 } from './checksum';

type Write = (bytes: Uint8Array, read: number) => void;

/** Deflate expands up to a thousandfold, and each piece is unpacked whole. */
const PIECE_BYTES = 32 * 1024;
/** A member ends in its CRC-32 and its size. */
const TRAILER_BYTES = 8;
/** Less than this after the last member, such as a line end, is not the start of another. */
const STRAY_BYTES = 4;

/** The file offset at which the last member ends, unless the stream is inside one. fflate has no public word for it. */
function endOfLastMember(stream: Gunzip): number | undefined {
  const { r: read, p: pending, v: next } = stream as unknown as { r: number; p: Uint8Array; v: number };
  return next > 1 ? read - pending.length + next - 1 : undefined;
}

async function checkTrailer(file: Bytes, end: number, sum: string): Promise<void> {
  const { buffer, byteOffset, length } = await file.read(end - TRAILER_BYTES, end);
  // The damage may be anywhere, and a garbled value could accuse, so nothing is read.
  if (length >= 4 && new DataView(buffer, byteOffset).getUint32(0, true) !== Number.parseInt(sum, 16))
    throw new InputError('the gzip data is damaged: it fails its checksum');
}

/** Tapes, block devices and some archivers fill the last block with zeros. */
async function isPadding(file: Bytes, start: number): Promise<boolean> {
  for (let at = start; at < file.size; at += CHUNK_BYTES)
    if ((await file.read(at, at + CHUNK_BYTES)).some((byte) => byte !== 0)) return false;
  return true;
}

/** Writes what a gzip holds, with the number of its bytes that have been read. fflate leaves checksums to its caller. */
export function gunzip(file: Bytes, write: Write): Promise<void> {
  return withCrc32((sum) => inflate(file, write, sum));
}

async function inflate(file: Bytes, write: Write, sum: IHasher): Promise<void> {
  const members: [end: number, sum: string][] = [];
  const close = (end: number): void => {
    members.push([end, sum.digest()]);
    sum.init();
  };
  let read = 0;
  const stream = new Gunzip((bytes) => {
    sum.update(bytes);
    write(bytes, read);
  });
  stream.onmember = close;
  let end: number | undefined;
  let isPadded = false;
  try {
    for await (const chunk of chunks(file, 8 * PIECE_BYTES)) {
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
        const piece = chunk.subarray(at, at + PIECE_BYTES);
        read += piece.length;
        stream.push(piece);
      }
    }
  } catch (error) {
    // fflate takes whatever follows a member for the header of another.
    const last = endOfLastMember(stream);
    if (last === undefined || !(await isPadding(file, last))) throw error;
    isPadded = true;
  } finally {
    // Whatever follows them, the members that are whole must be sound.
    end = endOfLastMember(stream);
    if (end !== undefined) close(end);
    for (const [end, digest] of members) await checkTrailer(file, end, digest);
  }
  if (isPadded) return;
  if (end === undefined) stream.push(new Uint8Array(0), true);
  if (end === undefined || end > file.size || file.size - end >= STRAY_BYTES)
    throw new Error('unexpected EOF');
}
