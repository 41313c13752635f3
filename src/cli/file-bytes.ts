import { closeSync, openSync, readSync } from 'node:fs';
import { type Bytes, blobBytes, type Handle } from '../engine/ingest/bytes';

/** Reads on the calling thread: a parser has nothing else to do meanwhile, and a hand-off costs more than the copy. */
function readRange(path: string, start: number, end: number, spare?: ArrayBuffer): Uint8Array {
  const size = Math.max(0, end - start);
  const buffer =
    spare && size <= spare.byteLength ? Buffer.from(spare, 0, size) : Buffer.allocUnsafeSlow(size);
  const file = openSync(path, 'r');
  try {
    let filled = 0;
    for (let read = -1; read !== 0 && filled < buffer.length; filled += read) {
      read = readSync(file, buffer, filled, buffer.length - filled, start + filled);
    }
    // A Buffer finds line ends many times faster, but its `slice` does not copy, so only the framers get one.
    return spare ? buffer.subarray(0, filled) : new Uint8Array(buffer.buffer, 0, filled);
  } finally {
    closeSync(file);
  }
}

export function openHandle(handle: Handle): Bytes {
  if (handle instanceof Blob) return blobBytes(handle);
  return {
    size: handle.size,
    read: async (start, end, spare) => readRange(handle.path, start, Math.min(end, handle.size), spare),
  };
}
