import { ensure } from '../../model/arrays';
import type { Span } from '../../model/credentials';

const WORD = /[\p{L}\p{N}]+/gu;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** A written-out line end or a URL escape would glue itself to the word that follows. */
const ESCAPE = /\\[nrt]|%[\dA-F]{2}/g;
export const LONGEST = 400;

const unglued = (text: string): string => text.replace(ESCAPE, (found) => ' '.repeat(found.length));

/** Known values, found again in any text as whole words in any letter case, however many there are. */
export class Glossary<T> {
  private readonly entries = new Map<string, T>();
  /** By first word: how far before it a value starts, and how long that value is. */
  private readonly extents = new Map<string, Map<number, { lead: number; length: number }>>();

  add(value: string, entry: T): void {
    const key = value.toLowerCase();
    if (value.length > LONGEST || this.entries.has(key)) return;
    const [first] = unglued(value).matchAll(WORD);
    if (!first) return;
    this.entries.set(key, entry);
    const extent = { lead: first.index, length: value.length };
    ensure(this.extents, first[0].toLowerCase(), () => new Map()).set(
      extent.lead * LONGEST + extent.length,
      extent,
    );
  }

  find(text: string): (Span & { entry: T })[] {
    const found: (Span & { entry: T })[] = [];
    if (this.entries.size === 0) return found;
    for (const { 0: word, index } of unglued(text).matchAll(WORD)) {
      for (const { lead, length } of this.extents.get(word.toLowerCase())?.values() ?? []) {
        const [start, end] = [index - lead, index - lead + length];
        if (start < 0 || end > text.length) continue;
        if (WORD_CHARACTER.test(text[end] ?? '') && WORD_CHARACTER.test(text[end - 1])) continue;
        const entry = this.entries.get(text.slice(start, end).toLowerCase());
        if (entry !== undefined) found.push({ start, end, entry });
      }
    }
    return found;
  }
}
