import { isObject, spelled } from '../../model/json';

/** What loggers write in place of a value that they hide or shorten. */
const HIDDEN =
  /[.… ]{0,4}(?:[<[]redacted\b[\w :=,.-]{0,60}[>\]]|__redacted__|[[<(][. ]{0,4}(?:\d{1,12} chars )?truncated[\w :=,.-]{0,60}[>\])])[.… ]{0,4}|^\*{3,}$/i;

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

/** Whether a text is the value with parts hidden: all that stands around the marks must be in the value, in order. */
function hides(text: unknown, value: unknown): boolean {
  const [start, ...parts] = typeof text === 'string' ? text.split(HIDDEN) : [];
  const end = parts.pop();
  const whole = spelled(value);
  if (end === undefined || !whole.startsWith(start)) return false;
  let at = start.length;
  for (const part of parts) {
    at = whole.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return whole.endsWith(end) && at < whole.length - end.length;
}

export const differOnlyInType = (a: unknown, b: unknown): boolean =>
  differOnly(a, b, (x, y) => spelled(x) === spelled(y));

export const differOnlyWhereHidden = (a: unknown, b: unknown): boolean =>
  differOnly(a, b, (x, y) => hides(x, y) || hides(y, x));
