import { grown } from './arrays';
import { formatBytes, InputError, LIMITS } from './limits';
import { WORDS } from './words';

/** A dictionary's strings in a form that can be transferred between threads. */
export interface PackedStrings {
  readonly pool: Uint8Array;
  readonly starts: Int32Array;
  readonly hashes: Int32Array;
  readonly slots: Int32Array;
}

/** Readable bytes kept past the last string, so that four can be read at a time. */
export const SLACK = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const LONE_SURROGATE = /\p{Cs}/gu;

function absorb(hash: number, bytes: number): number {
  const word = Math.imul(bytes, 0xcc9e2d51);
  const mixed = Math.imul(hash ^ word ^ (word >>> 15), 0x1b873593);
  return (mixed << 13) | (mixed >>> 19);
}

/** From this length, text is hashed in four lanes, which the processor works on side by side. */
const LONG_TEXT = 128;

function absorbInLanes(view: DataView, start: number, end: number, seed: number): number {
  let a = seed;
  let b = seed ^ 1;
  let c = seed ^ 2;
  let d = seed ^ 3;
  for (let at = start; at < end; at += 16) {
    a = absorb(a, view.getInt32(at, true));
    b = absorb(b, view.getInt32(at + 4, true));
    c = absorb(c, view.getInt32(at + 8, true));
    d = absorb(d, view.getInt32(at + 12, true));
  }
  return absorb(absorb(absorb(a, b), c), d);
}

/**
 * MurmurHash3's mixing over whole words. Not for integrity: equal hashes are always confirmed byte by byte. The keys
 * by which a saved case names its events are made of it, so it cannot change.
 */
export function hashBytes(view: DataView, start: number, end: number, seed: number): number {
  let hash = seed ^ (end - start);
  let at = start;
  if (end - start >= LONG_TEXT) {
    at += (end - start) & ~15;
    hash = absorbInLanes(view, start, at, hash);
  }
  for (; at + 4 <= end; at += 4) hash = absorb(hash, view.getInt32(at, true));
  if (at < end) hash ^= (view.getInt32(at, true) << (32 - 8 * (end - at))) >>> 8;
  return mixHash(hash, 0);
}

export function mixHash(hash: number, value: number): number {
  let mixed = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) ^ value;
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function hex32(value: number): string {
  return HEX[value >>> 24] + HEX[(value >>> 16) & 255] + HEX[(value >>> 8) & 255] + HEX[value & 255];
}

const SLOTS_PER_CODE = 1.5;

/** Filled, because a page that is first read and then written costs two faults. */
function emptySlots(codes: number): Int32Array {
  return new Int32Array(2 ** Math.ceil(Math.log2(codes * SLOTS_PER_CODE))).fill(0);
}

/**
 * Interned UTF-8 strings. Equal strings get equal codes, whichever field holds them, so linking and comparing
 * events is integer work. Strings stay as bytes until one is shown.
 */
export class Dictionary {
  /** One more than the highest code. */
  size = 1;
  pool: Uint8Array;
  /** String `code` is `pool[starts[code] .. starts[code + 1]]`. */
  starts: Int32Array;
  hashes: Int32Array;
  private view: DataView;
  /** Open addressing. A slot's low bits are a code, and the bits that codes do not need are those of its hash. */
  private slots: Int32Array;

  constructor(strings = 256, bytes = strings * 32) {
    this.pool = new Uint8Array(bytes + SLACK);
    this.view = new DataView(this.pool.buffer);
    this.starts = new Int32Array(strings + 2);
    this.hashes = new Int32Array(strings + 2);
    this.slots = emptySlots(strings + 2);
    for (const word of WORDS) this.intern(word);
  }

  /** Makes room ahead of time, which spares the copies of growing step by step. */
  reserve(strings: number, bytes: number): void {
    const end = this.starts[this.size] + SLACK;
    if (end + bytes > this.pool.length) this.growPool(0, end + Math.max(bytes, end >>> 1));
    if (this.size + strings + 2 > this.starts.length)
      this.growCodes(this.size + Math.max(strings + 2, this.size));
  }

  /** `view` must be readable for `SLACK` bytes past `end`. */
  internBytes(view: DataView, start: number, end: number, hash = hashBytes(view, start, end, 0)): number {
    const slot = this.probe(view, start, end, hash);
    const mask = this.slots.length - 1;
    if (this.slots[slot] !== 0) return this.slots[slot] & mask;

    const code = this.size++;
    const from = this.starts[code];
    const length = end - start;
    if (from + length + SLACK > this.pool.length) this.growPool(from + length + SLACK, this.pool.length * 2);
    const own = this.view;
    if (view !== own || start !== from) {
      for (let at = 0; at < length; at += 4) own.setInt32(from + at, view.getInt32(start + at, true), true);
    }
    this.starts[code + 1] = from + length;
    this.hashes[code] = hash;
    this.slots[slot] = (hash & ~mask) | code;
    if (code + 3 > this.starts.length) this.growCodes(code * 2);
    return code;
  }

  intern(text: string): number {
    const start = this.starts[this.size];
    const end = this.stage(text);
    return this.internBytes(this.view, start, end);
  }

  /** The code of a string, or 0 if the dictionary does not hold it. */
  find(text: string): number {
    const start = this.starts[this.size];
    const end = this.stage(text);
    const slot = this.probe(this.view, start, end, hashBytes(this.view, start, end, 0));
    return this.slots[slot] & (this.slots.length - 1);
  }

  text(code: number): string {
    return decoder.decode(this.pool.subarray(this.starts[code], this.starts[code + 1]));
  }

  /** A hash independent of `hashes[code]`. The two make a 64-bit fingerprint. */
  secondHash(code: number): number {
    return hashBytes(this.view, this.starts[code], this.starts[code + 1], 0x5bd1e995);
  }

  /** Orders two strings by their bytes, which does not depend on the order in which they were interned. */
  compare(a: number, b: number): number {
    const { pool, starts } = this;
    const lengthA = starts[a + 1] - starts[a];
    const lengthB = starts[b + 1] - starts[b];
    for (let at = 0; a !== b && at < lengthA && at < lengthB; at++) {
      const difference = pool[starts[a] + at] - pool[starts[b] + at];
      if (difference !== 0) return difference;
    }
    return lengthA - lengthB;
  }

  pack(): PackedStrings {
    return {
      pool: this.pool.subarray(0, this.starts[this.size] + SLACK),
      starts: this.starts.subarray(0, this.size + 1),
      hashes: this.hashes.subarray(0, this.size),
      slots: this.slots,
    };
  }

  /**
   * If it holds nothing yet but the fixed words, takes over the memory of another dictionary, whose codes then stay
   * as they are. Returns whether it did. The other must not be used again.
   */
  adopt({ pool, starts, hashes, slots }: PackedStrings): boolean {
    if (this.size > WORDS.length + 1) return false;
    this.size = hashes.length;
    this.pool = new Uint8Array(pool.buffer);
    this.view = new DataView(pool.buffer);
    this.starts = new Int32Array(starts.buffer);
    this.hashes = new Int32Array(hashes.buffer);
    this.slots = slots;
    return true;
  }

  /** Takes in another dictionary's strings, and returns the code here of each of its codes. */
  merge({ pool, starts, hashes }: PackedStrings): Int32Array {
    this.reserve(hashes.length + 1, pool.length);
    const needed = this.starts[this.size] + pool.length;
    if (needed > this.pool.length) this.growPool(needed, needed);
    const view = new DataView(pool.buffer, pool.byteOffset);
    const codes = new Int32Array(hashes.length);
    for (let code = 1; code < codes.length; code++) {
      const first = code;
      const place = this.starts[this.size];
      code = this.enterNew(starts, hashes, codes, first);
      if (code > first) this.pool.set(pool.subarray(starts[first], starts[code]), place);
      if (code < codes.length)
        codes[code] = this.internBytes(view, starts[code], starts[code + 1], hashes[code]);
    }
    return codes;
  }

  /** Gives codes to a run of strings whose hashes show them to be new, and returns its end. Their bytes must follow. */
  private enterNew(starts: Int32Array, hashes: Int32Array, codes: Int32Array, first: number): number {
    const { slots, starts: ownStarts, hashes: ownHashes } = this;
    const mask = slots.length - 1;
    const shift = ownStarts[this.size] - starts[first];
    let own = this.size;
    let code = first;
    for (; code < codes.length; code++, own++) {
      // Touching a block's slots first lets their cache misses overlap.
      if ((code & 63) === 0) {
        const end = Math.min(code + 64, codes.length);
        for (let next = code; next < end; next++) codes[next] = slots[hashes[next] & mask];
      }
      const hash = hashes[code];
      let slot = hash & mask;
      while (slots[slot] !== 0 && ((slots[slot] ^ hash) & ~mask) !== 0) slot = (slot + 1) & mask;
      if (slots[slot] !== 0) break;
      slots[slot] = (hash & ~mask) | own;
      ownStarts[own + 1] = starts[code + 1] + shift;
      ownHashes[own] = hash;
      codes[code] = own;
    }
    this.size = own;
    return code;
  }

  /** Encodes text into the free end of the pool, where it already lies right if it turns out to be new. */
  private stage(text: string): number {
    const start = this.starts[this.size];
    const room = start + text.length * 7 + SLACK;
    if (room > this.pool.length) this.growPool(room, this.pool.length * 2);
    const { pool } = this;
    let at = 0;
    if (text.length <= 24) {
      for (; at < text.length && text.charCodeAt(at) < 128; at++) pool[start + at] = text.charCodeAt(at);
    }
    if (at === text.length) return start + at;
    const free = pool.subarray(start);
    const { written } = encoder.encodeInto(text, free);
    if (written === text.length || text.isWellFormed()) return start + written;
    // The encoder turns every lone surrogate into U+FFFD, which would make different values equal.
    const distinct = text.replace(LONE_SURROGATE, (unit) => `\uFFFD${unit.charCodeAt(0).toString(16)}`);
    return start + encoder.encodeInto(distinct, free).written;
  }

  private probe(view: DataView, start: number, end: number, hash: number): number {
    const { slots, starts, view: own } = this;
    const mask = slots.length - 1;
    const length = end - start;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      if (slots[slot] === 0) return slot;
      if (((slots[slot] ^ hash) & ~mask) !== 0) continue;
      const code = slots[slot] & mask;
      const from = starts[code];
      if (starts[code + 1] - from !== length) continue;
      let at = 0;
      while (at + 4 <= length && own.getInt32(from + at, true) === view.getInt32(start + at, true)) at += 4;
      if (at === length) return slot;
      if (at + 4 <= length) continue;
      const tail = own.getInt32(from + at, true) ^ view.getInt32(start + at, true);
      if (tail << (32 - 8 * (length - at)) === 0) return slot;
    }
  }

  private growPool(needed: number, wanted: number): void {
    if (needed > LIMITS.distinctTextBytes) {
      throw new InputError(
        `the case holds more than ${formatBytes(LIMITS.distinctTextBytes)} of distinct text`,
      );
    }
    this.pool = grown(this.pool, Math.max(needed, Math.min(wanted, LIMITS.distinctTextBytes)));
    this.view = new DataView(this.pool.buffer);
  }

  private growCodes(capacity: number): void {
    this.starts = grown(this.starts, capacity);
    this.hashes = grown(this.hashes, capacity);
    if (capacity * SLOTS_PER_CODE <= this.slots.length) return;
    const { hashes } = this;
    const slots = emptySlots(capacity);
    const mask = slots.length - 1;
    for (let code = 1; code < this.size; code++) {
      let slot = hashes[code] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hashes[code] & ~mask) | code;
    }
    this.slots = slots;
  }
}
