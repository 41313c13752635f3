import { grown } from '../../../model/arrays';
import { FIELD_NAMES, FIELDS, type FieldKind, isField } from '../../../model/contract';
import { SLACK } from '../../../model/dictionary';
import { tryParseJson } from '../../../model/json';
import { readTime } from '../../../model/time';
import { WORD, WORDS, type Word } from '../../../model/words';
import { type BatchBuilder, COLUMN_INDEX, EVENT_ID, EXTRA, STAGE } from '../../batch';
import { decodeUtf8 } from '../../bytes';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  countLines,
  firstStop,
  isSpace,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  stopsIn,
  valueEnd,
} from '../../framing/extent';
import { NEWLINE } from '../../framing/framer';

/** A field name with its closing quote, as the 32-bit words that the scanner compares. */
interface Key {
  readonly words: Int32Array;
  /** Its last four bytes. */
  readonly tail: number;
  readonly length: number;
  readonly kind: FieldKind;
  /** -1 for the timestamp, which has columns of its own. */
  readonly column: number;
  /** By code, 1 for each word that the field allows. */
  readonly allowed: Uint8Array;
  /** The next key whose first four bytes fall in the same bucket. */
  readonly next: Key | undefined;
}

const bucketOf = (word: number): number => Math.imul(word, 0x9e3779b1) >>> 22;
const BUCKETS: (Key | undefined)[] = Array.from({ length: 1024 }, () => undefined);

// In reverse, so that the common fields, which the contract lists first, lead their buckets.
for (const name of FIELD_NAMES.toReversed()) {
  const view = new DataView(new TextEncoder().encode(`${name}"`).buffer);
  const words = Int32Array.from({ length: view.byteLength >> 2 }, (_, index) =>
    view.getInt32(index * 4, true),
  );
  const allowed = new Uint8Array(WORDS.length + 1);
  for (const word of FIELDS[name].words ?? []) allowed[WORD[word as Word]] = 1;
  BUCKETS[bucketOf(words[0])] = {
    words,
    tail: view.getInt32(view.byteLength - 4, true),
    length: view.byteLength,
    kind: FIELDS[name].kind,
    column: COLUMN_INDEX.get(name) ?? -1,
    allowed,
    next: BUCKETS[bucketOf(words[0])],
  };
}

const DECLINE = -1;
const NULL = 0x6c6c756e;
const TRUE = 0x65757274;
/** Room for the longest key, so that no word is read past the window. */
const MARGIN = 32 + SLACK;
const VERSION = COLUMN_INDEX.get('schema_version');

/**
 * Moves contract events from bytes into columns without making strings or objects. It takes only records that
 * are already valid and spelled as the contract spells them. It declines any other, and `parseReceipt`, which
 * defines what is valid, then deals with it.
 */
export class ReceiptScanner {
  lines = 0;
  /** How many records it has taken. */
  taken = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private view: DataView = new DataView(this.bytes.buffer);
  private limit = 0;
  /** Set by `plainEnd`: nonzero if the string may have bytes outside ASCII. */
  private high = 0;
  private extra = new Uint8Array(1024);
  private extraView = new DataView(this.extra.buffer);
  private extraLength = 0;
  private extraHigh = 0;
  /** Codes whose bytes turned out not to be UTF-8. */
  private readonly garbled = new Set<number>();
  /** For the code of each unknown key: is it a field in another spelling? */
  private readonly reservedKeys = new Map<number, boolean>();
  private readonly time = { ms: 0, ns: 0 };

  constructor(private readonly builder: BatchBuilder) {}

  read(bytes: Uint8Array, start: number, line: number, offset: number): number {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      this.limit = bytes.length - MARGIN;
    }
    const { builder } = this;
    const row = builder.size;
    this.lines = this.extraLength = this.extraHigh = 0;
    const end = bytes[start] === OPEN_OBJECT ? this.members(start + 1, row) : DECLINE;
    if (
      end < 0 ||
      !builder.columns[EVENT_ID]?.[row] ||
      !builder.columns[STAGE]?.[row] ||
      !this.closeExtra(row)
    ) {
      builder.discard();
      return DECLINE;
    }
    builder.commit(line, offset + start, end - start);
    this.taken++;
    return end;
  }

  private members(from: number, row: number): number {
    const { bytes, view, limit } = this;
    for (let at = from; ; at++) {
      if (bytes[at] !== QUOTE) at = this.skipSpace(at);
      if (at >= limit || bytes[at] !== QUOTE) return DECLINE;
      const keyStart = at++;
      const first = view.getInt32(at, true);
      let key = BUCKETS[bucketOf(first)];
      for (; key !== undefined; key = key.next) {
        const { words } = key;
        if (words[0] !== first || view.getInt32(at + key.length - 4, true) !== key.tail) continue;
        let index = 1;
        while (index < words.length && words[index] === view.getInt32(at + index * 4, true)) index++;
        if (index === words.length) break;
      }
      at = key === undefined ? this.unknownKey(at) : at + key.length;
      if (at < 0) return DECLINE;
      if (bytes[at] !== COLON) at = this.skipSpace(at);
      if (bytes[at++] !== COLON) return DECLINE;
      if (bytes[at] !== QUOTE) at = this.skipSpace(at);
      if (at >= limit) return DECLINE;
      at = key === undefined ? this.unknownValue(keyStart, at) : this.value(key, at, row);
      if (at < 0) return DECLINE;
      if (bytes[at] === COMMA) continue;
      at = this.skipSpace(at);
      if (bytes[at] !== COMMA) return bytes[at] === CLOSE_OBJECT ? at + 1 : DECLINE;
    }
  }

  private value(key: Key, start: number, row: number): number {
    const { bytes, view, builder } = this;
    const { kind } = key;
    // JSON.parse lets the last of two equal keys win.
    if (key.column < 0 ? !Number.isNaN(builder.ms[row]) : builder.columns[key.column]?.[row]) return DECLINE;
    let from = start;
    let to: number;
    let end: number;
    this.high = 0;
    if (bytes[start] === QUOTE) {
      if (kind !== 'text' && kind !== 'word' && kind !== 'time') return DECLINE;
      to = this.plainEnd(++from);
      if (to < 0) return kind === 'text' ? this.escapedText(key, start, row) : DECLINE;
      end = to + 1;
      if (to === from) return end;
    } else {
      const word = view.getInt32(start, true);
      if (word === NULL) return start + 4;
      if (kind === 'list') end = this.listEnd(start);
      else if (kind === 'flag') end = word === TRUE ? start + 4 : DECLINE;
      else
        end =
          kind === 'count' || kind === 'time' ? this.integerEnd(start, kind === 'time' ? 19 : 9) : DECLINE;
      if (end < 0) return DECLINE;
      to = end;
    }
    if (kind === 'time' && !readTime(bytes, from, to, this.time)) return DECLINE;
    if (key.column < 0) {
      builder.ms[row] = this.time.ms;
      builder.ns[row] = this.time.ns;
      return end;
    }
    const code = this.high ? this.internChecked(view, from, to) : builder.strings.internBytes(view, from, to);
    if (code === 0 || (kind === 'word' && (code > WORDS.length || key.allowed[code] === 0))) return DECLINE;
    if (key.column !== VERSION) builder.column(key.column)[row] = code;
    return end;
  }

  /** The position of the closing quote of a string with no escape and no control character. */
  private plainEnd(start: number): number {
    const { bytes, view, limit } = this;
    let seen = 0;
    for (let at = start; at < limit; at += 4) {
      const word = view.getInt32(at, true);
      const stops = stopsIn(word);
      seen |= word;
      if (stops === 0) continue;
      const end = at + firstStop(stops);
      if ((seen & 0x80808080) !== 0) this.high = 1;
      return bytes[end] === QUOTE ? end : DECLINE;
    }
    return DECLINE;
  }

  private integerEnd(start: number, mostDigits: number): number {
    const { bytes } = this;
    let at = start;
    while (bytes[at] >= 48 && bytes[at] <= 57) at++;
    return at === start || at - start > mostDigits || (bytes[start] === 48 && at - start > 1) ? DECLINE : at;
  }

  private listEnd(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== OPEN_ARRAY) return DECLINE;
    let at = this.skipSpace(start + 1);
    while (bytes[at] === QUOTE) {
      const end = this.plainEnd(at + 1);
      if (end < 0) return DECLINE;
      at = this.skipSpace(end + 1);
      if (bytes[at] !== COMMA) break;
      at = this.skipSpace(at + 1);
      if (bytes[at] !== QUOTE) return DECLINE;
    }
    return bytes[at] === CLOSE_ARRAY && at < this.limit ? at + 1 : DECLINE;
  }

  /** The value at `start` as `JSON.parse` reads it, for the forms that the scanner leaves to it. */
  private parse(start: number, end: number): unknown {
    if (end < 0 || end >= this.limit) return undefined;
    return tryParseJson(decodeUtf8(this.bytes.subarray(start, end)) ?? '');
  }

  private escapedText(key: Key, start: number, row: number): number {
    const end = valueEnd(this.bytes, start);
    const text = this.parse(start, end);
    if (typeof text !== 'string') return DECLINE;
    this.builder.column(key.column)[row] = this.builder.strings.intern(text);
    return end;
  }

  private unknownKey(start: number): number {
    this.high = 0;
    const end = this.plainEnd(start);
    const code = end < 0 ? 0 : this.internChecked(this.view, start, end);
    if (code === 0) return DECLINE;
    let reserved = this.reservedKeys.get(code);
    if (reserved === undefined) {
      const name = this.builder.strings.text(code).trim().toLowerCase();
      reserved = isField(name) || name === 'witnesses';
      this.reservedKeys.set(code, reserved);
    }
    return reserved ? DECLINE : end + 1;
  }

  private unknownValue(keyStart: number, start: number): number {
    const { bytes } = this;
    let end = bytes[start] === QUOTE ? this.plainEnd(start + 1) + 1 : this.integerEnd(start, 15);
    if (end <= 0 || bytes[end] === 46 || (bytes[end] | 32) === 101) {
      end = valueEnd(bytes, start);
      if (bytes[start] === 0xef || this.parse(start, end) === undefined) return DECLINE;
      if (bytes[start] !== QUOTE) this.lines += countLines(bytes, start, end);
    }
    const from = this.extraLength + 1;
    const length = end - keyStart;
    if (from + length + MARGIN > this.extra.length) {
      this.extra = grown(this.extra, (from + length + MARGIN) * 2);
      this.extraView = new DataView(this.extra.buffer);
    }
    this.extra[from - 1] = from === 1 ? OPEN_OBJECT : COMMA;
    for (let at = 0; at < length; at += 4) {
      this.extraView.setInt32(from + at, this.view.getInt32(keyStart + at, true), true);
    }
    this.extraLength = from + length;
    this.extraHigh |= this.high;
    return end;
  }

  private closeExtra(row: number): boolean {
    if (this.extraLength === 0) return true;
    this.extra[this.extraLength] = CLOSE_OBJECT;
    this.high = this.extraHigh;
    const code = this.internChecked(this.extraView, 0, this.extraLength + 1);
    this.builder.column(EXTRA)[row] = code;
    return code !== 0;
  }

  /** Interns bytes, or returns 0 if they are not UTF-8. Each distinct value is checked once. */
  private internChecked(view: DataView, start: number, end: number): number {
    const { strings } = this.builder;
    const known = strings.size;
    const code = strings.internBytes(view, start, end);
    if (!this.high) return code;
    if (
      code === known &&
      decodeUtf8(new Uint8Array(view.buffer, view.byteOffset + start, end - start)) === undefined
    ) {
      this.garbled.add(code);
    }
    return this.garbled.has(code) ? 0 : code;
  }

  private skipSpace(from: number): number {
    const { bytes } = this;
    let at = from;
    for (; at < bytes.length && isSpace(bytes[at]); at++) if (bytes[at] === NEWLINE) this.lines++;
    return at;
  }
}
