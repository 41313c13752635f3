import { z } from 'zod';
import {
  ACCESSES,
  DECIDERS,
  ORIGINS,
  OUTCOMES,
  PENDING,
  PRIVILEGES,
  type Profile,
  RESULTS,
  STAGES,
  STATED_BASES,
  STATUSES,
  TARGET_KINDS,
  WITNESS_ROLES,
} from './words';

// zod otherwise probes for eval, which the page's content security policy reports as a violation.
z.config({ jitless: true });

export type FieldKind = 'text' | 'word' | 'time' | 'list' | 'count' | 'flag' | 'json';

export interface FieldInfo {
  readonly kind: FieldKind;
  /** The first profile that sees the field. */
  readonly profile: Profile;
  readonly about: string;
  readonly words?: readonly string[];
}

type Optional<T extends z.ZodType> = z.ZodOptional<z.ZodNullable<T>>;

const infoOf = new Map<z.ZodType, FieldInfo>();

function field<T extends z.ZodType>(schema: T, info: FieldInfo): T {
  const described = schema.describe(info.about);
  infoOf.set(described, info);
  return described;
}

const text = (profile: Profile, about: string): Optional<z.ZodString> =>
  field(z.string().nullish(), { kind: 'text', profile, about });
const time = (profile: Profile, about: string): Optional<z.ZodString> =>
  field(z.string().meta({ format: 'date-time' }).nullish(), { kind: 'time', profile, about });
const list = (profile: Profile, about: string): Optional<z.ZodArray<z.ZodString>> =>
  field(z.array(z.string()).nullish(), { kind: 'list', profile, about });
const flag = (profile: Profile, about: string): Optional<z.ZodBoolean> =>
  field(z.boolean().nullish(), { kind: 'flag', profile, about });
const word = <const W extends string>(
  profile: Profile,
  words: readonly W[],
  about: string,
): Optional<z.ZodType<W>> => field(z.enum(words).nullish(), { kind: 'word', profile, about, words });

const observationSchema = z.object({
  rule: z.string(),
  answer: z.enum(['holds', 'violated', 'cannot_tell', 'lead']),
  sentence: z.string(),
  field: z.string().optional(),
  expected: z.string().optional(),
  actual: z.string().optional(),
});

/** The answer to a rule that only the reader of a protocol can work out, such as a signature check. */
export type Observation = z.infer<typeof observationSchema>;

const receiptFields = {
  schema_version: word('p0', ['1'], 'The version of this contract.'),
  event_id: field(z.string().min(1), { kind: 'text', profile: 'p0', about: 'Immutable and unique.' }),
  stage: field(z.enum(STAGES), { kind: 'word', profile: 'p0', about: 'The stage.', words: STAGES }),
  component: text('p0', "The producer's name, which also names its clock."),
  timestamp: time('p0', 'RFC 3339, any offset, up to nanoseconds. Absent where the source has no clock.'),
  access: word('p0', ACCESSES, 'Effect: absent counts as a write. Tool: what the call asks for.'),
  result: word('p0', RESULTS, 'Effect: absent counts as applied. Only an applied write counts as a write.'),
  trace_id: text('p1', 'The trace.'),
  span_id: text('p2', 'What other events name as their parent.'),
  parent_id: text('p2', 'The span_id of the cause.'),
  action_id: text('p2', "One action's id. A prompt that drives several actions has none."),
  principal: text('p3', 'On whose authority.'),
  origin: word('p3', ORIGINS, 'Prompt: where the instruction came from.'),
  source_id: text('p3', 'Prompt: the id of that source.'),
  derived_from: list('p3', 'Prompt: the sources that the instruction used as data.'),
  memory_owner: text('p3', 'Prompt: who owns the recalled memory entry.'),
  memory_origin: word('p3', ORIGINS, 'Prompt: where the memory entry came from.'),
  memory_digest_written: text('p3', 'Prompt: the digest of the entry when it was written.'),
  memory_digest_read: text('p3', 'Prompt: the digest of the entry when it was recalled.'),
  memory_expires_at: time('p3', 'Prompt: when the entry lapses.'),
  outcome: word('p3', OUTCOMES, 'Decision: what was decided.'),
  policy_version: text('p3', 'Decision: the policy that decided.'),
  reason_code: text('p3', 'Decision: why.'),
  target_aliases: list('p3', 'Decision: other targets that the approval covers.'),
  expires_at: time('p3', 'Decision: when the approval lapses.'),
  operation: text('p3', 'The operation approved, executed or observed.'),
  target: text('p3', 'The target approved, executed or observed.'),
  args_digest: text('p3', 'An opaque digest of the arguments, compared for equality.'),
  idempotency_key: text('p3', 'Shared by the attempts of one action.'),
  capabilities: list('p3', 'Decision: granted. Tool: used.'),
  delegation_depth: field(z.int().min(0).nullish(), {
    kind: 'count',
    profile: 'p3',
    about: 'Decision: the greatest depth allowed. Tool: the depth used.',
  }),
  status: word('p3', STATUSES, 'Tool: absent counts as completed. The first three mean that it ran.'),
};

const importFields = {
  source_format: text('p0', 'The format that the event was imported from. Absent on a native receipt.'),
  vocabulary: text('p0', 'Whose names the values use. Values compare only within one vocabulary.'),
  withheld: list('p0', 'Fields whose values are redacted, truncated or left out. They never compare.'),
  session_id: text('p2', "The producer's session."),
  call_id: text('p2', "The model's call id. It joins the witnesses and the decision of one call."),
  spans: list('p2', 'Tool: the W3C span ids of the call and of the work under it.'),
  link_basis: word('p2', STATED_BASES, 'What parent_id rests on. likeness and time are inferred.'),
  child_session: text('p2', 'Tool: the session of the sub-agent that it started.'),
  parent_session: text('p2', 'Prompt: the session of the agent that wrote it.'),
  witness: word(
    'p3',
    WITNESS_ROLES,
    'Tool: as the model proposed it, the client ran it or the server got it.',
  ),
  witness_of: text('p0', 'The event_id of the event that this is another record of.'),
  unanswered: flag('p3', 'Tool: no result was recorded, so it is not known whether the call ran.'),
  ended_at: time('p3', 'Tool: when the result was recorded.'),
  decision_expected: flag('p0', 'Imported tool: its format records decisions, so a missing one is F1.'),
  bypassed: flag('p3', 'Tool: it went ahead without a decision, so any decision on record was not applied.'),
  pending: word('p3', PENDING, 'Decision: it was passed on, and no answer is recorded.'),
  decided_by: word('p3', DECIDERS, 'Decision: who decided. A standing mode covers many calls.'),
  mode: text('p3', 'The standing permission mode.'),
  mandate_id: text('p3', 'Shared by the attempts of one payment.'),
  server: text('p3', 'Tool: the MCP server or remote agent that was called.'),
  target_kind: word('p3', TARGET_KINDS, 'What the target is.'),
  other_targets: list('p3', 'Further targets of the same kind.'),
  privilege: word('p3', PRIVILEGES, 'Why the operation is privileged.'),
  request_id: text('p3', 'A request id made by the target.'),
  object_ids: list('p3', 'Effect: ids of the objects that it made.'),
  text: text('p3', 'Prompt: its text. Effect: the statement.'),
  arguments: text('p3', 'Tool, decision: the arguments as canonical JSON.'),
  output: text('p3', 'Tool: the start of its own result. This is never an effect receipt.'),
  observations: field(z.array(observationSchema).nullish(), {
    kind: 'json',
    profile: 'auto',
    about: 'Answers to protocol rules, worked out while the source was read.',
  }),
};

const fieldsSchema = z.object({ ...receiptFields, ...importFields });

/** One event of the Evidence Contract. Unknown fields are allowed and kept. */
export const eventSchema = z
  .looseObject({
    ...fieldsSchema.shape,
    witnesses: z
      .array(fieldsSchema.loose())
      .nullish()
      .describe('Other records of the same call or decision.'),
  })
  .meta({ title: 'Tracebind Evidence Contract event' });

export type ContractFields = z.infer<typeof fieldsSchema>;
export type ContractEvent = z.infer<typeof eventSchema>;
export type Field = keyof ContractFields;

export const FIELDS = Object.fromEntries(
  Object.entries(fieldsSchema.shape).map(([name, schema]) => [name, infoOf.get(schema)]),
) as Record<Field, FieldInfo>;

export const FIELD_NAMES = Object.keys(FIELDS) as Field[];
export const RECEIPT_FIELDS = Object.keys(receiptFields) as Field[];

/** A stored column: a field, or `extra`, which holds an event's unknown fields as one JSON object. */
export type Column = Exclude<Field, 'timestamp'> | 'extra';
export const COLUMNS = [...FIELD_NAMES.filter((name) => name !== 'timestamp'), 'extra'] as Column[];

/** Marks an unknown field that has the name of a known one and does not fit it, so that nothing mistakes it for that. */
export const OWN_SUFFIX = ' (own)';

export function isField(name: string): name is Field {
  return Object.hasOwn(FIELDS, name);
}

export function eventJsonSchema(): object {
  return z.toJSONSchema(eventSchema);
}
