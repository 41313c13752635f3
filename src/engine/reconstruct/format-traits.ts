import { acsCallId, claudeRequestId } from '../model/acs-ids';
import type { EventTable } from '../model/table';

/** What joining must know of a format, beyond what its events say. */
export interface Traits {
  /** Its records are made at a gate, so a call did not start before their time. */
  readonly isGate?: boolean;
  /** The id under which it holds a call that other logs know by this session and call id. */
  readonly ownCallId?: (session: string, id: string) => string;
  /** It numbers the calls of a session itself, and never has the model's id. */
  readonly countsCalls?: boolean;
  /** It holds every turn of a session, and not only those of one run. */
  readonly isWholeSession?: boolean;
  /** It captures a server's traffic, and has the model's id only if the host passed it on. */
  readonly isCapture?: boolean;
  /** One server keeps it of itself, without its name. Only some exports of the Kubernetes log add that. */
  readonly isOfOneServer?: boolean;
  /** It says that a hook decided, and not what the hook answered. */
  readonly omitsHookAnswers?: boolean;
}

const NO_TRAITS: Traits = {};

/** By a format's id or by its family, which is the id up to its first hyphen. */
const TRAITS = new Map<string, Traits>([
  ['acs', { isGate: true, ownCallId: (session, id) => acsCallId(session, claudeRequestId(id)) }],
  ['codex-exec', { countsCalls: true }],
  ['codex-rollout', { isWholeSession: true }],
  ...['mcp', 'har', 'claude-desktop-mcp', 'cursor-mcp'].map((id) => [id, { isCapture: true }] as const),
  ...['otlp', 'otel', 'jaeger', 'zipkin'].map((id) => [id, { omitsHookAnswers: true }] as const),
  ...['kubernetes-audit', 'postgresql', 'access-combined'].map(
    (id) => [id, { isOfOneServer: true }] as const,
  ),
]);

export function traitsOf(format = ''): Traits {
  return TRAITS.get(format) ?? TRAITS.get(format.split('-', 1)[0]) ?? NO_TRAITS;
}

/** The traits of the format that a row was imported from. */
export function traitsReader(table: EventTable): (row: number) => Traits {
  const format = table.column('source_format');
  const known = new Map<number, Traits>();
  return (row) => {
    let traits = known.get(format[row]);
    if (!traits) {
      traits = traitsOf(table.text('source_format', row));
      known.set(format[row], traits);
    }
    return traits;
  };
}
