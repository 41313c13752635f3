import { remembered } from '../engine/model/arrays';
import type { EventTable } from '../engine/model/table';
import { substringMatcher } from '../engine/views/text-search';

/** A bit for each byte, in either letter case. Hexadecimal digits have their own, so that a word rules out every id. */
const BIT = Int32Array.from({ length: 256 }, (_, byte) => {
  const lower = byte >= 65 && byte <= 90 ? byte + 32 : byte;
  const digit = Number.parseInt(String.fromCharCode(lower), 16);
  return 1 << (Number.isNaN(digit) ? 16 + (lower % 16) : digit);
});

function bitsOf(bytes: Uint8Array, start: number, end: number): number {
  let bits = 0;
  for (let at = start; at < end; at++) bits |= BIT[bytes[at]];
  return bits;
}

/** Finds text in every field. It searches each distinct value at most once, where ILIKE would search every cell. */
class TextIndex {
  private readonly columns: Int32Array[];
  /** By dictionary code: the `BIT`s of the value's bytes, and a bit for each column that holds it. */
  private readonly bytes: Int32Array;
  private readonly heldIn: Int32Array;

  constructor(private readonly table: EventTable) {
    const { size, pool, starts } = table.strings;
    const bytes = new Int32Array(size);
    const heldIn = new Int32Array(size);
    for (let code = 1; code < size; code++) bytes[code] = bitsOf(pool, starts[code], starts[code + 1]);
    this.columns = table.usedColumns().map((name) => table.column(name));
    this.columns.forEach((column, index) => {
      // Past 32 columns some share a bit, which only costs a pass.
      for (let row = 0; row < column.length; row++) heldIn[column[row]] |= 1 << index;
    });
    this.bytes = bytes;
    this.heldIn = heldIn;
  }

  /** 1 for each row that has the text, ignoring ASCII case. */
  rowsWith(text: string): Uint8Array {
    const { table, bytes, heldIn } = this;
    const needle = new TextEncoder().encode(text);
    const needed = bitsOf(needle, 0, needle.length);
    const contains = substringMatcher(table.strings, text);
    const values = new Uint8Array(bytes.length);
    let holders = 0;
    for (let code = 1; code < bytes.length; code++) {
      if ((bytes[code] & needed) !== needed || !contains(code)) continue;
      values[code] = 1;
      holders |= heldIn[code];
    }
    const rows = new Uint8Array(table.size);
    for (const column of this.columns.filter((_, index) => holders & (1 << index))) {
      for (let row = 0; row < column.length; row++) rows[row] |= values[column[row]];
    }
    return rows;
  }
}

export const textIndex = remembered((table: EventTable): TextIndex => new TextIndex(table));
