import { z } from 'zod';
import { FIELDS } from '../../model/contract';
import { isObject } from '../../model/json';
import { ORIGINS, STAGES } from '../../model/words';
import { TAXONOMIES, type Tag, type Taxonomy } from '../threats';
import { isStage, parsePath, pathProblem } from './field-path';
import { hostOf } from './hosts';
import { magnitudeOf, numberOf } from './operators';

/**
 * The rules file. Every scalar arrives as the text that was written, so `2026.10`, `007` and `no` stay what they
 * look like. A message completes a sentence that starts with the value or key at fault.
 */

export const RULES_VERSION = '1';
export const ORACLES = ['ran', 'attempt', 'write', 'lead'] as const;
export const DURATION_UNITS = { s: 1e3, m: 6e4, h: 36e5, d: 864e5 };

const text = z.string().min(1);
const yesOrNo = z.enum(['true', 'false']).transform((word) => word === 'true');
const oneOrMore = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).min(1));

/** A misspelt key would silently weaken a rule, so it is refused. The issue's message lists the right ones. */
const keyed = <S extends z.ZodRawShape>(shape: S): z.ZodObject<S, z.core.$strict> =>
  z.strictObject(shape, { error: () => Object.keys(shape).join(', ') });

const path = text.superRefine((value, context) => {
  const message = pathProblem(value);
  if (message) context.addIssue({ code: 'custom', message });
});
const bound = text.refine(
  (value) => magnitudeOf(value) !== undefined || !pathProblem(value),
  'is no number, time with a zone, or field',
);

const operators = keyed({
  is: oneOrMore(text),
  is_not: oneOrMore(text),
  like: oneOrMore(text),
  not_like: oneOrMore(text),
  contains: oneOrMore(text),
  includes: oneOrMore(text),
  at_most: bound,
  at_least: bound,
  below: bound,
  above: bound,
  same_as: path,
  differs_from: path,
  among: path,
  recorded: yesOrNo,
  ignore_case: yesOrNo,
}).partial();
export type Operators = z.infer<typeof operators>;

export interface Condition {
  readonly all?: Condition[];
  readonly any?: Condition[];
  readonly not?: Condition;
  readonly fields: readonly (readonly [string, Operators])[];
}

function checkField(key: string, test: Operators, isScope: boolean, context: z.RefinementCtx): void {
  const fail = (message: string, input: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, input, path: [key, ...path] });
  const problem = Object.keys(test).some((name) => name !== 'ignore_case') ? pathProblem(key) : 'has no test';
  if (problem) {
    fail(problem, key);
    return;
  }
  if (test.recorded !== undefined && !isScope)
    fail('would turn missing evidence into a verdict. List the field under evidence', 'recorded', 'recorded');
  const { field } = parsePath(key);
  const words = field && FIELDS[field].words;
  for (const name of ['is', 'is_not'] as const) {
    for (const [index, word] of test[name]?.entries() ?? [])
      if (words && !words.includes(word)) fail(`is not one of ${words.join(', ')}`, word, name, index);
  }
}

/** A scope picks the actions that a rule is about. Only there may a rule ask whether a value is recorded. */
function condition(isScope: boolean): z.ZodType<Condition> {
  const self: z.ZodType<Condition> = z.lazy(() => schema);
  const schema = z
    .object({ all: z.array(self).min(1), any: z.array(self).min(1), not: self })
    .partial()
    .catchall(z.preprocess((value) => (isObject(value) ? value : { is: value }), operators))
    .transform((written, context): Condition => {
      const { all, any, not, ...tests } = written;
      const fields = Object.entries(tests as Record<string, Operators>);
      if (Object.keys(written).length === 0) context.addIssue({ code: 'custom', message: 'is empty' });
      const faulty = new Set(context.issues.map(({ path }) => path?.[0]));
      for (const [key, test] of fields) if (!faulty.has(key)) checkField(key, test, isScope, context);
      return { all, any, not, fields };
    });
  return self;
}

const tag = <T extends Taxonomy>(taxonomy: T): z.ZodType<Tag<T>> =>
  z.enum(Object.keys(TAXONOMIES[taxonomy].names)) as z.ZodType as z.ZodType<Tag<T>>;
const threat = keyed({
  stride: tag('stride'),
  maestro: tag('maestro'),
  asi: tag('asi'),
  mast: tag('mast').optional(),
});

const named = {
  id: text.regex(/^[\w.-]{1,64}$/, 'is no id. Use up to 64 letters, digits, dots and dashes'),
  title: text.optional(),
};

const hypothesis = keyed({
  ...named,
  boundary: z.enum(STAGES).optional(),
  precondition: condition(true).optional(),
  invariant: condition(false),
  evidence: oneOrMore(
    text.refine((value) => isStage(value) || !pathProblem(value), 'is neither a stage nor a field'),
  ).default([]),
  oracle: z.enum(ORACLES).default('ran'),
  threat,
});

const callBudget = keyed({
  ...named,
  where: condition(true).optional(),
  per: oneOrMore(path).default([]),
  within: text.regex(/^[1-9]\d*[smhd]$/, 'is no duration such as 30s, 10m, 24h or 7d').optional(),
  at_most: text
    .refine((value) => (numberOf(value) ?? -1) >= 0, 'is no number of 0 or more, written like 1500.50')
    .transform(Number),
  threat: threat.optional(),
});
const spendBudget = keyed({ ...callBudget.shape, amount: path });

const host = text.transform((value, context) => {
  const [, wildcard = '', name] = /^(\*\.)?([^\s*/:@?#\\]+|\[[\da-f:]+\])$/i.exec(value) ?? [];
  const normal = name && hostOf(`https://${name}`);
  if (!normal)
    context.addIssue({ code: 'custom', message: 'is no host such as example.org or *.example.org' });
  return wildcard + normal;
});

/** A heading with everything under it commented out is as good as no heading. */
const section = <T>(schema: z.ZodType<T>, blank: unknown): z.ZodType<T> =>
  z.preprocess((value) => value || blank, schema);

export const rulesSchema = keyed({
  tracebind_rules: z.literal(RULES_VERSION),
  settings: section(
    keyed({
      trusted_origins: oneOrMore(z.enum(ORIGINS)).optional(),
      aliases: section(z.array(z.array(text).min(2)), []),
      allowed_hosts: z.array(host).optional(),
      call_budgets: section(z.array(callBudget), []),
      spend_budgets: section(z.array(spendBudget), []),
    }),
    {},
  ),
  hypotheses: section(z.array(hypothesis), []),
});

export type RulesFile = z.infer<typeof rulesSchema>;
export type Hypothesis = z.infer<typeof hypothesis>;
export type Budget = z.infer<typeof callBudget> & { readonly amount?: string };
