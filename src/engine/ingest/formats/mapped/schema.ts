import { z } from 'zod';
import { FIELD_NAMES, FIELDS, type Field, isField } from '../../../model/contract';
import { asObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { quote } from '../../../model/text';
import { STAGES } from '../../../model/words';

import { checkZone, compileDateFormat, DateReader } from './dates';
import { valueReader } from './values';

export const MAPPING_VERSION = 1;

/** Fields that the reader fills in, or that only a protocol's reader can work out. */
const RESERVED: readonly Field[] = [
  'schema_version',
  'stage',
  'source_format',
  'vocabulary',
  'witness_of',
  'observations',
];
export const MAPPABLE_FIELDS = FIELD_NAMES.filter((field) => !RESERVED.includes(field));

/** Turns the `InputError` of a trial into the schema's own complaint. */
function tried(context: z.RefinementCtx, trial: () => unknown, path: PropertyKey[] = []): void {
  try {
    trial();
  } catch (error) {
    context.addIssue({ code: 'custom', path, message: (error as Error).message });
  }
}

const path = z.string().min(1);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const scalars = z.union([scalar, z.array(scalar)]);

const condition = z
  .strictObject({
    path: z.union([path, z.array(path).min(1)]),
    is: scalars.optional(),
    not: scalars.optional(),
    starts: scalars.optional(),
    ends: scalars.optional(),
    exists: z.boolean().optional(),
  })
  .refine(
    (tests) => Object.keys(tests).length > 1,
    'a condition needs one of is, not, starts, ends and exists',
  );
const where = z.array(condition).optional();

const rule = z
  .strictObject({
    path: path.optional(),
    value: scalars.optional(),
    template: z.string().min(1).optional(),
    values: z.record(z.string(), scalar.nullable()).optional(),
    otherwise: scalar.nullable().optional(),
    where,
  })
  .refine(
    (rule) => [rule.path, rule.value, rule.template].filter((part) => part !== undefined).length === 1,
    'give exactly one of path, value and template',
  );
const source = z.union([path, rule, z.array(z.union([path, rule])).min(1)]);

export type Condition = z.infer<typeof condition>;
export type ValueRule = z.infer<typeof rule>;
export type ValueSource = z.infer<typeof source>;

/** The rules of a source in the order in which they are tried, with a bare path spelled out. */
export function rulesOf(given: ValueSource): ValueRule[] {
  return [given].flat().map((rule) => (typeof rule === 'string' ? { path: rule } : rule));
}

const fields = z.record(z.string(), source).superRefine((fields, context) => {
  for (const [name, given] of Object.entries(fields)) {
    if (!isField(name) || RESERVED.includes(name)) {
      context.addIssue({
        code: 'custom',
        path: [name],
        message: 'this is no contract field that can be mapped',
      });
    } else if (FIELDS[name].kind !== 'time') {
      const read = valueReader(name, new DateReader(), false);
      const constants = rulesOf(given).flatMap((rule) => [
        rule.value,
        rule.otherwise,
        ...Object.values(rule.values ?? {}),
      ]);
      for (const value of constants)
        if (value !== undefined && value !== null) tried(context, () => read(value));
    }
  }
});

const eventRule = z.strictObject({
  stage: z.enum(STAGES),
  where,
  fields,
  details: z.record(z.string(), source).optional(),
});

const mappingSchema = z
  .strictObject({
    tracebind_mapping: z.literal(MAPPING_VERSION),
    name: z.string().regex(/^[\w.-]{1,64}$/, 'use up to 64 letters, digits, dots, dashes and underscores'),
    about: z
      .strictObject({ title: z.string(), found_at: z.string(), proves: z.string(), cannot_prove: z.string() })
      .partial()
      .optional(),
    input: z.enum(['json', 'csv', 'text']),
    records: path.optional(),
    line: z
      .string()
      .refine(
        (line) => /\{.+\}/.test(line) && !line.includes('}{'),
        'name parts as {name}, with text between them',
      )
      .optional(),
    requires: z.array(path).min(1),
    where,
    time: z
      .strictObject({
        format: z.string().superRefine((format, context) => tried(context, () => compileDateFormat(format))),
        zone: z.string().superRefine((zone, context) => tried(context, () => checkZone(zone))),
      })
      .partial()
      .optional(),
    vocabulary: z.enum(['mapped', 'agent', 'own']).optional(),
    events: z.array(eventRule).min(1),
  })
  .refine(({ input, line }) => (input === 'text') === (line !== undefined), {
    path: ['line'],
    message: 'text input needs it, and no other input takes it',
  })
  .refine(({ input, records }) => input === 'json' || records === undefined, {
    path: ['records'],
    message: 'only JSON input has nested records',
  });

export type Mapping = z.infer<typeof mappingSchema>;
export type EventRule = z.infer<typeof eventRule>;

/** Of the shapes that a value may have, speaks of the one that it was meant to be. */
function complaints(issue: z.core.$ZodIssue, above: readonly PropertyKey[] = []): string[] {
  const at = [...above, ...issue.path];
  if (issue.code === 'invalid_union') {
    const isOtherShape = ({ code, path }: z.core.$ZodIssue): boolean =>
      code === 'invalid_type' && path.length === 0;
    const meant = issue.errors.find((issues) => !issues.some(isOtherShape));
    if (meant) return meant.flatMap((inner) => complaints(inner, at));
  }
  const isMissing =
    issue.code !== 'custom' && issue.code !== 'unrecognized_keys' && issue.input === undefined;
  const message = isMissing ? 'this is missing' : issue.message.replace(/^Invalid \w+: /, '');
  return [at.length > 0 ? `${z.core.toDotPath(at)}: ${message}` : message];
}

/** Throws an `InputError` that says what is wrong, and where. */
export function checkMapping(value: unknown): Mapping {
  const { tracebind_mapping: version, name } = asObject(value);
  const called = typeof name === 'string' ? `the mapping ${quote(name)}` : 'the mapping';
  if (version === undefined)
    throw new InputError(`the file is not a field mapping: it lacks "tracebind_mapping": ${MAPPING_VERSION}`);
  if (typeof version === 'number' && version > MAPPING_VERSION) {
    throw new InputError(
      `${called} has version ${version}, and this Tracebind reads version ${MAPPING_VERSION}; update Tracebind`,
    );
  }
  const { data, error } = mappingSchema.safeParse(value, { reportInput: true });
  if (data) return data;
  const lines = error.issues.flatMap((issue) => complaints(issue)).slice(0, 10);
  throw new InputError([`${called} is not valid:`, ...lines].join('\n'));
}

export function parseMapping(text: string): Mapping {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The rest of the message quotes the file, which may be a key that was named by mistake.
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new InputError(`the mapping is not valid JSON${place}`);
  }
  return checkMapping(value);
}

/** The text of a mapping file. */
export function mappingText(mapping: Mapping): string {
  return `${JSON.stringify(mapping, null, 2)}\n`;
}
