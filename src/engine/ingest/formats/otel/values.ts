import { asText, isObject, type JsonObject, spelled, tryParseJson } from '../../../model/json';
import { LIMITS } from '../../../model/limits';
import { clip } from '../../../model/text';
import { type CallFields, describeCall } from '../../calls/describe';

/** Where instrumentations put the input and the output of a span of any kind. */
export const ANY_INPUT = [
  'input.value',
  'traceloop.entity.input',
  'langfuse.observation.input',
  'gen_ai.prompt',
  'mlflow.spanInputs',
];
export const ANY_OUTPUT = [
  'output.value',
  'traceloop.entity.output',
  'langfuse.observation.output',
  'gen_ai.completion',
  'mlflow.spanOutputs',
];

const MASK = /(?:<|\[|__|\*\*)redacted(?:>|\]|__|\*\*)|<not specified>/i;
const WHOLLY_MASKED = new RegExp(`^(?:${MASK.source})$`, 'i');
const MASKED_OR_CUT = new RegExp(
  `${MASK.source}|<nested>|[[<(][. ]*truncated|(?:…|\\.\\.\\.) ?\\[\\+?\\d+ (?:more )?(?:chars|items|keys)`,
  'i',
);

export const isMasked = (value: unknown): boolean => typeof value === 'string' && WHOLLY_MASKED.test(value);

/** The first of these attributes that has a value. */
export function firstOf(attributes: JsonObject, keys: readonly string[]): unknown {
  for (const key of keys) {
    const value = attributes[key];
    if (value !== undefined && value !== null && value !== '') return value;
  }
  return undefined;
}

export const textOf = (attributes: JsonObject, keys: readonly string[]): string | undefined =>
  asText(firstOf(attributes, keys));

/** Attributes hold structures as JSON in a string, at times encoded twice. Any other text comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value;
  const inner = tryParseJson(value);
  return inner === undefined ? value : decoded(inner);
}

/** As much of a value as an event keeps. */
export function excerpt(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = spelled(value);
  // A slice would keep the whole of the text alive until the file ends, so it is copied.
  return text.length > LIMITS.excerptChars
    ? JSON.parse(JSON.stringify(clip(text, LIMITS.excerptChars)))
    : text;
}

export function withholding(fields: CallFields, ...names: string[]): CallFields {
  return Object.assign({}, fields, { withheld: [...new Set([...(fields.withheld ?? []), ...names])] });
}

/** A call of which the log has only some arguments, such as its command: the target compares, the digest is unknown. */
export function partialCall(name: string, some: JsonObject): CallFields {
  const known = Object.entries(some).filter(([, value]) => value !== undefined);
  if (known.length === 0) return describeCall(name, undefined);
  const fields = recordedCall(name, Object.fromEntries(known));
  return withholding({ ...fields, args_digest: undefined, arguments: undefined }, 'args_digest');
}

/** A call as telemetry records it. Arguments that are masked, cut or not a JSON object are shown and never compared. */
export function recordedCall(name: string, recorded: unknown): CallFields {
  if (recorded === undefined || recorded === null || isMasked(recorded)) return describeCall(name, undefined);
  const args = decoded(recorded);
  const fields = describeCall(name, args);
  const isStructured =
    isObject(args) || (typeof args === 'string' && args.trimEnd().endsWith('*** End Patch'));
  const isWhole = isStructured && !MASKED_OR_CUT.test(fields.arguments ?? '');
  fields.arguments = excerpt(fields.arguments);
  if (isWhole) return fields;
  const isTargetWhole = isStructured && fields.target && !MASKED_OR_CUT.test(fields.target);
  return withholding(
    { ...fields, args_digest: undefined },
    'args_digest',
    ...(isTargetWhole ? [] : ['target']),
  );
}

const plainName = (name: string): string => `_${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`;

/** Whether two layers of one program name one tool. Each may add a prefix, or respell it to suit a model's API. */
export function namesOneTool(a: CallFields, b: CallFields): boolean {
  if (a.operation === b.operation) return true;
  const [x, y] = [plainName(a.operation ?? ''), plainName(b.operation ?? '')];
  return x.endsWith(y) || y.endsWith(x);
}
