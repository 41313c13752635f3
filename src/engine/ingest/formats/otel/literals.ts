import { tryParseJson } from '../../../model/json';

/** What stands for a value that the printer left out. */
export const CUT = '[truncated]';

const TOKEN = new RegExp(
  [
    // A text that is not closed runs to the end, so that no search starts again inside it.
    /(['"`])((?:[^\\'"`]+|\\.|(?!\1)['"`])*)(?:\1|\\?$)(\.\.\. \d+ more characters?)?( \+[ \t]*\n *)?/,
    /,\s{1,64}\.\.\. \d+ more items?/,
    /\[(?:Object|Array|Getter|Circular|Function)[^\]]{0,64}\]/,
    /=>|-?\d[\d.e+-]*|-Infinity|[A-Za-z_$][\w$]*(?:\(\d+\)(?: \[Uint8Array\])?)?(?::| [{[])?/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|.)/gis;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0' };
const WORDS = new Map([
  ['true', 'true'],
  ['True', 'true'],
  ['false', 'false'],
  ['False', 'false'],
  ['=>', ':'],
]);

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );

/** What JSON spells in another way than these notations do. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON has to escape them
const UNLIKE_JSON = /["\0-\x1f]|\\[^nrt]/;

/** The inside of a quoted text, as JSON spells it. */
const respelled = (body: string): string =>
  UNLIKE_JSON.test(body) ? JSON.stringify(unescaped(body)).slice(1, -1) : body;

/**
 * Reads a value as Node's `inspect`, Python's `repr` or ClickHouse prints it. Nothing is evaluated: the notation is
 * respelled as JSON. What the printer cut is marked as truncated.
 */
export function parseLiteral(text: string): unknown {
  let begun = '';
  const json = text.replace(TOKEN, (token, quote?: string, body = '', cut?: string, plus?: string) => {
    if (quote) {
      const whole = begun + respelled(body) + (cut ? CUT : '');
      begun = plus ? whole : '';
      return plus ? '' : `"${whole}"`;
    }
    if (token.includes('more item')) return `,"${CUT}"`;
    if (token.startsWith('[')) return token.includes('null prototype') ? '' : `"${CUT}"`;
    if (/^-?\d/.test(token)) return token;
    if (token.endsWith(':')) return `"${token.slice(0, -1)}":`;
    // A class's name before its members is dropped.
    return /[{[]$/.test(token) ? token.slice(-1) : (WORDS.get(token) ?? 'null');
  });
  return tryParseJson(json);
}

/** A cell that holds a structure, as JSON or as a literal. */
export function structure(cell: unknown): unknown {
  return typeof cell === 'string' && /^[[{]/.test(cell) ? (tryParseJson(cell) ?? parseLiteral(cell)) : cell;
}
