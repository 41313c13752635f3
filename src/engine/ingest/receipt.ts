import {
  type ContractEvent,
  eventSchema,
  FIELDS,
  type Field,
  isField,
  OWN_SUFFIX,
  RECEIPT_FIELDS,
} from '../model/contract';
import { isObject, type JsonObject } from '../model/json';
import { InputError } from '../model/limits';
import { clip } from '../model/text';
import { parseTime, timeProblem } from '../model/time';
import type { Stage } from '../model/words';

/** Brings a value to the contract's spelling where only the spelling differs. */
function respell(name: Field, value: unknown): unknown {
  const { kind } = FIELDS[name];
  if (value === '') return null;
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (kind === 'count') return /^\d+$/.test(String(value)) ? Number(value) : value;
  if (kind === 'word') return String(value).trim().toLowerCase();
  if (kind === 'time' && !parseTime(value)) throw new InputError(`${name}: ${timeProblem(value)}`);
  return kind === 'text' || kind === 'time' ? String(value) : value;
}

/**
 * A producer may have a field of its own by the name of one that importers use, such as `arguments`, or of one that
 * belongs to another stage, such as `result` on a tool.
 */
function optionalEntry(key: string, name: Field | 'witnesses', value: unknown): [string, unknown] {
  try {
    const spelled = name === 'witnesses' ? respelledWitnesses(value) : respell(name, value);
    if (eventSchema.shape[name].safeParse(spelled).success) return [name, spelled];
  } catch {}
  return [key + OWN_SUFFIX, value];
}

function respelledWitnesses(value: unknown): unknown {
  return Array.isArray(value)
    ? value.map((witness) => (isObject(witness) ? respelled(witness) : witness))
    : value;
}

/** The stages that the contract gives a field to, where that is not all of them. */
const STAGES_OF: Partial<Record<Field, readonly Stage[]>> = {
  access: ['effect'],
  result: ['effect'],
  origin: ['prompt'],
  source_id: ['prompt'],
  derived_from: ['prompt'],
  memory_owner: ['prompt'],
  memory_origin: ['prompt'],
  memory_digest_written: ['prompt'],
  memory_digest_read: ['prompt'],
  memory_expires_at: ['prompt'],
  outcome: ['decision'],
  policy_version: ['decision'],
  reason_code: ['decision'],
  target_aliases: ['decision'],
  expires_at: ['decision'],
  operation: ['decision', 'tool', 'effect'],
  target: ['decision', 'tool', 'effect'],
  args_digest: ['decision', 'tool', 'effect'],
  idempotency_key: ['decision', 'tool', 'effect'],
  capabilities: ['decision', 'tool'],
  delegation_depth: ['decision', 'tool'],
  status: ['tool'],
};

function stageOf(record: JsonObject): unknown {
  const stage =
    record.stage ?? Object.entries(record).find(([key]) => key.trim().toLowerCase() === 'stage')?.[1];
  return respell('stage', stage);
}

function respelled(record: JsonObject): JsonObject {
  const stage = stageOf(record);
  const mustFit = (name: Field): boolean =>
    RECEIPT_FIELDS.includes(name) && (STAGES_OF[name]?.includes(stage as Stage) ?? true);
  const entries = Object.entries(record).map(([key, value]): [string, unknown] => {
    if (key === 'witnesses') return optionalEntry(key, key, value);
    const name = isField(key) ? key : key.trim().toLowerCase();
    if (!isField(name) || (name !== key && Object.hasOwn(record, name))) return [key, value];
    return mustFit(name) ? [name, respell(name, value)] : optionalEntry(key, name, value);
  });
  return Object.fromEntries(entries);
}

/** Checks a record against the contract. Throws an `InputError` that names the field at fault. */
export function parseReceipt(record: JsonObject): ContractEvent {
  const event = respelled(record);
  const { error } = eventSchema.safeParse(event, { reportInput: true });
  if (!error) return event as ContractEvent;
  const [issue] = error.issues;
  const field = issue.path.join('.');
  if (issue.input === undefined || issue.input === null) throw new InputError(`${field} is missing`);
  const found = clip(JSON.stringify(issue.input), 80);
  if (issue.code === 'invalid_value')
    throw new InputError(`${field} is ${found}, not one of ${issue.values.join(', ')}`);
  throw new InputError(`${field} is ${found}: ${issue.message.replace(/^Invalid input: /, '')}`);
}

/** The fields that the contract does not name, if there are any. */
export function unknownFields(event: JsonObject): JsonObject | undefined {
  const keys = Object.keys(event).filter((key) => !isField(key) && key !== 'witnesses');
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, event[key]])) : undefined;
}
