import { isObject, type JsonObject, NESTED_TOO_DEEP, tryParseJson } from '../../model/json';
import { LIMITS } from '../../model/limits';
import type { Location } from '../../model/source';
import { decodeUtf8, NOT_UTF8 } from '../bytes';
import type { JsonRecord, TextRecord } from '../format';
import {
  BROKEN,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  countLines,
  isSpace,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
  stringEnd,
  TOO_DEEP,
  UNFINISHED,
  valueEnd,
  WRAPPER,
} from './extent';
import { type Framer, NEWLINE, withoutRuntimePrefix } from './framer';
import { type PathNode, pathTree } from './paths';

export interface JsonSink {
  record(record: JsonRecord): void;
  stray(record: TextRecord): void;
  reject(at: Location, cause: string): void;
  /** May read a record straight from the bytes, and then returns the position after it. Else it returns -1. */
  shortcut?: {
    read(bytes: Uint8Array, start: number, line: number, offset: number): number;
    /** The line ends inside the record that it last read. */
    readonly lines: number;
  };
}

/** An array or a wrapper object that the framer is inside. */
interface Frame {
  readonly node: PathNode;
  readonly parents: readonly JsonObject[];
  /** A wrapper's members so far. */
  readonly members?: JsonObject;
  needsComma: boolean;
}

const CUT_OFF = 'the record is cut off or its brackets do not match';
const WAIT = -1;
/** Too long to parse on the chance that it is no wrapper. */
const LONG_LINE = 64 * 1024;

/**
 * Frames JSON Lines, arrays, concatenated objects and records inside wrappers, in any mix. After a bad record it
 * takes up again at the next one.
 */
export class JsonFramer implements Framer {
  line = 1;
  private readonly root: Frame;
  private readonly stack: Frame[] = [];
  /** The line on which the outermost open frame began. */
  private rootLine = 1;
  private bytes: Uint8Array = new Uint8Array(0);
  private offset = 0;
  private last = false;
  /** Spares the count of line ends in each record of a document that is one long line. */
  private nextNewline = -1;
  /** Once a wrapper is seen, a line is no longer likely to be one record. */
  private hasWrappers = false;
  /** The file offset at which the current line starts. */
  private lineStart = 0;

  constructor(
    private readonly sink: JsonSink,
    containers: readonly string[] = [],
  ) {
    this.root = { node: pathTree(containers), parents: [], needsComma: false };
  }

  push(bytes: Uint8Array, offset: number, last: boolean): number {
    Object.assign(this, { bytes, offset, last, nextNewline: -1 });
    if (this.line === 1 && this.stack.length === 0) this.lineStart = offset;
    let at = 0;
    while (at < bytes.length) {
      if (isSpace(bytes[at])) {
        if (bytes[at++] === NEWLINE) {
          this.line++;
          this.lineStart = offset + at;
        }
        continue;
      }
      const next = this.step(at);
      if (next === WAIT) return at;
      at = next;
    }
    if (last && this.stack.length > 0) {
      this.sink.reject(this.locate(at, at), 'the file is cut off: it ends inside an array or an object');
    }
    return at;
  }

  private step(at: number): number {
    const { bytes, stack } = this;
    const byte = bytes[at];
    const frame = stack.length > 0 ? stack[stack.length - 1] : this.root;
    if (byte === COMMA) {
      frame.needsComma = false;
      return at + 1;
    }
    if (frame === this.root) {
      this.rootLine = this.line;
      if (byte === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) return at + 3;
      if (byte === OPEN_OBJECT) return this.element(at, frame);
      if (byte !== OPEN_ARRAY) return this.strayLine(at);
      const first = bytes[skipSpace(bytes, at + 1)];
      if (first === undefined && !this.last) return WAIT;
      const isList = first === OPEN_OBJECT || first === OPEN_ARRAY || first === CLOSE_ARRAY;
      return isList || bytes[at + 1] === NEWLINE ? this.element(at, frame) : this.strayLine(at);
    }
    if (byte === (frame.members ? CLOSE_OBJECT : CLOSE_ARRAY)) {
      stack.pop();
      (stack.at(-1) ?? this.root).needsComma = true;
      return at + 1;
    }
    const startsAnew = byte === OPEN_OBJECT && this.offset + at === this.lineStart;
    if (startsAnew && (frame.members || (frame.needsComma && frame.parents.length > 0))) {
      this.sink.reject({ line: this.rootLine, offset: this.offset + at, length: 0 }, CUT_OFF);
      stack.length = 0;
      return at;
    }
    return frame.members ? this.member(at, frame, frame.members) : this.element(at, frame);
  }

  /** A record, or an array or a wrapper that holds records. */
  private element(start: number, frame: Frame): number {
    const { bytes, sink } = this;
    const { node, parents } = frame;
    if (bytes[start] === OPEN_ARRAY) {
      if (this.stack.length >= LIMITS.nesting) return this.recover(start, TOO_DEEP);
      this.stack.push({ node, parents, needsComma: false });
      return start + 1;
    }
    if (sink.shortcut) {
      const end = sink.shortcut.read(bytes, start, this.line, this.offset);
      if (end >= 0) {
        this.line += sink.shortcut.lines;
        return end;
      }
    }
    if (frame === this.root && !this.hasWrappers) {
      const end = this.wholeLine(start);
      if (end >= 0) return end;
    }
    const end = valueEnd(bytes, start, node.matcher(bytes));
    if (end === WRAPPER) {
      this.hasWrappers = true;
      const members: JsonObject = Object.create(null);
      this.stack.push({ node, parents: [...parents, members], members, needsComma: false });
      return start + 1;
    }
    if (end < 0) return this.recover(start, end);
    const text = decodeUtf8(bytes.subarray(start, end));
    const value = text === undefined ? undefined : tryParseJson(text);
    if (isObject(value)) {
      sink.record({
        line: this.line,
        offset: this.offset + start,
        length: end - start,
        value,
        path: node.path,
        parents,
      });
    } else {
      const problem = value === undefined ? 'the record is not valid JSON' : 'the record is not an object';
      sink.reject(this.locate(start, end), text === undefined ? NOT_UTF8 : problem);
    }
    frame.needsComma = true;
    return this.advance(start, end);
  }

  /** The usual case, which needs no walk over the bytes: the rest of the line is one object. */
  private wholeLine(start: number): number {
    const { bytes } = this;
    // A record that does not start its line may be one of very many on it.
    if (this.offset + start - this.lineStart > 8) return -1;
    let end = bytes.indexOf(NEWLINE, start);
    while (end > start && isSpace(bytes[end - 1])) end--;
    if (end < 0 || bytes[end - 1] !== CLOSE_OBJECT) return -1;
    const { children } = this.root.node;
    if (children.length > 0 && end - start > LONG_LINE) return -1;
    const value = tryParseJson(decodeUtf8(bytes.subarray(start, end)) ?? '');
    if (!isObject(value) || children.some(({ key }) => typeof value[key] === 'object' && value[key]))
      return -1;
    const { line, root } = this;
    this.sink.record({
      line,
      offset: this.offset + start,
      length: end - start,
      value,
      path: '',
      parents: root.parents,
    });
    return end;
  }

  /** A wrapper's member: the way down to its records, or context for them. */
  private member(start: number, frame: Frame, members: JsonObject): number {
    const { bytes } = this;
    const keyEnd = bytes[start] === QUOTE ? stringEnd(bytes, start) : BROKEN;
    if (keyEnd < 0) return this.recover(start, keyEnd);
    const colon = skipSpace(bytes, keyEnd);
    const valueStart = skipSpace(bytes, colon + 1);
    if (valueStart >= bytes.length) return this.recover(start, UNFINISHED);
    const key = tryParseJson(decodeUtf8(bytes.subarray(start, keyEnd)) ?? '');
    if (bytes[colon] !== COLON || typeof key !== 'string') return this.recover(start, BROKEN);

    const node = frame.node.children.find((child) => child.key === key);
    if (node && (bytes[valueStart] === OPEN_ARRAY || bytes[valueStart] === OPEN_OBJECT)) {
      const { line, lineStart } = this;
      const end = this.element(this.advance(start, valueStart), { ...frame, node, members: undefined });
      if (end === WAIT) Object.assign(this, { line, lineStart });
      return end;
    }
    const end = valueEnd(bytes, valueStart);
    if (end < 0) return this.recover(start, end);
    const text = decodeUtf8(bytes.subarray(valueStart, end));
    members[key] = tryParseJson(text ?? '');
    if (members[key] === undefined) {
      this.sink.reject(
        this.locate(start, end),
        text === undefined ? NOT_UTF8 : 'the value is not valid JSON',
      );
    }
    return this.advance(start, end);
  }

  private strayLine(start: number): number {
    const end = this.lineEnd(start);
    if (end === WAIT) return WAIT;
    const at = this.locate(start, end);
    const raw = decodeUtf8(this.bytes.subarray(start, end));
    const text = withoutRuntimePrefix(raw ?? '');
    const prefix = (raw?.length ?? 0) - text.length;
    if (prefix > 0 && text.startsWith('{')) return start + prefix;
    if (raw === undefined) this.sink.reject(at, NOT_UTF8);
    else this.sink.stray({ ...at, text: text.trimEnd() });
    return end;
  }

  /** Rejects a record whose end cannot be found, and returns where the next one starts. */
  private recover(start: number, code: number): number {
    if (code === UNFINISHED && !this.last) return WAIT;
    const { bytes, stack } = this;
    const lineEnd = this.lineEnd(start);
    if (lineEnd === WAIT) return WAIT;
    const opensBlock = skipSpace(bytes, start + 1) > lineEnd;
    let end = opensBlock ? this.nextSibling(start, lineEnd) : lineEnd;
    if (end === WAIT) return WAIT;
    if (stack.length === 1 && !stack[0].members && this.line === this.rootLine) {
      end = nextInList(bytes, start, end) ?? end;
    }
    if (end === bytes.length || (end === lineEnd && this.line === this.rootLine)) stack.length = 0;
    const cause = code === TOO_DEEP ? NESTED_TOO_DEEP : CUT_OFF;
    this.sink.reject(this.locate(start, end), cause);
    const frame = stack.at(-1);
    if (frame) frame.needsComma = false;
    return this.advance(start, end);
  }

  /** In indented JSON, the end of the line before the next record or before the end of the enclosing array. */
  private nextSibling(start: number, from: number): number {
    const { bytes } = this;
    const indent = this.offset + start - this.lineStart;
    for (let end = from; end >= 0 && end < bytes.length; end = bytes.indexOf(NEWLINE, end + 1)) {
      let first = end + 1;
      while (bytes[first] === 32 || bytes[first] === 9) first++;
      const depth = first - end - 1;
      if (bytes[first] === OPEN_OBJECT ? depth <= indent : bytes[first] === CLOSE_ARRAY && depth < indent)
        return end;
    }
    return this.last ? bytes.length : WAIT;
  }

  private lineEnd(from: number): number {
    const end = this.bytes.indexOf(NEWLINE, from);
    return end >= 0 ? end : this.last ? this.bytes.length : WAIT;
  }

  private advance(start: number, end: number): number {
    if (this.nextNewline < start) this.nextNewline = this.bytes.indexOf(NEWLINE, start) >>> 0;
    if (this.nextNewline >= end) return end;
    this.line += countLines(this.bytes, start, end);
    this.lineStart = this.offset + this.bytes.lastIndexOf(NEWLINE, end - 1) + 1;
    return end;
  }

  private locate(start: number, end: number): Location {
    return { line: this.line, offset: this.offset + start, length: end - start };
  }
}

/** In an array written on one line, the position after the next `}` that is followed by `,{`. */
function nextInList(bytes: Uint8Array, start: number, end: number): number | undefined {
  for (let at = start + 1; at < end; at++) {
    if (
      bytes[at] === COMMA &&
      bytes[at - 1] === CLOSE_OBJECT &&
      bytes[skipSpace(bytes, at + 1)] === OPEN_OBJECT
    ) {
      return at;
    }
  }
  return undefined;
}
