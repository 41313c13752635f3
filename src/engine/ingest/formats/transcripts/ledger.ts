import { isUniqueCallId } from '../../../model/call-ids';
import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type CallFields, describeCall, textDigest } from '../../calls/describe';
import type { Ignored, ImportedEvent, Output } from '../../format';

export type Time = ImportedEvent['timestamp'];
export type Status = NonNullable<ImportedEvent['status']>;
export type Decider = NonNullable<ImportedEvent['decided_by']>;
export type Basis = NonNullable<ImportedEvent['link_basis']>;

/** What a result says of its call. */
export interface Outcome {
  readonly status?: Status;
  /** Set for a refusal. */
  readonly refusedBy?: Decider;
  readonly reason?: string;
}

/** Where in a conversation a call was made. */
export interface Turn {
  readonly session?: string;
  /** The span id of the prompt. */
  readonly prompt?: string;
  readonly basis?: Basis;
  readonly mode?: string;
}

/** A call that is still being put together from its records. */
export interface Call {
  readonly key: string;
  at: Location;
  readonly event: ImportedEvent;
  /** The arguments as they were first recorded, or as a gate replaced them. */
  args: unknown;
  readonly related: Location[];
  decision?: { at: Location; event: ImportedEvent; related: Location[]; basis?: Basis };
  /** More is expected, however long it takes. */
  held?: boolean;
  /** The log shows it under way, so it got past any prompt. */
  hasBegun?: boolean;
  isRewritten?: boolean;
}

export const REPEATED = 'repeats an earlier record';
export const NO_CALL = 'a result whose call is not in the file';

/** End events and denial lists trail a call's result, so this many answered calls stay open. */
const LINGER = 64;

/** Without the record's parsed value, which would otherwise stay in memory. */
export const place = ({ line, offset, length }: Location): Location => ({ line, offset, length });

export function timeOf(value: unknown): Time {
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

/** The text of a message or a result, which is a string, a list of blocks or any other value. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return content === undefined || content === null ? '' : canonicalJson(content);
  const texts = asArray(content).map(
    (block) =>
      asText(block) ?? asText(asObject(block).text) ?? asText(asObject(asObject(block).resource).text),
  );
  return texts.length === 1 ? (texts[0] ?? '') : texts.filter(Boolean).join('\n');
}

/** Whether two parsed values are equal. Most records of a call repeat its arguments, which need no second digest. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b))
    return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => isSameValue((a as JsonObject)[key], (b as JsonObject)[key]))
  );
}

/** Pairs calls with their results and decisions, and emits each call once. */
export class Ledger {
  private readonly open = new Map<string, Call>();
  /** By key, the digest of each call that was emitted. */
  private readonly closed = new Map<string, string | null | undefined>();
  private answered: Call[] = [];
  private serial = 0;

  constructor(
    private readonly out: Output,
    private readonly format: string,
    /** The product, which names the components. */
    public agent: string,
  ) {}

  /** Emits a prompt and returns its span id. One without an `id` is named by its text and its place in the file. */
  prompt(at: Location, id: string | undefined, fields: Omit<ImportedEvent, 'stage'>): string {
    const name = id ?? `${++this.serial}-${textDigest(fields.text?.slice(0, 200) ?? '').slice(0, 8)}`;
    const span = `${this.format}:${fields.session_id}:${name}`;
    const component = fields.origin === 'agent_generated' ? `${this.agent} sub-agent` : this.agent;
    this.out.emit(at, { stage: 'prompt', component, span_id: span, ...fields });
    return span;
  }

  find(session: string | undefined, id: string | undefined): Call | undefined {
    return id === undefined ? undefined : this.open.get(keyOf(session, id));
  }

  /** Why a record that names a call which is not open is ignored. */
  whyUnknown(session: string | undefined, id: string | undefined): Ignored {
    return id !== undefined && this.closed.has(keyOf(session, id)) ? REPEATED : NO_CALL;
  }

  /** Opens a call. Returns nothing if the log is replaying one, unless it `neverReplays`. */
  begin(
    at: Location,
    turn: Turn,
    call: { id?: string; name: string; args: unknown; time?: Time },
    neverReplays = false,
  ): Call | undefined {
    const { id, name, args, time } = call;
    const key = id === undefined ? `#${++this.serial}` : keyOf(turn.session, id);
    const fields = describeCall(name, args);
    const earlier = this.open.get(key);
    const isReused = earlier !== undefined || this.closed.has(key);
    if (isReused) {
      const isSame = fields.args_digest === (earlier ? earlier.event.args_digest : this.closed.get(key));
      if (isSame && !neverReplays && (key === id || earlier?.event.unanswered)) return undefined;
      if (earlier) this.close(earlier);
    }
    // Spelled out, since a spread gives every event a slow shape. The compiler sees to it that no field is left out.
    const event: ImportedEvent = {
      stage: 'tool',
      component: fields.server ?? `${this.agent} tools`,
      timestamp: time,
      session_id: turn.session,
      parent_id: turn.prompt,
      link_basis: turn.prompt ? turn.basis : undefined,
      mode: turn.mode,
      // A second call under one id must not be taken for a witness of the first.
      call_id: isReused ? undefined : id,
      details: isReused ? { reused_call_id: id } : undefined,
      witness: 'model',
      status: 'incomplete',
      unanswered: true,
      output: undefined,
      ended_at: undefined,
      operation: fields.operation,
      server: fields.server,
      target: fields.target,
      target_kind: fields.target_kind,
      other_targets: fields.other_targets,
      access: fields.access,
      privilege: fields.privilege,
      arguments: fields.arguments,
      args_digest: fields.args_digest,
      withheld: fields.withheld,
    } satisfies ImportedEvent & Record<keyof CallFields, unknown>;
    const opened = { key, at: place(at), event, args, related: [] };
    this.open.set(key, opened);
    return opened;
  }

  /** The span id by which a sub-agent's prompt names this call. */
  spanOf(call: Call): string {
    const { event } = call;
    event.span_id ??= `${this.format}:${event.session_id}:${event.call_id ?? `call-${++this.serial}`}`;
    return event.span_id;
  }

  relate(call: Call, at: Location): void {
    if (at.offset !== call.at.offset && at.offset !== call.related.at(-1)?.offset)
      call.related.push(place(at));
  }

  answer(call: Call, at: Location, outcome: Outcome, output?: string, time?: Time): void {
    const { event } = call;
    if (event.unanswered) this.answered.push(call);
    event.unanswered = false;
    event.status = outcome.status;
    event.output = output || event.output;
    event.ended_at = asText(time) ?? event.ended_at;
    this.relate(call, at);
    const { refusedBy, reason } = outcome;
    // Several records may state one refusal. The first that says who refused stands for them.
    const known = call.decision?.event.outcome === 'deny' ? call.decision.event.decided_by : undefined;
    if (refusedBy && (!known || (known === 'not_recorded' && refusedBy !== known)))
      this.decide(call, at, { outcome: 'deny', decided_by: refusedBy, reason_code: reason });
    if (this.answered.length < 2 * LINGER) return;
    for (const old of this.answered.splice(0, LINGER)) if (!old.held) this.close(old);
  }

  /**
   * Records the decision on a call. It gets no time: these logs stamp a call when it is proposed and a refusal when
   * it is reported, so comparing the two would show a clock fault that is not there.
   */
  decide(call: Call, at: Location, fields: Omit<ImportedEvent, 'stage'>, basis?: Basis): void {
    const { operation, server, target, target_kind, args_digest, session_id, mode, withheld } = call.event;
    const earlier = call.decision;
    const component = `${this.agent} permissions`;
    const about: ImportedEvent = {
      stage: 'decision',
      component,
      operation,
      server,
      target,
      target_kind,
      args_digest,
      session_id,
      mode,
      withheld,
    };
    call.decision = {
      at: place(at),
      event: Object.assign(about, fields),
      related: earlier ? [...earlier.related.slice(0, LINGER), earlier.at] : [],
      basis,
    };
  }

  /** Takes a record of how the call ran. If that differs from the proposal, the two become witnesses. */
  ranAs(call: Call, at: Location, name: string, args: unknown): void {
    const { event } = call;
    if (args !== undefined && !isSameValue(args, call.args)) {
      const fields = describeCall(name, args);
      if (event.args_digest && fields.args_digest !== event.args_digest) {
        const { span_id: _span, parent_id: _parent, witnesses = [], ...proposal } = event;
        event.witnesses = [...witnesses.slice(0, 1), { at: call.at, event: proposal }];
        call.at = place(at);
      }
      Object.assign(event, { withheld: undefined }, fields);
    }
    event.witness = 'client';
  }

  close(call: Call): void {
    if (this.open.get(call.key) !== call) return;
    const { event, decision } = call;
    this.open.delete(call.key);
    this.closed.set(call.key, event.args_digest);
    if (decision) {
      const span = `${this.spanOf(call)}:decision`;
      const { parent_id, link_basis } = event;
      // The call id would make a link firm that is only inferred.
      const call_id = decision.basis === 'time' ? undefined : event.call_id;
      this.out.emit(
        decision.at,
        Object.assign(decision.event, { span_id: span, parent_id, link_basis, call_id }),
        decision.related,
      );
      event.parent_id = span;
      event.link_basis = decision.basis;
    }
    this.out.emit(call.at, event, call.related);
  }

  finish(): void {
    for (const call of this.open.values()) this.close(call);
    this.answered = [];
  }
}

function keyOf(session: string | undefined, id: string): string {
  return isUniqueCallId(id) ? id : `${session} ${id}`;
}
