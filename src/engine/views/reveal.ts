import { diffChars } from 'diff';
import { codePointLabel, isInvisible } from '../model/text';

/** A piece of a log value, as it should be shown. */
export interface Segment {
  readonly text: string;
  /** `invisible` has a code point for its text, and `elided` stands for a stretch that is left out. */
  readonly kind: 'plain' | 'invisible' | 'lookalike' | 'elided';
  /** It is not in the value that this one is compared with. */
  readonly differs: boolean;
  /** A look-alike's code point. */
  readonly label?: string;
}

interface Run {
  readonly text: string;
  readonly differs: boolean;
}

const CONFUSABLE =
  /[\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Armenian}\p{Script=Cherokee}\u0131\u0251\u0261\u2010-\u2015\u2044\u2212\u2215]/u;
const PRINTABLE_ASCII = /^[ -~]*$/;
const MONEY = /^(\d+(?:\.\d+)?)( [A-Z]{3})$/;
const MOST_EDITS = 24;
const LONGEST_DIFF = 20_000;

const isLowSurrogate = (text: string, at: number): boolean => text.charCodeAt(at) >> 10 === 0x37;

/** Values that are much alike are compared by character. Others differ from their first to their last difference. */
function compareRuns(text: string, against: string): Run[] {
  const [, amount, currency] = MONEY.exec(text) ?? [];
  // An amount differs as a whole: 245.00 is not 24.50 with two digits changed.
  if (amount && currency === MONEY.exec(against)?.[2])
    return [
      { text: amount, differs: true },
      { text: currency, differs: false },
    ];
  const shorter = Math.min(text.length, against.length);
  let start = 0;
  while (start < shorter && text.charCodeAt(start) === against.charCodeAt(start)) start++;
  if (isLowSurrogate(text, start)) start = Math.max(0, start - 1);
  let end = 0;
  while (
    end < shorter - start &&
    text.charCodeAt(text.length - 1 - end) === against.charCodeAt(against.length - 1 - end)
  )
    end++;
  if (isLowSurrogate(text, text.length - end)) end--;
  const [middle, otherMiddle] = [text, against].map((all) => all.slice(start, all.length - end));
  const maxEditLength = Math.min(MOST_EDITS, (middle.length + otherMiddle.length) >> 2);
  const changes = (middle.length < LONGEST_DIFF
    ? diffChars(otherMiddle, middle, { maxEditLength })
    : undefined) ?? [{ value: middle, added: true, removed: false }];
  return [
    { text: text.slice(0, start), differs: false },
    ...changes.filter(({ removed }) => !removed).map(({ value, added }) => ({ text: value, differs: added })),
    { text: text.slice(text.length - end), differs: false },
  ].filter((run) => run.text !== '');
}

/** Shortens the longest runs first, and keeps both ends of each, so that no difference is cut out of sight. */
function shortened(runs: readonly Run[], most: number): (Run & { elided?: true })[] {
  if (runs.reduce((sum, run) => sum + run.text.length, 0) <= most) return [...runs];
  const share = Math.max(16, Math.floor(most / runs.filter((run) => run.text.length > 16).length));
  return runs.flatMap((run) => {
    if (run.text.length <= share) return [run];
    const tail = Math.floor(share / 3);
    const [head, rest] = [run.text.slice(0, share - tail - 1), run.text.slice(-tail)].map((text) =>
      text.toWellFormed(),
    );
    return [
      { ...run, text: head },
      { ...run, text: '…', elided: true as const },
      { ...run, text: rest },
    ];
  });
}

export interface RevealOptions {
  /** The value to mark differences from. */
  readonly against?: string;
  /** About how many characters to show. */
  readonly most?: number;
  /** Leaves line ends and tabs as they are. */
  readonly multiline?: boolean;
}

/** Splits a log value so that its differing, invisible and look-alike characters can be shown for what they are. */
export function reveal(
  text: string,
  { against, most = 400, multiline = false }: RevealOptions = {},
): Segment[] {
  const runs =
    against === undefined || against === text ? [{ text, differs: false }] : compareRuns(text, against);
  const segments: Segment[] = [];
  for (const { text: run, differs, elided } of shortened(runs, most)) {
    if (elided || PRINTABLE_ASCII.test(run)) {
      segments.push({ text: run, kind: elided ? 'elided' : 'plain', differs });
      continue;
    }
    let plain = '';
    const flush = (): void => {
      if (plain) segments.push({ text: plain, kind: 'plain', differs });
      plain = '';
    };
    for (const word of run.split(/(?<= )/)) {
      const amongLatin = /[a-z]/i.test(word);
      for (const character of word) {
        const isAscii = PRINTABLE_ASCII.test(character) || (multiline && /[\n\r\t]/.test(character));
        const posesAsAscii =
          !isAscii && (CONFUSABLE.test(character) || /^[a-z\d./-]$/i.test(character.normalize('NFKC')));
        const isLookalike =
          (posesAsAscii && (amongLatin || differs)) || (differs && !isAscii && run.length <= 4);
        const isHidden = !isAscii && isInvisible(character);
        if (!isHidden && !isLookalike) {
          plain += character;
          continue;
        }
        flush();
        const label = codePointLabel(character);
        segments.push(
          isHidden
            ? { text: label, kind: 'invisible', differs }
            : { text: character, kind: 'lookalike', differs, label },
        );
      }
    }
    flush();
  }
  return segments;
}
