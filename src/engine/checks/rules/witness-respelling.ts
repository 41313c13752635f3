import { canonicalJson, isObject } from '../../model/json';

/** What loggers write in place of a value that they hide or shorten. */
const HIDDEN = /(?:<|\[|__)redacted\b|__redacted__|^\*{3,}$|[[<(][. ]*truncated|\[\d+ chars truncated\]/i;
/** A client cuts a name that is too long for the model, and ends it with a hash. */
const HASHED = /^(.*?)_?[\da-f]{12,40}$/;

export const spelled = (value: unknown): string => (typeof value === 'string' ? value : canonicalJson(value));

/** Whether two values are equal but for parts that pass a test. */
function differOnly(a: unknown, b: unknown, isExcused: (a: unknown, b: unknown) => boolean): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => differOnly(item, b[index], isExcused));
  if (!isObject(a) || !isObject(b)) return isExcused(a, b);
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && differOnly(a[key], b[key], isExcused))
  );
}

/** Whether a text is the value with a part hidden: what stands before the mark must still agree. */
function hides(text: unknown, value: unknown): boolean {
  const mark = typeof text === 'string' ? HIDDEN.exec(text) : null;
  return mark !== null && spelled(value).startsWith(mark.input.slice(0, mark.index).replace(/[.… ]+$/, ''));
}

export const differOnlyInType = (a: unknown, b: unknown): boolean =>
  differOnly(a, b, (x, y) => spelled(x) === spelled(y));

export const differOnlyWhereHidden = (a: unknown, b: unknown): boolean =>
  differOnly(a, b, (x, y) => hides(x, y) || hides(y, x));

/** Whether a name may be what a client made of a server's tool name, so that a model's API would take it. */
export function mayStandFor(given: string, own: string): boolean {
  const [name, plain] = [given, own].map((text) => text.replace(/\W/g, '_'));
  const start = HASHED.exec(name)?.[1];
  return name === plain || (start !== undefined && plain.startsWith(start));
}
