/** The parts that patterns for credentials are made of. Every repetition that can backtrack is bounded. */

/** A stretch of a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export const PASSWORD =
  'pass(?:w(?:or)?d|phrase|code)|(?:(?<![a-z])|db|ssh|store|key|user|admin|root|smtp|ftp)pass|(?<![a-z])pwd|_pw';
export const KEY =
  '(?:api|access|secret|private|account|signing|encryption|master|subscription|license)[_-]?key';
/** Cursors and retry ids are called tokens too. AWS's `ClientToken` is a retry id, and Vault's `client_token` a secret. */
const TOKEN_NAME = String.raw`(?<!(?:page|next|continuation|progress|idempotency)[_-]?|(?<![\w-])client|--client-)token`;
/** Says which one it is. Other endings, as in `PASSWORD_FILE` and `secret_id`, name where a secret is kept. */
const VARIANT = String.raw`(?:[_-]?(?:value|string|base|confirm(?:ation)?|prod(?:uction)?|staging|dev|live|old|new)|_\d{1,2}|(?<=word)\d)?`;
export const NAME = `(?:${PASSWORD}|${KEY}|secret|credentials?|${TOKEN_NAME}|(?<![a-z])(?:auth|jwt)|client[_-](?:assertion|key-data))${VARIANT}`;

export const QUOTE = String.raw`\\{0,7}["']`;
export const GAP = String.raw`[ \t]{0,8}`;
export const BARE = String.raw`[^\s"'\x60\\&;,<>(){}“”⟨]`;
/** The quotes may be escaped, as JSON within JSON. */
export const QUOTED = String.raw`(?:"((?:[^"\\\n]|\\.){1,4000})|\\{1,7}"((?:(?!\\{1,7}")[^\n]){1,4000})|'([^'\n]{1,4000}))`;
export const VALUE = `(?:${QUOTED}|(${BARE}+))`;
/** A bare word that is no ordinary word: it has a digit, or is long. */
export const ODD = String.raw`((?=${BARE}{0,40}\d|${BARE}{16})${BARE}{6,})`;

/** The secret is the group that matched, or the whole match if there is none. */
export const shape = (source: string, flags = 'i'): RegExp => new RegExp(source, `dg${flags}`);

/** Adds the secrets of one shape in a text that starts at `at`. */
export function collect(pattern: RegExp, text: string, spans: Span[], at = 0): void {
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
    spans.push({ start: at + start, end: at + end });
  }
}

export type Groups = Readonly<Record<string, string | undefined>>;

/** Adds the group `secret` of each match, if it passes a test that may look at the other named groups. */
export function collectIf(
  pattern: RegExp,
  text: string,
  spans: Span[],
  isSecret: (value: string, groups: Groups) => boolean,
  at = 0,
): void {
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = match.indices?.groups?.secret ?? [0, 0];
    if (isSecret(text.slice(start, end), match.groups ?? {}))
      spans.push({ start: at + start, end: at + end });
  }
}
