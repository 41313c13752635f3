import type { Dictionary } from '../model/dictionary';
import { fewCodes } from '../model/few-codes';

const FOLD = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));
/** Setting this bit in four bytes makes their letters lower case, and some other bytes alike. */
const LOWER = 0x20202020;

/**
 * Tests interned strings for a piece of text, ignoring ASCII case. It searches their bytes, because decoding a
 * million strings would take longer than an interaction may: four places at once, by the text's first and last byte.
 */
export function substringTest({ pool, starts }: Dictionary, text: string): (code: number) => boolean {
  const needle = new TextEncoder().encode(text).map((byte) => FOLD[byte]);
  const last = needle.length - 1;
  const [heads, tails] = [needle[0], needle[last]].map((byte) => Math.imul(byte, 0x01010101) | LOWER);
  const view = new DataView(pool.buffer, pool.byteOffset);
  const standsAt = (start: number): boolean => {
    for (let at = 0; at <= last; at++) if (FOLD[pool[start + at]] !== needle[at]) return false;
    return true;
  };
  return (code) => {
    const end = starts[code + 1] - last;
    for (let at = starts[code]; at < end; at += 4) {
      const misses =
        ((view.getInt32(at, true) | LOWER) ^ heads) | ((view.getInt32(at + last, true) | LOWER) ^ tails);
      for (let zeros = (misses - 0x01010101) & ~misses & 0x80808080; zeros !== 0; zeros &= zeros - 1) {
        const start = at + ((31 - Math.clz32(zeros & -zeros)) >> 3);
        if (start < end && standsAt(start)) return true;
      }
    }
    return false;
  };
}

const UNTESTED = 0;
const LACKS = 1;
const HOLDS = 2;

function markColumn(
  rows: Uint8Array,
  column: Int32Array,
  known: Uint8Array,
  holds: (code: number) => boolean,
): void {
  for (let row = 0; row < column.length; row++) {
    const code = column[row];
    if (known[code] === UNTESTED) known[code] = holds(code) ? HOLDS : LACKS;
    if (known[code] === HOLDS) rows[row] = 1;
  }
}

/** Sets `rows` to 1 where one of these columns holds a text. Each distinct value is tested once. */
export function markText(
  rows: Uint8Array,
  columns: readonly Int32Array[],
  strings: Dictionary,
  text: string,
): void {
  const holds = substringTest(strings, text);
  const known = new Uint8Array(strings.size);
  for (const column of columns)
    if (fewCodes(column)?.some(holds) !== false) markColumn(rows, column, known, holds);
}
