import { ensure } from '../../../model/arrays';
import type { Location } from '../../../model/source';
import { counted, quote } from '../../../model/text';
import type { CallFields } from '../../calls/describe';
import { type Ignored, type ImportedEvent, type Inherited, NOT_OWNED, type Output } from '../../format';
import { fingerprint } from '../effects/request';
import { type AgentEvent, agentEvent, type Product } from './agent-events';
import { byTime, epoch, type LogRecord, stamp } from './span';
import { textOf } from './values';

interface Session {
  readonly product: Product;
  readonly id?: string;
  readonly at: Location;
  readonly events: AgentEvent[];
  readonly sequence: Set<number>;
}

/** The events of one call. */
interface Exchange {
  readonly first: AgentEvent;
  readonly decisions: AgentEvent[];
  result?: AgentEvent;
  /** What joins the result to the decision, if no id does. */
  basis?: ImportedEvent['link_basis'];
  readonly mode?: string;
  readonly lastPrompt?: AgentEvent;
}

/** How many open decisions of a tool are searched for a result that has no id, so that pairing stays linear. */
const WINDOW = 64;

const isRefusal = (event: AgentEvent | undefined): boolean => event?.ruling?.outcome === 'deny';

/** Old versions write no call id: then the prompt, the tool's name and the order are what is left. */
function takeWaiting(waiting: Exchange[], result: AgentEvent): Exchange | undefined {
  waiting.splice(0, waiting.length - WINDOW);
  const fits = ({ first, result: answered }: Exchange): boolean =>
    !answered && !(first.callId && result.callId);
  const open = waiting.filter(fits);
  const alike = open.find(({ first }) => first.fields?.target === result.fields?.target);
  const exchange = alike ?? open[0];
  if (exchange) exchange.basis = alike && (open.length === 1 || result.fields?.target) ? 'order' : 'likeness';
  return exchange;
}

function exchangesOf(events: readonly AgentEvent[]): Exchange[] {
  const all: Exchange[] = [];
  const byId = new Map<string | undefined, Exchange>();
  const waiting = new Map<string, Exchange[]>();
  let mode: string | undefined;
  let lastPrompt: AgentEvent | undefined;
  for (const event of events) {
    if (event.kind === 'mode') mode = event.text;
    if (event.kind === 'prompt') lastPrompt = event;
    if (!event.fields) continue;
    const queue = ensure(waiting, `${event.promptId} ${event.fields.operation}`, () => []);
    let exchange = byId.get(event.callId);
    // A finished call's id that comes again is a model reusing it.
    if (exchange?.result && (event.kind === 'result' || exchange.decisions.length > 0)) exchange = undefined;
    if (event.kind === 'result') exchange ??= takeWaiting(queue, event);
    if (!exchange) {
      exchange = { first: event, decisions: [], mode, lastPrompt };
      all.push(exchange);
      if (event.callId) byId.set(event.callId, exchange);
      if (event.kind === 'decision' && !isRefusal(event)) queue.push(exchange);
    }
    if (event.kind === 'result') exchange.result = event;
    else exchange.decisions.push(event);
  }
  return all;
}

/** Codex writes a refusal as the call's result. */
const hasRun = (result: AgentEvent | undefined): boolean =>
  result?.succeeded === true &&
  result.status !== 'denied' &&
  !/^[\w ]{0,40}rejected by (?:the )?user/.test(result.text ?? '');

/** Codex asks again when its sandbox stops an approved command. Refusing that does not undo the first attempt. */
function governing({ decisions, result }: Exchange): AgentEvent | undefined {
  const approval = hasRun(result) ? undefined : decisions.findLast((event) => !isRefusal(event));
  return approval ?? decisions.at(-1) ?? (result?.ruling && result);
}

function statusOf(result: AgentEvent | undefined, decision: AgentEvent | undefined): ImportedEvent['status'] {
  if (isRefusal(decision) && !hasRun(result)) return 'denied';
  // What is refused after an approval is a second attempt. Without a decision, the text may be the tool's own.
  if (result?.status === 'denied') return decision ? 'failed' : 'incomplete';
  return result?.status;
}

/** What a decision says that it was about. A command stands for all the arguments only if the call had no others. */
function approvedIn(decision: AgentEvent, result: AgentEvent | undefined): CallFields {
  const fields = decision.fields as CallFields;
  if (decision === result) return { operation: fields.operation, withheld: ['args_digest', 'target'] };
  const isPlain = result?.command && result.command.args_digest === result.fields?.args_digest;
  return (isPlain && decision.command) || fields;
}

/** Gathers Claude Code's and Codex's log events, which exporters write in batches and out of order. */
export class Sessions {
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly out: Output,
    private readonly formatId: string,
  ) {}

  add(log: LogRecord, product: Product): Ignored {
    const id = textOf(log.attributes, ['session.id', 'conversation.id']);
    if (!this.out.owns(id)) return NOT_OWNED;
    const session = ensure(this.sessions, `${product} ${id}`, () => ({
      product,
      id,
      at: log.at,
      events: [],
      sequence: new Set<number>(),
    }));
    const sequence = Number(log.attributes['event.sequence']);
    if (Number.isInteger(sequence)) session.sequence.add(sequence);
    const event = agentEvent(log, product);
    if (!event) return 'an event that is no prompt, decision or tool result';
    session.events.push(event);
    return undefined;
  }

  /** Emits the events. Returns whether there was any session. */
  finish(): boolean {
    for (const session of this.sessions.values()) {
      this.emit(session);
      this.reportHoles(session);
    }
    return this.sessions.size > 0;
  }

  private emit({ product, id, events: recorded }: Session): void {
    const events = withoutRepeats(recorded.sort((a, b) => byTime(a.time, b.time) || a.sequence - b.sequence));
    const timeless = new Map(events.filter(({ time }) => !time).map((event, index) => [event, index]));
    const keyOf = (event: AgentEvent): string => {
      const { time, sequence, text, callId, fields } = event;
      if (time) return `${time.ms}.${time.ns}.${sequence}`;
      return `${timeless.get(event)}.${fingerprint(`${text} ${callId} ${fields?.arguments}`).slice(-8)}`;
    };
    const link = (kind: string, event: AgentEvent, own?: string): string =>
      `${this.formatId}:${id}:${kind}:${own ?? keyOf(event)}`;
    for (const event of events) {
      if (event.kind !== 'prompt') continue;
      this.out.emit(event.at, {
        stage: 'prompt',
        component: product,
        timestamp: epoch(event.time),
        span_id: link('prompt', event, event.promptId),
        session_id: id,
        principal: event.principal,
        origin: 'user_input',
        text: event.text,
        withheld: event.text === undefined ? ['text'] : undefined,
      });
    }

    const expectsDecisions = product === 'Claude Code' && events.some(({ kind }) => kind === 'decision');
    for (const [index, exchange] of exchangesOf(events).entries()) {
      const { first, result, lastPrompt, decisions } = exchange;
      const decision = governing(exchange);
      const fields = (result ?? first).fields as CallFields;
      const prompt = first.promptId ? first : lastPrompt;
      const common: Inherited = {
        trace_id: result?.traceId ?? first.traceId,
        parent_id: prompt && link('prompt', prompt, prompt.promptId),
        link_basis: prompt && !first.promptId ? 'order' : undefined,
        session_id: id,
        principal: first.principal,
      };
      const callId = first.callId ?? result?.callId;
      const key = `${callId ?? ''}.${index}`;
      // The duration of a call includes the wait for its approval.
      let start = result?.start ?? result?.time;
      if (decision) {
        const span_id = `${link('decision', first)}:${key}`;
        const others = decisions.filter((other) => other !== decision);
        const asked =
          others.length > 0
            ? { other_decisions: others.map((other) => other.ruling?.reason_code) }
            : undefined;
        this.out.emit(
          decision.at,
          {
            stage: 'decision',
            inherits: [common, approvedIn(decision, result), decision.ruling ?? {}],
            component: `${product} permissions`,
            timestamp: epoch(decision === result ? start : decision.time),
            span_id,
            // An id that only one side has must not make a guessed pairing look stated.
            call_id: decision.callId,
            details: asked,
          },
          others.map(({ at }) => at),
        );
        Object.assign(common, { parent_id: span_id, link_basis: exchange.basis });
        const isWithin = byTime(start, decision.time) < 0 && byTime(decision.time, result?.time) <= 0;
        if (!result || (decision !== result && isWithin)) start = decision.time;
      }
      const status = statusOf(result, decision);
      this.out.emit((result ?? first).at, {
        stage: 'tool',
        inherits: [common, fields],
        call_id: callId,
        component: fields.server ?? `${product} tools`,
        timestamp: epoch(start),
        ended_at: stamp(result?.time),
        span_id: `${link('tool', first)}:${key}`,
        witness: 'client',
        mode: exchange.mode,
        status: status ?? 'incomplete',
        unanswered: !status || undefined,
        output: result?.text,
        decision_expected: expectsDecisions || undefined,
      });
    }
  }

  private reportHoles({ product, id, at, sequence }: Session): void {
    const numbers = Float64Array.from(sequence).sort();
    const missing = numbers[numbers.length - 1] - numbers[0] + 1 - numbers.length;
    if (!(missing > 0)) return;
    const sentence = `The sequence numbers of ${product} session ${quote(id)} skip ${counted(missing, 'event')}, which may have been lost or filtered out.`;
    this.out.notice({ sentence, at });
  }
}

/** An exporter that retries delivers a batch twice. Events with no time or number cannot be told from real repeats. */
function withoutRepeats(events: readonly AgentEvent[]): AgentEvent[] {
  const seen = new Set<string>();
  return events.filter(({ kind, time, sequence, callId, fields, ruling }) => {
    if (!time || (fields && !callId && !sequence)) return true;
    const key = `${kind} ${time.ms} ${time.ns} ${sequence} ${callId} ${fields?.args_digest ?? fields?.target} ${ruling?.outcome}`;
    return seen.size < seen.add(key).size;
  });
}
