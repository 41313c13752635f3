import { type Bytes, CHUNK_BYTES } from '../bytes';
import type { Format } from '../format';
import { COLON, COMMA, isSpace, OPEN_ARRAY, OPEN_OBJECT } from './extent';
import { NEWLINE } from './framer';

const LOOK_BEHIND = 256;
const LOOK_AHEAD = 64 * 1024;

/** Whether a line start is sure to be outside every record, so that a worker can start reading there. */
function isBoundary(bytes: Uint8Array, at: number, framing: Format['framing']): boolean {
  if (framing === 'text') return at < bytes.length && !isSpace(bytes[at]);
  if (bytes[at] !== OPEN_OBJECT) return false;
  let before = at - 1;
  while (before >= 0 && isSpace(bytes[before])) before--;
  const byte = bytes[before];
  return before >= 0 && at - before < LOOK_BEHIND && byte !== COMMA && byte !== COLON && byte !== OPEN_ARRAY;
}

/** The first boundary in `from .. limit`, or `limit`. */
async function nextBoundary(
  file: Bytes,
  from: number,
  limit: number,
  framing: Format['framing'],
): Promise<number> {
  for (let at = from, step = LOOK_AHEAD; at < limit; at += step, step = CHUNK_BYTES) {
    const base = Math.max(0, at - LOOK_BEHIND);
    const bytes = await file.read(base, Math.min(limit, at + step));
    for (let end = bytes.indexOf(NEWLINE, at - base - 1); end >= 0; end = bytes.indexOf(NEWLINE, end + 1)) {
      if (isBoundary(bytes, end + 1, framing)) return base + end + 1;
    }
  }
  return limit;
}

/**
 * Moves both ends of a slice forward to record boundaries. Neighbouring slices agree on their shared end without
 * talking to each other. The file that it returns answers from the one read that this took.
 */
export async function alignSlice(
  whole: Bytes,
  start: number,
  end: number,
  framing: Format['framing'],
  spare?: ArrayBuffer,
): Promise<{ file: Bytes; start: number; end: number }> {
  const base = Math.max(0, start - LOOK_BEHIND);
  const held = await whole.read(base, Math.min(whole.size, end + LOOK_AHEAD), spare);
  const file: Bytes = {
    size: whole.size,
    read: async (from, to) =>
      from >= base && to <= base + held.length ? held.subarray(from - base, to - base) : whole.read(from, to),
  };
  const first = start === 0 ? 0 : await nextBoundary(file, start, end, framing);
  if (first === end) return { file, start: end, end };
  return { file, start: first, end: await nextBoundary(file, end, whole.size, framing) };
}
