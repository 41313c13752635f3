import { remembered } from '../engine/model/arrays';
import type { Dictionary } from '../engine/model/dictionary';
import type { EventTable } from '../engine/model/table';
import { substringTest } from '../engine/views/text-search';

/** Every pair of neighbouring bytes, in either letter case, is of one of this many kinds. */
const KINDS = 64;
const kindOf = (first: number, second: number): number =>
  Math.imul((first << 8) | second | 0x2020, 0x9e3779b1) >>> 26;

/** For each kind of pair, a bit for each code whose string has one. */
function pairPlanes({ size, pool, starts }: Dictionary): Int32Array[] {
  const words = (size + 31) >> 5;
  const planes = Array.from({ length: KINDS }, () => new Int32Array(words));
  const block = new Int32Array(KINDS);
  for (let word = 0; word < words; word++) {
    for (let code = word << 5; code < Math.min(size, (word + 1) << 5); code++) {
      for (let at = starts[code] + 1, end = starts[code + 1]; at < end; at++)
        block[kindOf(pool[at - 1], pool[at])] |= 1 << code;
    }
    for (let kind = 0; kind < KINDS; kind++) planes[kind][word] = block[kind];
    block.fill(0);
  }
  return planes;
}

function narrow(bits: Int32Array, plane: Int32Array): void {
  for (let word = 0; word < bits.length; word++) bits[word] &= plane[word];
}

function markRows(rows: Uint8Array, column: Int32Array, values: Int32Array): void {
  for (let row = 0; row < column.length; row++) {
    const code = column[row];
    if (values[code >> 5] & (1 << code)) rows[row] = 1;
  }
}

/** Finds text in every field. It searches only the distinct values that have its pairs, where ILIKE would search every cell. */
class TextIndex {
  private readonly columns: Int32Array[];
  private readonly planes: Int32Array[];
  /** By dictionary code, a bit for each column that holds the value. */
  private readonly heldIn: Int32Array;

  constructor(private readonly table: EventTable) {
    const heldIn = new Int32Array(table.strings.size);
    this.columns = table.usedColumns().map((name) => table.column(name));
    this.columns.forEach((column, index) => {
      // Past 32 columns some share a bit, which only costs a pass.
      for (let row = 0; row < column.length; row++) heldIn[column[row]] |= 1 << index;
    });
    this.planes = pairPlanes(table.strings);
    this.heldIn = heldIn;
  }

  /** 1 for each row that has the text, ignoring ASCII case. */
  rowsWith(text: string): Uint8Array {
    const { table, planes } = this;
    const needle = new TextEncoder().encode(text);
    const values = new Int32Array(planes[0].length).fill(-1);
    for (const kind of new Set(needle.subarray(1).map((byte, at) => kindOf(needle[at], byte))))
      narrow(values, planes[kind]);
    const holders = this.confirm(values, substringTest(table.strings, text));
    const rows = new Uint8Array(table.size);
    for (const column of this.columns.filter((_, index) => holders & (1 << index)))
      markRows(rows, column, values);
    return rows;
  }

  /** Clears the bits of the values that fail a test, and returns the columns of the others. */
  private confirm(values: Int32Array, test: (code: number) => boolean): number {
    const { heldIn } = this;
    let holders = 0;
    for (let word = 0; word < values.length; word++) {
      for (let bits = values[word]; bits !== 0; bits &= bits - 1) {
        const code = (word << 5) + 31 - Math.clz32(bits & -bits);
        if (code < heldIn.length && test(code)) holders |= heldIn[code];
        else values[word] ^= bits & -bits;
      }
    }
    return holders;
  }
}

export const textIndex = remembered((table: EventTable): TextIndex => new TextIndex(table));
