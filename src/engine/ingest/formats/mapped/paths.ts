import { type JsonObject, spelled, tryParseJson } from '../../../model/json';
import { type Condition, type Mapping, rulesOf, type ValueRule, type ValueSource } from './schema';

/** Starts a path into the object that holds the list of records. */
export const OUTER = '../';

/** Stands in a path for the first member that has the rest of it. */
const ANY = '*';

export type Getter<T = unknown> = (record: JsonObject, outer?: JsonObject) => T;

/** Keeps the last answer. Several paths lead into one value, and a log repeats its values from record to record. */
function forLast<T>(compute: (value: unknown) => T): (value: unknown) => T {
  let last: { value: unknown; answer: T } | undefined;
  return (value) => {
    if (!last || last.value !== value) last = { value, answer: compute(value) };
    return last.answer;
  };
}

const parsed = forLast((text) => tryParseJson(text as string));

/** Logs often hold JSON in a string. */
export function opened(value: unknown): unknown {
  return typeof value === 'string' && (value[0] === '{' || value[0] === '[') ? parsed(value) : value;
}

type Step = (value: unknown) => unknown;

function firstIn(object: object, step: Step): unknown {
  for (const key in object) {
    const found = step((object as JsonObject)[key]);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A key may hold dots itself, as `gen_ai.tool.name` does, so at each level every run of segments is tried. */
function walker(segments: readonly string[]): Step {
  const from: Step[] = [];
  from[segments.length] = (value) => (value === null || value === '' ? undefined : value);
  for (let start = segments.length - 1; start >= 0; start--) {
    const keys = segments.slice(start).map((_, index) => segments.slice(start, start + index + 1).join('.'));
    const rest = from.slice(start + 1);
    const isAny = keys[0] === ANY;
    // Such a key would otherwise find what every object or list inherits.
    const mayBeInherited = keys[0] in [];
    from[start] = (value) => {
      const object = typeof value === 'string' ? opened(value) : value;
      if (typeof object !== 'object' || object === null) return undefined;
      if (isAny) return firstIn(object, rest[0]);
      for (let index = 0; index < keys.length; index++) {
        const member = (object as JsonObject)[keys[index]];
        const found =
          member !== undefined && (!mayBeInherited || Object.hasOwn(object, keys[index]))
            ? rest[index](member)
            : undefined;
        if (found !== undefined) return found;
      }
      return undefined;
    };
  }
  return from[0];
}

export function pathGetter(path: string): Getter {
  if (!path.startsWith(OUTER)) return walker(path.split('.'));
  const walk = walker(path.slice(OUTER.length).split('.'));
  return (_record, outer) => walk(outer);
}

/** Conditions and value tables ignore letter case and the spaces around a value. */
export const folded = (value: unknown): string => spelled(value).trim().toLowerCase();

function conditionTest({ path, exists, ...tests }: Condition): Getter<boolean> {
  const get = sourceGetter(path);
  const [is, not, starts, ends] = [tests.is, tests.not, tests.starts, tests.ends].map((given) =>
    given === undefined ? undefined : [given].flat().map(folded),
  );
  const passes = forLast((value) => {
    const text = folded(value);
    return (
      (!is || is.includes(text)) &&
      !not?.includes(text) &&
      (!starts || starts.some((start) => text.startsWith(start))) &&
      (!ends || ends.some((end) => text.endsWith(end)))
    );
  });
  return (record, outer) => {
    const value = get(record, outer);
    if (value === undefined) return !exists && !is && !starts && !ends;
    if (exists === false) return false;
    return (!is && !not && !starts && !ends) || passes(value);
  };
}

export function whereTest(conditions: readonly Condition[] = []): Getter<boolean> {
  const tests = conditions.map(conditionTest);
  return (record, outer) => {
    for (const test of tests) if (!test(record, outer)) return false;
    return true;
  };
}

/** Text and names by turns: `a{b}c` gives `a`, `b`, `c`. */
export const templateParts = (template: string): string[] => template.split(/\{([^{}]+)\}/);

function templateGetter(template: string): Getter {
  const parts = templateParts(template).map(
    (part, index): Getter => (index % 2 ? pathGetter(part) : () => part),
  );
  return (record, outer) => {
    let text = '';
    for (const part of parts) {
      const value = part(record, outer);
      if (value === undefined) return undefined;
      text += spelled(value);
    }
    return text;
  };
}

function ruleGetter({ path, template, value, values, otherwise, where }: ValueRule): Getter {
  const get = path ? pathGetter(path) : template ? templateGetter(template) : (): unknown => value;
  if (!values && !where && otherwise === undefined) return get;
  const applies = whereTest(where);
  const table = new Map(Object.entries(values ?? {}).map(([from, to]) => [folded(from), to]));
  const listedFor = forLast((value) => table.get(folded(value)));
  return (record, outer) => {
    const found = applies(record, outer) ? get(record, outer) : undefined;
    if (found === undefined || (!values && otherwise === undefined)) return found;
    const listed = listedFor(found);
    return (listed !== undefined ? listed : otherwise !== undefined ? otherwise : found) ?? undefined;
  };
}

/** The value of the first rule that gives one. */
export function sourceGetter(source: ValueSource): Getter {
  const getters = rulesOf(source).map(ruleGetter);
  if (getters.length === 1) return getters[0];
  return (record, outer) => {
    for (const get of getters) {
      const value = get(record, outer);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

const pathsOfConditions = (conditions: readonly Condition[] = []): string[] =>
  conditions.flatMap(({ path }) => path);

export function pathsOfSource(source: ValueSource): string[] {
  return rulesOf(source).flatMap(({ path, template, where }) => [
    ...(path ? [path] : templateParts(template ?? '').filter((_, index) => index % 2)),
    ...pathsOfConditions(where),
  ]);
}

/** Every path that a mapping reads. */
export function pathsOf({ requires, where, events }: Mapping): string[] {
  const ofEvents = events.flatMap(({ where, fields, details = {} }) => [
    ...pathsOfConditions(where),
    ...[...Object.values(fields), ...Object.values(details)].flatMap(pathsOfSource),
  ]);
  return [...new Set([...requires, ...pathsOfConditions(where), ...ofEvents])];
}
