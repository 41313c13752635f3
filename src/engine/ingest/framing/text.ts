import type { Location } from '../../model/source';
import { decodeUtf8, NOT_UTF8 } from '../bytes';
import type { TextRecord } from '../format';
import { type Framer, NEWLINE, withoutRuntimePrefix } from './framer';

export interface TextSink {
  record(record: TextRecord): void;
  reject(at: Location, cause: string): void;
  continues?(line: string): boolean;
}

const RETURN = 13;
const BLOCK_BYTES = 32 * 1024;

/** Frames lines that end in LF, CRLF or, in a file with no LF, CR. Blank lines are not records. */
export class TextFramer implements Framer {
  line = 1;
  private pending: { text: string; line: number; offset: number; length: number } | undefined;
  private lineEnd: number | undefined;

  constructor(private readonly sink: TextSink) {}

  push(bytes: Uint8Array, offset: number, last: boolean): number {
    this.lineEnd ??= bytes.includes(RETURN) && !bytes.includes(NEWLINE) ? RETURN : NEWLINE;
    let start = 0;
    while (start < bytes.length) {
      const found = bytes.indexOf(this.lineEnd, Math.min(start + BLOCK_BYTES, bytes.length - 1));
      const end = found >= 0 ? found + 1 : last ? bytes.length : bytes.lastIndexOf(this.lineEnd) + 1;
      if (end <= start) break;
      this.block(bytes.subarray(start, end), offset + start, this.lineEnd);
      start = end;
    }
    if (last) this.flush();
    return start;
  }

  /** Whole lines. If they are ASCII, as nearly all are, one decoding serves them all and its offsets are theirs. */
  private block(bytes: Uint8Array, offset: number, lineEnd: number): void {
    const whole = decodeUtf8(bytes);
    const ascii = whole?.length === bytes.length ? whole : undefined;
    const separator = String.fromCharCode(lineEnd);
    for (let start = 0; start < bytes.length;) {
      const found = ascii ? ascii.indexOf(separator, start) : bytes.indexOf(lineEnd, start);
      const stop = found < 0 ? bytes.length : found;
      const end = stop > start && bytes[stop - 1] === RETURN ? stop - 1 : stop;
      const text = ascii ? ascii.slice(start, end) : decodeUtf8(bytes.subarray(start, end));
      this.take(text, offset + start, end - start);
      if (found >= 0) this.line++;
      start = stop + 1;
    }
  }

  private take(raw: string | undefined, offset: number, length: number): void {
    if (raw === undefined) {
      this.flush();
      this.sink.reject({ line: this.line, offset, length }, NOT_UTF8);
      return;
    }
    const text = withoutRuntimePrefix(raw);
    if (this.sink.continues?.(text) && this.pending) {
      this.pending.text += `\n${text}`;
      this.pending.length = offset + length - this.pending.offset;
      return;
    }
    this.flush();
    if (text.trim() !== '') this.pending = { text, line: this.line, offset, length };
  }

  private flush(): void {
    if (this.pending) this.sink.record(this.pending);
    this.pending = undefined;
  }
}
