import type { Field } from '../../model/contract';
import type { Extra } from '../../model/extras';
import type { Stage } from '../../model/words';

/** What a pseudonym starts with. */
export type NameKind = 'principal' | 'target' | 'component' | 'digest' | 'id' | 'file' | 'name';

/**
 * How a value may enter a report. A `plain` one does as it is. A name does too, or as its pseudonym. Extras stay
 * out unless they are added.
 */
export type Treatment = 'plain' | NameKind | Extra;

const LISTED: Partial<Record<Treatment, readonly Field[]>> = {
  plain: [
    'stage',
    'timestamp',
    'ended_at',
    'expires_at',
    'memory_expires_at',
    'source_format',
    'withheld',
    'origin',
    'memory_origin',
    'outcome',
    'pending',
    'decided_by',
    'mode',
    'policy_version',
    'operation',
    'capabilities',
    'delegation_depth',
    'privilege',
    'target_kind',
    'status',
    'unanswered',
    'bypassed',
    'witness',
    'access',
    'result',
  ],
  principal: ['principal', 'memory_owner'],
  target: ['target', 'target_aliases', 'other_targets'],
  component: ['component', 'server'],
  digest: ['args_digest', 'memory_digest_written', 'memory_digest_read'],
  id: [
    'event_id',
    'trace_id',
    'span_id',
    'parent_id',
    'action_id',
    'session_id',
    'call_id',
    'source_id',
    'request_id',
    'mandate_id',
    'idempotency_key',
  ],
};

/** The only fields that a report holds by default. A field that is added to the contract stays out until it is listed. */
export const ALLOWLIST: ReadonlyMap<string, Treatment> = new Map(
  Object.entries(LISTED).flatMap(([treatment, fields]) =>
    fields.map((field) => [field, treatment as Treatment]),
  ),
);

export function treatmentOf(field: string, stage?: Stage): Treatment {
  // An effect's text is its statement, which holds what the call's arguments did.
  if (field === 'text') return stage === 'effect' ? 'arguments' : 'prompts';
  if (field === 'arguments' || field === 'output') return field;
  return ALLOWLIST.get(field) ?? 'unknown';
}
