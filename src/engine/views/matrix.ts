import type { Field } from '../model/contract';
import { asObject, asText } from '../model/json';
import { isMask } from '../model/masks';
import { type Fault, STAGES, type Stage } from '../model/words';
import type { ChainDetail, EventDetail } from './chain';
import type { Statement } from './claims';

/** A payment's amount is no contract field, but it is what a payment's rules compare. */
type MatrixField = Field | 'amount';

export interface MatrixValue {
  readonly event: EventDetail;
  readonly field: MatrixField;
  /** `masked`: it may be recorded, but the profile does not see it. */
  readonly state: 'recorded' | 'absent' | 'withheld' | 'masked';
  readonly text: string;
  /** `first` is the chain's first divergence. */
  readonly mark?: 'first' | 'violation' | 'lead' | Fault;
  /** The value that it differs from. */
  readonly against?: string;
}

export interface MatrixRow {
  readonly label: string;
  /** One value for each event of the stage, so duplicates stack. Nothing where the field has no meaning. */
  readonly cells: Readonly<Record<Stage, readonly MatrixValue[] | undefined>>;
}

interface RowSpec {
  readonly label: string;
  readonly fields: Partial<Record<Stage, MatrixField>>;
  readonly always?: boolean;
}

const on = (field: MatrixField, stages: readonly Stage[]): RowSpec['fields'] =>
  Object.fromEntries(stages.map((stage) => [stage, field]));
const BOUND = ['decision', 'tool', 'effect'] as const;

const ROWS: readonly RowSpec[] = [
  { label: 'principal', fields: on('principal', STAGES), always: true },
  { label: 'operation', fields: on('operation', BOUND), always: true },
  { label: 'target', fields: on('target', BOUND), always: true },
  { label: 'amount', fields: on('amount', BOUND) },
  { label: 'aliases', fields: { decision: 'target_aliases' } },
  { label: 'args digest', fields: on('args_digest', BOUND), always: true },
  {
    label: 'origin, outcome',
    fields: { prompt: 'origin', decision: 'outcome', tool: 'status', effect: 'result' },
    always: true,
  },
  { label: 'capabilities', fields: on('capabilities', ['decision', 'tool']) },
  { label: 'depth', fields: on('delegation_depth', ['decision', 'tool']) },
  { label: 'idempotency', fields: on('idempotency_key', BOUND) },
  { label: 'access', fields: on('access', ['effect']) },
  { label: 'decided by', fields: { decision: 'decided_by' } },
  { label: 'mode', fields: on('mode', ['decision', 'tool']) },
  { label: 'memory owner', fields: { prompt: 'memory_owner' } },
  { label: 'memory origin', fields: { prompt: 'memory_origin' } },
  { label: 'memory written', fields: { prompt: 'memory_digest_written' } },
  { label: 'memory read', fields: { prompt: 'memory_digest_read' } },
  { label: 'expires', fields: { prompt: 'memory_expires_at', decision: 'expires_at' } },
  { label: 'time (UTC)', fields: on('timestamp', STAGES) },
  { label: 'trace id', fields: on('trace_id', STAGES) },
  { label: 'action id', fields: on('action_id', STAGES) },
  { label: 'event id', fields: on('event_id', STAGES) },
];

const FAULT_FIELDS: Partial<Record<Fault, Field>> = { F2: 'trace_id', F4: 'timestamp', F6: 'action_id' };
/** Findings about a field that is shown in another row than that of the event which went wrong. */
const SHOWN_AS: Record<string, Partial<Record<Stage, Field>>> = {
  outcome: { tool: 'status' },
  status: { effect: 'result' },
  expires_at: { tool: 'timestamp' },
  parent_id: { tool: 'event_id' },
};

/** How many events of one stage are stacked in a cell. */
export const STACKED = 4;

function fieldText({ event }: EventDetail, field: MatrixField): string {
  if (field === 'amount') return (event.source_format && asText(asObject(event.details).amount)) || '';
  if (field === 'decided_by' && event.decided_by === 'not_recorded') return '';
  if (field === 'status' && event.unanswered) return 'no result recorded';
  const value = event[field] ?? (field === 'outcome' ? event.pending : undefined);
  if (Array.isArray(value)) return value.length > 0 ? value.join(', ') : '(none)';
  return value === undefined || value === null ? '' : String(value);
}

function markOf(
  chain: ChainDetail,
  event: EventDetail,
  field: MatrixField,
): Pick<MatrixValue, 'mark' | 'against'> {
  const concerns = (claim: Statement): boolean => {
    const blamed =
      claim.events.length > 1 && claim.rule !== 'source-authority' ? claim.events.slice(1) : claim.events;
    const shown = SHOWN_AS[claim.field ?? '']?.[event.stage] ?? claim.field;
    return shown === field && blamed.some(({ key }) => key === event.key);
  };
  const claim =
    chain.findings.find(concerns) ??
    chain.leads.find((lead) => lead.expected !== undefined && concerns(lead));
  if (claim) {
    const mark = claim === chain.findings[0] ? 'first' : 'stage' in claim ? 'violation' : 'lead';
    const isComparable =
      claim.actual === fieldText(event, field) && !/origin$|_at$|^timestamp$|^event_id$/.test(field);
    return { mark, against: isComparable ? claim.expected : undefined };
  }
  const sign = chain.faults.find(
    ({ fault, events }) => FAULT_FIELDS[fault] === field && events.at(-1)?.key === event.key,
  );
  return { mark: sign?.fault };
}

/** Stages across, bound fields down. A row that no event has a value for is left out, unless a rule needs it. */
export function chainMatrix(chain: ChainDetail): MatrixRow[] {
  const seen = new Set(chain.visibleFields);
  const value = (event: EventDetail, field: MatrixField): MatrixValue => {
    const text = fieldText(event, field);
    if (!seen.has(field === 'amount' ? 'args_digest' : field)) return { event, field, state: 'masked', text };
    const isHidden = event.event.withheld?.includes(field) || (isMask(text) && !event.event.source_format);
    const state = isHidden ? 'withheld' : text ? 'recorded' : 'absent';
    return { event, field, state, text, ...markOf(chain, event, field) };
  };
  const rows = ROWS.flatMap(({ label, fields, always }) => {
    const cells = Object.fromEntries(
      STAGES.map((stage) => {
        const field = fields[stage];
        return [stage, field && chain.events[stage].slice(0, STACKED).map((event) => value(event, field))];
      }),
    ) as MatrixRow['cells'];
    const values = Object.values(cells).flatMap((cell) => cell ?? []);
    const isMarked = values.some(({ mark }) => mark === 'first' || mark === 'violation');
    const isWanted = label === 'event id' ? isMarked : always || values.some(({ text }) => text);
    return isWanted ? [{ row: { label, cells }, isMarked }] : [];
  });
  // A divergence far down the list would be out of sight.
  const isLate = (entry: (typeof rows)[number], index: number): boolean => entry.isMarked && index > 4;
  return [...rows.filter(isLate), ...rows.filter((entry, index) => !isLate(entry, index))].map(
    ({ row }) => row,
  );
}
