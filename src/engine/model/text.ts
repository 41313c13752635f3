/** Control, format and unassigned-looking characters: what a terminal would obey or a reader would not see. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ]/gu;

export function codePointLabel(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

export function isInvisible(character: string): boolean {
  return character.search(INVISIBLE) === 0;
}

/** Log text made safe for one line of a terminal or a sentence: invisible characters are spelled out. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => `⟨${codePointLabel(character)}⟩`);
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** A log value as it stands in a sentence. */
export function quote(text: string | undefined): string {
  return text === undefined ? 'nothing' : `“${visible(clip(text, 120))}”`;
}

/** Two values for one sentence, shortened so that the place where they differ stays in view. */
export function quotePair(a: string, b: string): [string, string] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const shown = (text: string, other: string): string => {
    const quoted = quote(same < 100 ? text : `…${text.slice(same - 40)}`);
    // Two values can look the same and differ, so a foreign letter in place of a plain one is named.
    const isOdd = text.charCodeAt(same) > 127 && other.charCodeAt(same) < 128 && !isInvisible(text[same]);
    return isOdd ? `${quoted} (with ${codePointLabel(text.slice(same, same + 2))})` : quoted;
  };
  return [shown(a, b), shown(b, a)];
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 event", "1,000 events". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** Compares by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** "a, b and c". `Intl.ListFormat` would add 20 ms to every start. */
export function inWords(items: readonly string[], joiner: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`;
}

/** The label that names a host's owner: `acme` in `api.acme.com` and in `acme.co.uk`. */
export function ownerOfHost(host: string): string {
  return (
    host
      .replace(/\.com?(?=\.[a-z]{2}$)/, '')
      .split('.')
      .at(-2) ?? host
  );
}
