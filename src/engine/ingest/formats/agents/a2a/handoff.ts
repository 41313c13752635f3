import type { Observation } from '../../../../model/contract';
import { asObject, asText, canonicalJson } from '../../../../model/json';
import { LIMITS } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { ARGS_DIGEST_PREFIX } from '../../../../model/words';
import { textDigest } from '../../../calls/describe';
import type { ImportedEvent, Output } from '../../../format';
import { cite, type Sighting } from '../sighting';
import type { Card } from './cards';
import { type Part, partsOf, type Reply, textOf } from './dialects';

/** What a carrier knows about a request. The body names neither party. */
export interface Hop extends Sighting {
  readonly sender?: string;
  readonly agent?: string;
  /** The agent's host and path, if `agent` is another name for it. */
  readonly address?: string;
  readonly trace?: readonly [trace: string, span: string];
}

type Status = NonNullable<ImportedEvent['status']>;

/** A task that waits for input has answered the message that it was sent. */
const STATUS_OF_STATE = new Map<string, Status>([
  ['completed', 'completed'],
  ['input-required', 'completed'],
  ['auth-required', 'completed'],
  ['failed', 'failed'],
  ['canceled', 'incomplete'],
  ['rejected', 'denied'],
]);
const WAITS = /-required$/;
const TASK_NOT_FOUND = -32001;
/** Errors with which an agent turns a request away before any work starts. */
const NOT_STARTED = new Set([
  -32700, -32600, -32601, -32602, -32003, -32004, -32005, -32008, -32009, 400, 404,
]);

/** One message sent to an agent, with all that became of it. */
export class Handoff {
  readonly at: Location;
  readonly related: Location[] = [];
  readonly observations: Observation[] = [];
  readonly text: string;
  readonly digest: string;
  private readonly args: string;
  private artifacts: Map<string, string> | undefined;
  private said = '';
  /** Whether `said` only reports progress. */
  private isProgress = false;
  private joined: string | undefined;
  operation = 'SendMessage';
  messageId: string | undefined;
  contextId: string | undefined;
  taskId: string | undefined;
  /** Whether the request named its task, and so started none. */
  continuesTask = false;
  /** The message before it in that task. */
  previous: Handoff | undefined;
  /** The context that the request itself names. */
  statedContext: string | undefined;
  replyId: string | undefined;
  state: string | undefined;
  status: Status = 'incomplete';
  unanswered = true;
  /** Whether the agent may still be working on it. */
  isOpen = true;
  ended: Sighting | undefined;
  webhook: string | undefined;
  card: Card | undefined;
  /** The hand-off that the sender was working on, and what says so. */
  within:
    | { readonly handoff: Handoff; readonly basis: 'order' | 'time'; readonly isNamed: boolean }
    | undefined;

  constructor(
    readonly serial: number,
    readonly hop: Hop,
    parts: readonly Part[],
  ) {
    this.at = hop.at;
    this.text = textOf(parts);
    this.args = canonicalJson({ parts });
    this.digest = textDigest(this.args);
  }

  get output(): string {
    // Some agents give their result as a progress note, so the last one stands until there is an artifact.
    const said = this.isProgress && this.artifacts && !this.isOpen ? '' : this.said;
    this.joined ??= [...(this.artifacts?.values() ?? []), said].filter(Boolean).join('\n');
    return this.joined;
  }

  /** Whether all that came back is a note such as "working on it". */
  get hasOnlyProgress(): boolean {
    return this.isProgress && !this.artifacts;
  }

  /** Whether the answer is a question, or a demand to sign in. */
  get waits(): boolean {
    return WAITS.test(this.state ?? '');
  }

  take(reply: Reply, seen: Sighting): void {
    const { message, state } = reply;
    this.taskId ??= reply.taskId;
    this.contextId ??= reply.contextId;
    // A turn may open with the task as the last turn left it. Cancelling a task that waits undoes no answer.
    const { previous } = this;
    const isStale =
      previous?.waits &&
      state === previous.state &&
      previous.replyId !== undefined &&
      message?.messageId === previous.replyId;
    if (isStale || (state === 'canceled' && this.state === 'input-required')) {
      cite(this, seen.at);
      return;
    }
    this.state = state ?? this.state;
    for (const artifact of reply.artifacts) {
      const id = asText(artifact.artifactId ?? artifact.name ?? artifact.index) ?? '';
      this.artifacts ??= new Map();
      const start = reply.isChunk ? (this.artifacts.get(id) ?? '') : '';
      if (start.length <= LIMITS.excerptChars)
        this.artifacts.set(id, start + textOf(partsOf(artifact), reply.isChunk ? '' : '\n'));
    }
    if (message) {
      this.said = textOf(partsOf(message));
      this.replyId = asText(message.messageId);
      this.isProgress = this.state === 'working' || this.state === 'submitted';
    }
    let status = STATUS_OF_STATE.get(state ?? '') ?? (message && !this.state ? 'completed' : undefined);
    // A task may be rejected after part of its work is done.
    if (status === 'denied' && [...(this.artifacts?.values() ?? [])].some(Boolean)) status = 'failed';
    this.unanswered = false;
    this.joined = undefined;
    cite(this, seen.at);
    // Polls and webhooks repeat the end of a task.
    if (status && (this.isOpen || status !== this.status)) this.end(status, undefined, seen);
  }

  /** Takes a JSON-RPC error. */
  fail(error: unknown, seen: Sighting): void {
    const { code, message } = asObject(error);
    const isUnstarted =
      this.unanswered && (NOT_STARTED.has(code as number) || (code === TASK_NOT_FOUND && this.continuesTask));
    this.end(isUnstarted ? 'not_started' : 'failed', asText(message ?? error), seen);
  }

  end(status: Status, output: string | undefined, seen: Sighting): void {
    this.status = status;
    this.unanswered = this.isOpen = false;
    this.said = output ?? this.said;
    this.isProgress &&= output === undefined;
    this.joined = undefined;
    this.ended = seen;
    cite(this, seen.at);
  }

  /** Writes the call, and then the prompt that it is to the remote agent. */
  emit(out: Output, session: string): void {
    const { hop, within, webhook } = this;
    const agent = hop.agent ?? this.card?.name;
    const component = agent ?? 'A2A agent';
    const span = `${session}:${this.serial}`;
    const shared = { component, timestamp: hop.time, session_id: session };
    let parent: Partial<ImportedEvent> | undefined = within && {
      parent_id: `${session}:${within.handoff.serial}:prompt`,
      link_basis: within.basis,
    };
    const call = { operation: this.operation, args_digest: ARGS_DIGEST_PREFIX + this.digest };
    if (this.status === 'denied') {
      const refusal = { span_id: `${span}:refusal`, reason_code: this.state ?? this.said };
      out.emit(this.ended?.at ?? this.at, {
        stage: 'decision',
        ...shared,
        ...parent,
        ...call,
        ...refusal,
        // Keeps it from being taken for the decision of an equal request.
        call_id: span,
        outcome: 'deny',
        decided_by: 'not_recorded',
      });
      parent = { parent_id: refusal.span_id };
    }
    const isMessage = this.operation === 'SendMessage';
    const event: ImportedEvent = {
      stage: 'tool',
      component,
      timestamp: hop.time,
      session_id: session,
      span_id: span,
      parent_id: parent?.parent_id,
      link_basis: parent?.link_basis,
      trace_id: hop.trace?.[0],
      spans: hop.trace && [hop.trace[1]],
      witness: 'client',
      server: agent,
      operation: call.operation,
      target: isMessage ? (hop.address ?? agent) : webhook,
      target_kind: isMessage ? 'resource' : 'url',
      privilege: webhook ? 'egress' : undefined,
      arguments: this.args,
      args_digest: call.args_digest,
      status: this.status,
      unanswered: this.unanswered,
      ended_at: this.ended?.time?.toString(),
      output: this.output,
      observations: this.observations.length > 0 ? this.observations : undefined,
      details: {
        sender: hop.sender,
        message_id: this.messageId,
        task_id: this.taskId,
        context_id: this.contextId,
        task_state: this.state,
        webhook,
      },
    };
    out.emit(this.at, event, this.related);
    if (!isMessage || this.status === 'denied' || this.status === 'not_started') return;
    // The role `user` means the client, usually another agent. The prompt has whatever authority its sender had.
    out.emit(this.at, {
      stage: 'prompt',
      component,
      timestamp: hop.time,
      session_id: session,
      span_id: `${span}:prompt`,
      parent_id: span,
      origin: 'agent_generated',
      source_id: hop.sender,
      text: this.text,
    });
  }
}
