import { parseTime } from '../../model/time';

/** Kleene's three values, ordered so that "and" is the least and "or" the greatest. 0 is kept for "not yet known". */
export const NO = 1;
export const UNKNOWN = 2;
export const YES = 3;
export type Truth = typeof NO | typeof UNKNOWN | typeof YES;

export const truth = (is: boolean): Truth => (is ? YES : NO);
export const opposite = (value: Truth): Truth => (NO + YES - value) as Truth;

export type Predicate = (value: unknown) => Truth;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?$/i;

/** A number, or text that is plainly one. `1,000` is not: it means different things in different places. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : undefined;
}

interface Magnitude {
  readonly isTime: boolean;
  readonly size: number;
}

export function magnitudeOf(value: unknown): Magnitude | undefined {
  const size = numberOf(value);
  if (size !== undefined) return { isTime: false, size };
  const time = typeof value === 'string' ? parseTime(value) : undefined;
  return time && { isTime: true, size: time.ms + time.ns / 1e6 };
}

export const ORDERINGS = {
  at_most: (a: number, b: number): boolean => a <= b,
  at_least: (a: number, b: number): boolean => a >= b,
  below: (a: number, b: number): boolean => a < b,
  above: (a: number, b: number): boolean => a > b,
};
export type Ordering = keyof typeof ORDERINGS;

export function ordered(ordering: Ordering, a: Magnitude | undefined, b: Magnitude | undefined): Truth {
  return a && b && a.isTime === b.isTime ? truth(ORDERINGS[ordering](a.size, b.size)) : UNKNOWN;
}

/** `*` stands for any text. Each part is looked for once, from left to right, so nothing is ever tried again. */
export function globMatcher(glob: string): (text: string) => boolean {
  const [first, ...middle] = glob.split('*');
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let at = first.length;
    for (const part of middle) {
      at = text.indexOf(part, at);
      if (at < 0) return false;
      at += part.length;
    }
    return at <= text.length - last.length;
  };
}

function withoutDotSteps(path: string): string {
  const steps: string[] = [];
  for (const step of path.split(/[\\/]/)) {
    if (step !== '..') steps.push(step);
    else if (steps.length > 1 || steps[0]) steps.pop();
  }
  return steps.join(path.includes('/') ? '/' : '\\');
}

/** `/repo/../etc` fits `/repo/*` only as text, and a link may lead anywhere, so such a path has to fit both ways. */
export function likeAny(globs: readonly string[]): (text: string) => Truth {
  const matchers = globs.map(globMatcher);
  const fits = (text: string): boolean => matchers.some((matches) => matches(text));
  return (text) => {
    const climbs = /[\\/]\.\.(?:[\\/]|$)/.test(text) && /^[^\s\\/]*[\\/]/.test(text);
    return climbs && fits(withoutDotSteps(text)) !== fits(text) ? UNKNOWN : truth(fits(text));
  };
}

/** Tests each member of a list, or the one value. An absent member cannot tell. */
export function overMembers(value: unknown, needsAll: boolean, test: Predicate): Truth {
  if (!Array.isArray(value)) return value === undefined || value === null ? UNKNOWN : test(value);
  let answer = truth(needsAll);
  for (const member of value)
    answer = (needsAll ? Math.min : Math.max)(answer, overMembers(member, needsAll, test)) as Truth;
  return answer;
}
