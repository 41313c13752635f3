import { ensure } from '../../../model/arrays';
import { asObject, asText, canonicalJson, isObject, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import { elapsed, parseTime } from '../../../model/time';
import { textDigest } from '../../calls/describe';
import type { Ignored, JsonReader, JsonRecord, Output, ReadOptions } from '../../format';
import { placeOf } from '../otel/span';
import { checkChain, checkFinalHead, type Entry } from './chain';
import { emitSessions } from './emit';
import { provenanceIn } from './lineage';
import { keptPayload } from './payload';
import { bodyName, readings, signedInput } from './recipes';
import { unsigned, Verifier } from './signatures';
import { type Answer, HELLO, type Message, nameOf, PING, type Session, Sessions, type Step } from './step';

const ACS_METHOD = /^(?:steps\/|protocols\/|wrapped:|agbom\/|handshake\/hello$|system\/ping$)/;
/** A JSON-RPC id this long is unique in the file. Shorter ones repeat across sessions. */
const UNIQUE_ID = 20;
/** How far back among the open requests that share a JSON-RPC id an answer looks for its own. */
const MOST_SHARING = 256;

const envelopeOf = (line: JsonObject): JsonObject => ('envelope' in line ? asObject(line.envelope) : line);

export function isWireRecord(line: JsonObject): boolean {
  const { method, params, result } = envelopeOf(line);
  if (isObject(params)) return ACS_METHOD.test(asText(method) ?? '') || 'acs_version' in params;
  const body = asObject(result);
  return 'acs_version' in body || 'methods_evaluated' in body || 'methods_evaluated' in line;
}

/** A request that awaits its answer. Only now is its whole message kept. */
interface Exchange {
  readonly step: Step;
  readonly session: Session;
  readonly envelope: JsonObject;
  readonly rpcId: string;
  readonly recordedAt?: string;
}

interface Ledger {
  readonly entries: Entry[];
  readonly byId: Map<string | undefined, Step>;
  /** By side: whether it signs anything, and what it left unsigned. */
  readonly sides: Record<'agent' | 'guardian', { signs: boolean; bare: [Message, () => string][] }>;
}

/** Reads requests and answers: bare, in a Guardian's envelope log, or in a gateway's transcript. */
export class WireReader implements JsonReader {
  private readonly sessions = new Sessions();
  private readonly ledgers = new Map<Session, Ledger>();
  private readonly verifier: Verifier;
  private readonly open = new Map<string, Exchange[]>();
  private readonly openByRequest = new Map<string | undefined, Exchange>();
  private readonly orphans: Step[] = [];
  private last: Exchange | undefined;
  private lastAnswer: JsonObject | undefined;
  private writer = 'wire';

  constructor(
    private readonly out: Output,
    options: ReadOptions,
  ) {
    this.verifier = new Verifier(options.keys);
  }

  read(record: JsonRecord): Ignored {
    const { value: line } = record;
    const at = placeOf(record);
    const envelope = envelopeOf(line);
    const inOrder = 'dir' in line;
    if (envelope !== line) this.writer = inOrder ? 'gateway' : 'guardian';
    if (line.envelope === null && line.dir === 'resp') return this.failure(at, line);
    if (Array.isArray(line.envelope)) {
      for (const member of line.envelope) this.message(at, asObject(member), asText(line.recorded_at), false);
      return undefined;
    }
    // A host stores the ServerHello of a session as a file of its own.
    if ('methods_evaluated' in line) return this.response(at, { result: line }, undefined, false);
    return this.message(at, envelope, asText(line.recorded_at), inOrder);
  }

  finish(): void {
    this.verifier.finish(this.out);
    for (const { entries, sides } of this.ledgers.values()) {
      for (const { signs, bare } of Object.values(sides)) {
        if (signs) for (const [message, subject] of bare) message.checks.push(unsigned(subject()));
      }
      checkChain(entries, this.orphans);
    }
    this.ledgers.clear();
    const { byId } = this.sessions;
    for (const { steps } of byId.values()) {
      for (const step of steps) {
        const child = step.method === 'steps/subagentStop' && asText(step.payload.subagent_session_id);
        if (child) checkFinalHead(step, byId.get(child)?.steps ?? []);
      }
    }
    emitSessions(this.sessions, this.writer, this.out);
  }

  private message(
    at: Location,
    envelope: JsonObject,
    recordedAt: string | undefined,
    inOrder: boolean,
  ): Ignored {
    const isRequest = 'params' in envelope || ('method' in envelope && 'jsonrpc' in envelope);
    if (isRequest) return this.request(at, envelope, recordedAt);
    if ('result' in envelope || 'error' in envelope) return this.response(at, envelope, recordedAt, inOrder);
    throw new InputError('the record holds no ACS request or response');
  }

  private ledger(session: Session): Ledger {
    return ensure(this.ledgers, session, () => ({
      entries: [],
      byId: new Map(),
      sides: { agent: { signs: false, bare: [] }, guardian: { signs: false, bare: [] } },
    }));
  }

  private request(at: Location, envelope: JsonObject, recordedAt: string | undefined): Ignored {
    const method = asText(envelope.method) ?? '';
    const params = asObject(envelope.params);
    const metadata = asObject(params.metadata);
    const session = this.sessions.get(asText(metadata.session_id));
    session.agent ??= asText(metadata.agent_name) ?? asText(metadata.agent_id);
    const { entries, byId } = this.ledger(session);

    const id = asText(params.request_id);
    const { texts, complete } = readings(canonicalJson(params));
    const hashes = texts.map(textDigest);
    const earlier = id === undefined ? undefined : byId.get(id);
    // The oldest way of wrapping MCP has no payload: the parameters are the message.
    const payload = isObject(params.payload) ? params.payload : params;
    const step: Step = {
      at,
      checks: [],
      method,
      id,
      payload: keptPayload(method, payload),
      timestamp: asText(params.timestamp) ?? recordedAt,
      turn: asText(metadata.turn_id),
      principal:
        asText(asObject(metadata.user_context).user_id) ?? asText(asObject(metadata.service_identity).id),
      data: provenanceIn(payload),
      requestHash: hashes[0],
      answer: undefined,
      failure: undefined,
      repeats: earlier?.requestHash === hashes[0] && earlier.method === method ? earlier : undefined,
    };
    session.steps.push(step);
    if (!earlier) byId.set(id, step);
    if (method !== HELLO && method !== PING) {
      entries.push({
        step,
        hashes,
        timestamp: params.timestamp,
        complete,
        seenHead: asText(asObject(metadata.session_state).chain_hash),
      });
    }
    this.verify(envelope, step, step, session);

    const exchange = { step, session, envelope, rpcId: asText(envelope.id) ?? '', recordedAt };
    ensure(this.open, exchange.rpcId, () => []).push(exchange);
    if (id) this.openByRequest.set(id, exchange);
    this.last = exchange;
    return undefined;
  }

  /** Takes the open request that an answer belongs to: by both ids, else by the one that is sure enough. */
  private claim(rpcId: string, body: JsonObject, inOrder: boolean): Exchange | undefined {
    const id = asText(body.request_id);
    const sharing = rpcId ? (this.open.get(rpcId) ?? []).slice(-MOST_SHARING) : [];
    const latest = this.last?.step.answer ? undefined : this.last;
    const isHello = 'negotiated_version' in body;
    const found =
      id === undefined
        ? (sharing.at(-1) ?? (inOrder || (isHello && latest?.step.method === HELLO) ? latest : undefined))
        : (sharing.findLast(({ step }) => step.id === id) ??
          this.openByRequest.get(id) ??
          (rpcId.length >= UNIQUE_ID || (inOrder && sharing.at(-1) === latest) ? sharing.at(-1) : undefined));
    if (!found) return undefined;
    const list = this.open.get(found.rpcId) ?? [];
    list.splice(list.lastIndexOf(found), 1);
    if (list.length === 0) this.open.delete(found.rpcId);
    if (this.openByRequest.get(found.step.id) === found) this.openByRequest.delete(found.step.id);
    return found;
  }

  private response(
    at: Location,
    envelope: JsonObject,
    recordedAt: string | undefined,
    inOrder: boolean,
  ): Ignored {
    const body = asObject(envelope[bodyName(envelope)]);
    const result = 'result' in envelope ? body : undefined;
    const exchange = this.claim(asText(envelope.id) ?? '', body, inOrder);
    const { lastAnswer } = this;
    this.lastAnswer = envelope;
    if (!exchange && lastAnswer && signedInput(lastAnswer) === signedInput(envelope))
      return 'an answer logged twice';

    const [sent, answered] = [exchange?.recordedAt, recordedAt].map((time) =>
      time ? parseTime(time) : undefined,
    );
    const answer: Answer = {
      at,
      checks: [],
      result,
      elapsedMs: sent && answered && elapsed(sent, answered),
    };
    const id = asText(body.request_id);
    const session = exchange?.session ?? this.sessions.get(asText(asObject(body.metadata).session_id));
    const method = 'methods_evaluated' in body ? HELLO : 'an unlogged step';
    const step: Step = exchange?.step ?? {
      at,
      checks: [],
      method,
      id,
      payload: {},
      timestamp: recordedAt,
      isOrphan: true,
    };
    if (!exchange) session.steps.push(step);
    if (!exchange && result?.chain_hash) this.orphans.push(step);
    step.answer = answer;
    this.verify(envelope, answer, step, session);
    // The answer is held until the file ends, and a post-quantum signature is most of its size.
    if (body.signature) body.signature = undefined;
    if (!exchange) return undefined;

    if (!result) step.failure ??= { at, cause: `error ${asText(body.code) ?? 'without a code'}` };
    else if (id && step.id && id !== step.id) step.failure ??= { at, cause: 'response_binding_mismatch' };
    const bound = asText((result ?? asObject(body.data)).x_acs_lab_request_sha256);
    if (bound) this.verifier.bind(exchange.envelope, bound, answer, nameOf(step));
    return undefined;
  }

  private failure(at: Location, line: JsonObject): Ignored {
    const discards = asText(line.discards);
    const step = this.last && (discards ? this.ledger(this.last.session).byId.get(discards) : this.last.step);
    if (!step || (step.answer && !discards)) return 'a failure of a request that is not in the file';
    step.failure = { at, cause: asText(line.cause) ?? 'no answer' };
    return undefined;
  }

  private verify(envelope: JsonObject, message: Message, step: Step, session: Session): void {
    const subject = subjectOf(step, message);
    const side = this.ledger(session).sides[message === step ? 'agent' : 'guardian'];
    const signing = {
      session: step.isOrphan && !session.id ? undefined : session.id,
      timestamp: step.timestamp,
      subject,
    };
    if (this.verifier.verify(envelope, message, signing)) side.signs = true;
    // Pings, errors and, under older texts, the handshake need no signature.
    else if (step.method !== PING && step.method !== HELLO && !('error' in envelope))
      side.bare.push([message, subject]);
  }
}

/** Made apart from the reader, so that the closure keeps no envelope alive. */
function subjectOf(step: Step, message: Message): () => string {
  return () => (message === step ? nameOf(step) : `the answer to ${nameOf(step)}`);
}
