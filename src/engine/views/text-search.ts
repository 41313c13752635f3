import type { Dictionary } from '../model/dictionary';

const FOLD = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));

/**
 * Tests interned strings for a piece of text, ignoring ASCII case. It searches their bytes (Horspool), once for
 * each distinct value, because decoding a million strings would take longer than an interaction may.
 */
export function substringMatcher(strings: Dictionary, text: string): (code: number) => boolean {
  const needle = new TextEncoder().encode(text).map((byte) => FOLD[byte]);
  const last = needle.length - 1;
  const skip = new Int32Array(256).fill(needle.length);
  for (let at = 0; at < last; at++) skip[needle[at]] = last - at;
  const { pool, starts } = strings;
  const contains = (code: number): boolean => {
    for (let end = starts[code] + last; end < starts[code + 1]; end += skip[FOLD[pool[end]]]) {
      let at = 0;
      while (at <= last && FOLD[pool[end - at]] === needle[last - at]) at++;
      if (at > last) return true;
    }
    return false;
  };
  const known = new Uint8Array(strings.size);
  return (code) => {
    if (code === 0) return false;
    known[code] ||= contains(code) ? 2 : 1;
    return known[code] === 2;
  };
}
