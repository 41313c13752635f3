import { remembered } from '../../model/arrays';
import { LIMITS } from '../../model/limits';
import { NEWLINE } from './framer';

export const QUOTE = 34;
export const COMMA = 44;
export const COLON = 58;
export const OPEN_ARRAY = 91;
export const BACKSLASH = 92;
export const CLOSE_ARRAY = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;

/** The window ended inside the value. */
export const UNFINISHED = -1;
/** The value cannot be JSON, most often because it was cut off and another record follows. */
export const BROKEN = -2;
export const TOO_DEEP = -3;
/** The object has one of the keys that were watched for. */
export const WRAPPER = -4;

export function isSpace(byte: number): boolean {
  return byte === 32 || byte === NEWLINE || byte === 13 || byte === 9;
}

export function skipSpace(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && isSpace(bytes[at])) at++;
  return at;
}

export function countLines(bytes: Uint8Array, start: number, end: number): number {
  const range = bytes.subarray(start, end);
  let lines = 0;
  for (let at = range.indexOf(NEWLINE); at >= 0; at = range.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

/** Four bytes at once: the lowest set top bit marks the first that is a quote, a backslash or below a space. */
export function stopsIn(word: number): number {
  const quotes = word ^ 0x22222222;
  const slashes = word ^ 0x5c5c5c5c;
  return ((quotes - 0x01010101) | (slashes - 0x01010101) | (word - 0x20202020)) & ~word & 0x80808080;
}

/** Which of the four bytes that is. */
export function firstStop(stops: number): number {
  return (31 - Math.clz32(stops & -stops)) >> 3;
}

const viewOf = remembered((bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length));

/** The position after the string that opens at `start`. */
export function stringEnd(bytes: Uint8Array, start: number, view = viewOf(bytes)): number {
  const { length } = bytes;
  for (let at = start + 1; at < length; at++) {
    for (; at + 4 < length; at += 4) {
      const stops = stopsIn(view.getInt32(at, true));
      if (stops === 0) continue;
      at += firstStop(stops);
      break;
    }
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === NEWLINE) return BROKEN;
    if (byte === BACKSLASH && bytes[at + 1] !== NEWLINE) at++;
  }
  return UNFINISHED;
}

const openers = new Uint8Array(LIMITS.nesting + 1);

/**
 * The position after the JSON value at `start`, or one of the negative codes above. It only matches brackets:
 * `JSON.parse` decides what is valid. `isWrapperKey` is asked of each key of the outermost object that holds an
 * array or an object.
 */
export function valueEnd(
  bytes: Uint8Array,
  start: number,
  isWrapperKey?: (start: number, end: number) => boolean,
): number {
  if (bytes[start] === QUOTE) return stringEnd(bytes, start);
  if (bytes[start] !== OPEN_OBJECT && bytes[start] !== OPEN_ARRAY) return scalarEnd(bytes, start);
  const view = viewOf(bytes);
  let depth = 0;
  let previous = COLON;
  let keyStart = 0;
  let keyEnd = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte <= 32) continue;
    if (byte === QUOTE) {
      keyStart = at + 1;
      at = stringEnd(bytes, at, view) - 1;
      if (at < 0) return at + 1;
      keyEnd = at;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      const inList = previous === OPEN_ARRAY || (previous === COMMA && openers[depth] === OPEN_ARRAY);
      if (previous !== COLON && !inList) return BROKEN;
      if (depth === 1 && previous === COLON && isWrapperKey?.(keyStart, keyEnd)) return WRAPPER;
      if (++depth > LIMITS.nesting) return TOO_DEEP;
      openers[depth] = byte;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (openers[depth] !== byte - 2) return BROKEN;
      if (--depth === 0) return at + 1;
    }
    previous = byte;
  }
  return UNFINISHED;
}

function scalarEnd(bytes: Uint8Array, start: number): number {
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY || isSpace(byte)) {
      return at > start ? at : BROKEN;
    }
  }
  return UNFINISHED;
}
