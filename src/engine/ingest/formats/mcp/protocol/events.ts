import { formatTime, parseTime } from '../../../../model/time';
import type { ImportedEvent, Output } from '../../../format';
import type { Call } from './call';

/** What differs between the logs that hold MCP traffic. */
export interface Vantage {
  readonly witness: 'client' | 'server';
  /** An id that every log of this kind gives the call, for hosts that write each message to two files. */
  sharedId?(call: Call, server: string | undefined): string | undefined;
}

function timeText(time: Call['endedAt']): string | undefined {
  if (typeof time !== 'number') return time;
  const instant = parseTime(time);
  return instant && formatTime(instant);
}

/** Writes a call as one tool event, after its refusal if it met one. */
export function emitCall(out: Output, call: Call, server: string | undefined, vantage: Vantage): void {
  const { fields, refusal, exchange, observations } = call;
  const component = server ?? 'MCP server';
  const callId = call.callId ?? vantage.sharedId?.(call, server);
  // With the host's id, the call belongs to the session that the host's own log names.
  const session = call.hostSession ?? (call.callId ? undefined : call.session);
  const event: ImportedEvent = {
    stage: 'tool',
    inherits: [fields],
    component,
    timestamp: call.time,
    session_id: session,
    call_id: callId,
    trace_id: call.traceId,
    spans: call.spans,
    witness: vantage.witness,
    server,
    status: call.status,
    unanswered: call.unanswered,
    ended_at: call.endedAt?.toString(),
    output: call.output,
    request_id: exchange?.requestId,
    idempotency_key: exchange?.idempotencyKey,
    observations: observations.length > 0 ? observations : undefined,
    details: {
      rpc_ids: call.session === undefined ? undefined : call.ids,
      revision: call.revision,
      client: call.client,
      annotations: call.hints,
      task_id: call.taskId,
      cancelled: call.isCancelled || undefined,
      error_code: call.errorCode,
      http_refusals: call.challenges,
      inputs: call.inputs && [...call.inputs.values()],
    },
  };
  // The host's log holds the decision that let such a call out. A second one would stand as an action of its own.
  if (refusal && call.status === 'denied' && !call.callId) {
    event.parent_id = `${call.session}:refusal:${call.serial}`;
    out.emit(refusal.envelope.at, {
      stage: 'decision',
      component: refusal.by === 'server' ? component : (call.client ?? 'MCP client'),
      // A refusal follows its request. As the timestamp, its time would read as a clock that is wrong.
      details: { refused_at: timeText(refusal.envelope.time) },
      session_id: session,
      call_id: callId,
      span_id: event.parent_id,
      outcome: 'deny',
      decided_by: refusal.by === 'server' ? 'rule' : 'not_recorded',
      reason_code: refusal.reason,
      operation: fields.operation,
      target: fields.target,
      args_digest: fields.args_digest,
      withheld: fields.withheld,
    });
  }
  out.emit(call.at, event, call.related);
}
