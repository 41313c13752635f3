import { isField } from '../../model/contract';
import { visible } from '../../model/text';
import { WORDS } from '../../model/words';
import type { Treatment } from './allowlist';
import { isExtra, type Redactor } from './redactor';

/** A value that a sentence may have quoted. */
export interface Quotable {
  readonly text: string;
  readonly treatment: Treatment;
}

interface Trace extends Quotable {
  readonly at: number;
}

/** A method, a tool's name or a hash: what a protocol's sentences quote that is in no field. */
const IDENTIFIER = /^[\w./:+=-]{1,100}$/;
/** `quote` keeps 120 characters, and spells an invisible one with up to ten. */
const LONGEST_QUOTE = 1300;

const unspelled = (text: string): string =>
  text.replace(/⟨U\+(10[\dA-F]{4}|[\dA-F]{4,5})⟩/g, (_, code) =>
    String.fromCodePoint(Number.parseInt(code, 16)),
  );

const bodyOf = (quoted: string): string => quoted.replace(/^…|…$/g, '');

/** The value that a quotation was cut from, going by where its ellipses say that it was cut. */
function wholeValue(quoted: string, sources: readonly Quotable[]): Trace | undefined {
  const part = bodyOf(quoted);
  const [cutStart, cutEnd] = [quoted.startsWith('…'), quoted.endsWith('…')];
  for (const source of part ? sources : []) {
    const { text } = source;
    const at = !cutStart ? 0 : cutEnd ? text.indexOf(part) : text.length - part.length;
    if (at >= 0 && text.startsWith(part, at) && (cutEnd || at + part.length === text.length))
      return { ...source, at };
  }
  return undefined;
}

/** A value that holds the quotation, such as the command in which a host is named. */
function holdingValue(quoted: string, sources: readonly Quotable[]): Trace | undefined {
  const part = bodyOf(quoted).toLowerCase();
  for (const source of part ? sources : []) {
    const lower = source.text.toLowerCase();
    const at = lower.length === source.text.length ? lower.indexOf(part) : -1;
    if (at >= 0) return { ...source, at };
  }
  return undefined;
}

/**
 * What a report may say in place of some quoted log text. It is treated as the field that it came from, and what
 * the report holds anyway comes first. Text that is in no field is treated as `otherwise`.
 */
export function redactQuoted(
  redactor: Redactor,
  quoted: string,
  sources: readonly Quotable[],
  otherwise?: Treatment,
): string {
  if (quoted === '') return quoted;
  const listed = sources.filter(({ treatment }) => !isExtra(treatment));
  const exact = wholeValue(quoted, listed);
  if (!exact && (isField(quoted) || (WORDS as readonly string[]).includes(quoted))) return quoted;
  const within = exact ? undefined : holdingValue(quoted, listed);
  if (within && redactor.hasPseudonyms)
    return redactor.value(quoted, within.treatment === 'plain' ? 'name' : within.treatment);
  const trace = exact ?? within ?? wholeValue(quoted, sources) ?? holdingValue(quoted, sources);
  if (!trace) return redactor.value(quoted, otherwise ?? (IDENTIFIER.test(quoted) ? 'name' : 'output'));
  const part = bodyOf(quoted);
  const shown = redactor.excerpt(part, trace.text, trace.at, trace.treatment);
  const isReplaced =
    !redactor.allows(trace.treatment) || (redactor.hasPseudonyms && exact && exact.treatment !== 'plain');
  return isReplaced ? shown : quoted.replace(part, () => shown);
}

/** Log text can hold quotation marks of its own, so the values that it may be decide where a quotation ends. */
function closingMark(sentence: string, open: number, sources: readonly Quotable[]): number {
  const marks = [...sentence.slice(open + 1, open + LONGEST_QUOTE).matchAll(/[“”]/g)].map(
    ({ 0: mark, index }) => ({
      isClosing: mark === '”',
      at: open + 1 + index,
    }),
  );
  const traced = marks.findLast(
    ({ isClosing, at }) => isClosing && wholeValue(unspelled(sentence.slice(open + 1, at)), sources),
  );
  if (traced) return traced.at;
  let depth = 1;
  const balanced = marks.find(({ isClosing }, index) => {
    depth += isClosing ? -1 : 1;
    return depth <= 0 && !marks[index + 1]?.isClosing;
  });
  return (balanced ?? marks.findLast(({ isClosing }) => isClosing))?.at ?? sentence.length;
}

/** A sentence of a rule or a reader, with each quotation redacted. */
export function redactSentence(
  redactor: Redactor,
  sentence: string,
  sources: readonly Quotable[] = [],
  otherwise?: Treatment,
): string {
  let [result, done] = ['', 0];
  for (let open = sentence.indexOf('“'); open >= 0; open = sentence.indexOf('“', done + 1)) {
    const close = closingMark(sentence, open, sources);
    const written = sentence.slice(open + 1, close);
    const quoted = unspelled(written);
    const shown = redactQuoted(redactor, quoted, sources, otherwise);
    result += redactor.prose(sentence.slice(done, open + 1)) + (shown === quoted ? written : visible(shown));
    done = close;
  }
  return result + redactor.prose(sentence.slice(done));
}

/** Why a record or a file was not read. A parser quotes the record in its own way, so all that is in quotes goes. */
export function redactCause(redactor: Redactor, cause: string): string {
  if (redactor.allows('records')) return redactor.text(cause);
  const open = cause.search(/[“"`]|(?<!\w)'/);
  if (open < 0) return redactor.prose(cause);
  const close = Math.max(...[...'”"`\''].map((mark) => cause.lastIndexOf(mark)));
  const end = close > open ? close + 1 : cause.length;
  if (isField(cause.slice(open + 1, end - 1))) return redactor.prose(cause);
  return (
    redactor.prose(cause.slice(0, open)) +
    redactor.leftOut(cause.slice(open, end)) +
    redactor.prose(cause.slice(end))
  );
}
