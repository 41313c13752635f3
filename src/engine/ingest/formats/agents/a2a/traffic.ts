import { asArray, asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import { textDigest } from '../../../calls/describe';
import type { Ignored, Output } from '../../../format';
import { type Carried, holdsMandate, readMandates } from '../ap2/carriage';
import { Purchases } from '../ap2/purchases';
import { cite, type Sighting } from '../sighting';
import { Cards } from './cards';
import { type Operation, type Part, partsOf, replyOf, webhookOf } from './dialects';
import { Handoff, type Hop } from './handoff';
import { nest } from './nesting';
import { findPatterns } from './patterns';

/** A request whose answers are awaited. */
export interface Asked {
  readonly operation: Operation;
  readonly hop: Hop;
  readonly handoff?: Handoff;
  /** The task that it asks about. */
  readonly taskId?: string;
}

/** A file lists only so many notices, and changing cards must not crowd out the rest. */
const MOST_NOTICES = 100;

/** The protocol behind every carrier: give it a file's requests and answers in order, and it emits their events. */
export class A2aTraffic {
  readonly cards: Cards;
  readonly purchases = new Purchases();
  private readonly handoffs: Handoff[] = [];
  /** The latest message to each task, under the task's id with and without its agent. */
  private readonly tasks = new Map<string, Handoff>();
  private readonly carried: Carried[] = [];

  constructor(private readonly out: Output) {
    let notices = 0;
    this.cards = new Cards((notice) => {
      if (notices++ < MOST_NOTICES) out.notice(notice);
    });
  }

  request(operation: Operation, params: JsonObject, hop: Hop): Asked {
    if (operation === 'webhook') {
      const url = webhookOf(params);
      const handoff = this.send([{ data: { url } }], hop);
      Object.assign(handoff, { operation: 'CreateTaskPushNotificationConfig', webhook: url });
      return { operation, hop, handoff };
    }
    if (operation !== 'send' && operation !== 'stream') return { operation, hop, taskId: asText(params.id) };
    const message = asObject(params.message ?? params.request);
    const handoff = this.send(partsOf(message), hop);
    handoff.messageId = asText(message.messageId);
    handoff.contextId = asText(message.contextId ?? params.sessionId);
    handoff.taskId = asText(message.taskId ?? params.id);
    handoff.continuesTask = handoff.taskId !== undefined;
    handoff.statedContext = handoff.contextId;
    if (handoff.continuesTask) handoff.previous = this.tasks.get(`${hop.agent} ${handoff.taskId}`);
    handoff.webhook = webhookOf(asObject(params.configuration ?? params.pushNotification));
    this.track(handoff);
    return { operation, hop, handoff };
  }

  /** Starts a hand-off from its content alone. */
  send(parts: readonly Part[], hop: Hop): Handoff {
    const handoff = new Handoff(this.handoffs.length, hop, parts);
    const card =
      this.cards.of(hop.address ?? hop.agent) ?? (hop.address ? this.cards.of(hop.agent) : undefined);
    this.handoffs.push(handoff);
    handoff.card = card;
    if (card && card.leads.length > 0) {
      handoff.observations.push(...card.leads);
      for (const { at } of [card.first ?? card, card]) cite(handoff, at);
    }
    this.carry(parts, hop, handoff, true);
    return handoff;
  }

  /** Takes a result or one item of a stream. With no request, it is a webhook's or a capture's first record. */
  result(asked: Asked | undefined, result: unknown, seen: Sighting): Ignored {
    if (asked?.operation === 'other') return "a private card or a webhook's settings";
    if (asked?.operation === 'list') {
      const poll: Asked = { operation: 'follow', hop: asked.hop };
      const reasons = asArray(asObject(result).tasks).map((task) => this.result(poll, task, seen));
      return reasons.includes(undefined) ? undefined : 'a list of tasks whose requests are not recorded';
    }
    if (asked?.operation === 'webhook') {
      asked.handoff?.end('completed', undefined, seen);
      return undefined;
    }
    const reply = replyOf(result);
    if (!reply) return 'an answer that is no task or message';
    const handoff =
      asked?.handoff ?? this.tasks.get(asked ? `${asked.hop.agent} ${reply.taskId}` : `${reply.taskId}`);
    const before = this.carried.length;
    for (const holder of [...reply.history, ...reply.artifacts, reply.message])
      if (holder) this.carry(partsOf(holder), seen, handoff, false);
    if (!handoff)
      return this.carried.length > before ? undefined : 'news of a task whose request is not recorded';
    const isNew = handoff.taskId === undefined;
    handoff.take(reply, seen);
    if (isNew) this.track(handoff);
    return undefined;
  }

  /** `session` is given where the file has its own idea of one. */
  finish(session: string = this.contentId()): void {
    nest(this.handoffs);
    findPatterns(this.handoffs);
    for (const handoff of this.handoffs) handoff.emit(this.out, session);
    readMandates(this.carried, this.purchases, this.out);
    this.purchases.emit(this.out, session);
  }

  private contentId(): string {
    const outline = this.handoffs.map(
      ({ digest, hop, output }) => `${digest.slice(0, 12)}${hop.time}${output.slice(-200)}`,
    );
    return `a2a-${textDigest(`${outline.join()} ${this.carried.length}`).slice(0, 16)}`;
  }

  private track(handoff: Handoff): void {
    const { taskId, hop } = handoff;
    if (taskId !== undefined) this.tasks.set(`${hop.agent} ${taskId}`, handoff).set(taskId, handoff);
  }

  /** Mandates are read at the end, when the context of the request that carried them is known. */
  private carry(parts: readonly Part[], seen: Sighting, handoff: Handoff | undefined, isSent: boolean): void {
    for (const { data } of parts)
      if (isObject(data) && holdsMandate(data))
        this.carried.push({ data, at: seen.at, time: seen.time, handoff, isSent });
  }
}
