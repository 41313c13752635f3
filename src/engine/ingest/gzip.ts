import { hex } from '@scure/base';
import { Gunzip } from 'fflate';
import { InputError } from '../model/limits';
import { type Bytes, chunks } from './bytes';

/** Deflate expands up to a thousandfold, and each piece is unpacked whole. */
const PIECE_BYTES = 32 * 1024;
/** A member ends in its CRC-32 and its size. The size may be cut off, and fflate lets three stray bytes follow. */
const END_BYTES = 11;

async function checkTrailer(file: Bytes, end: number, sum: string): Promise<void> {
  const backwards = hex.encode((await file.read(end - END_BYTES, end)).toReversed());
  // The damage may be anywhere, and a garbled value could accuse, so nothing is read.
  if (!backwards.includes(sum))
    throw new InputError('the gzip data fails its checksum, so it is damaged or its very end is cut off');
}

/** Writes what a gzip holds, with the number of its bytes that have been read. fflate leaves checksums to its caller. */
export async function gunzip(file: Bytes, write: (bytes: Uint8Array, read: number) => void): Promise<void> {
  const { createCRC32 } = await import('hash-wasm');
  const sum = await createCRC32();
  const ended: [end: number, sum: string][] = [];
  let read = 0;
  const stream = new Gunzip((bytes) => {
    sum.update(bytes);
    write(bytes, read);
  });
  stream.onmember = (offset) => {
    ended.push([offset, sum.digest()]);
    sum.init();
  };
  for await (const chunk of chunks(file, 8 * PIECE_BYTES)) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      read += piece.length;
      stream.push(piece);
    }
    for (const [end, digest] of ended.splice(0)) await checkTrailer(file, end, digest);
  }
  stream.push(new Uint8Array(0), true);
  await checkTrailer(file, file.size, sum.digest());
}
