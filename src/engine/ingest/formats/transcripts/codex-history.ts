import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { textDigest } from '../../calls/describe';
import type { Ignored } from '../../format';
import { annotate, callOf, endItem } from './codex-thread-items';
import { type Ledger, REPEATED, textOf, timeOf } from './ledger';

const isTurn = (value: unknown): boolean =>
  'status' in asObject(value) && Array.isArray(asObject(value).items);
const isListedItem = (value: unknown): boolean => 'turnId' in asObject(value) && 'item' in asObject(value);

/** Whether a reply has past turns: those of a thread that was read, resumed or forked, or a page of turns or items. */
export function holdsHistory({ thread, data }: JsonObject): boolean {
  const first = asArray(asObject(thread).turns ?? data)[0];
  return first !== undefined && (isTurn(first) || isListedItem(first));
}

interface Thread {
  readonly id?: string;
  readonly parent?: string;
}

/** Item ids are not kept in every history, so a prompt is known by its turn and its text. */
const promptKey = (turn: unknown, item: JsonObject): string =>
  `${asText(turn)}-${textDigest(textOf(item.content)).slice(0, 8)}`;

/** Reads the past turns that an app-server hands out. What the capture has shown already stays one event. */
export class History {
  /** The span of each prompt, by its key. */
  private readonly prompts = new Map<string, string | undefined>();
  /** By turn, the span of its latest prompt. */
  private readonly latest = new Map<unknown, string | undefined>();
  /** By request id, the thread that a page was asked of. */
  private readonly asked = new Map<unknown, string | undefined>();

  constructor(private readonly ledger: Ledger) {}

  expect(id: unknown, thread: string | undefined): void {
    this.asked.set(id, thread);
  }

  /** Notes a prompt that was read as it happened. */
  know(turn: unknown, item: JsonObject, span: string | undefined): void {
    this.prompts.set(promptKey(turn, item), span);
  }

  read(at: Location, id: unknown, reply: JsonObject): Ignored {
    const { id: own, parentThreadId, turns } = asObject(reply.thread);
    const thread = { id: asText(own) ?? this.asked.get(id), parent: asText(parentThreadId) };
    this.asked.delete(id);
    let isUsed = false;
    for (const entry of asArray(turns ?? reply.data).map(asObject)) {
      const items = isListedItem(entry) ? [entry.item] : asArray(entry.items);
      for (const item of items.map(asObject)) {
        const turn = entry.turnId ?? entry.id;
        const isNew =
          item.type === 'userMessage'
            ? this.readPrompt(at, thread, turn, item, entry.startedAt)
            : this.readCall(at, thread, turn, item);
        isUsed ||= isNew;
      }
    }
    return isUsed ? undefined : REPEATED;
  }

  private readPrompt(at: Location, thread: Thread, turn: unknown, item: JsonObject, start: unknown): boolean {
    const key = promptKey(turn, item);
    const isNew = !this.prompts.has(key);
    if (isNew) {
      const span = this.ledger.prompt(at, key, {
        timestamp: timeOf(item.startedAtMs ?? start),
        session_id: thread.id,
        origin: thread.parent ? 'agent_generated' : 'user_input',
        parent_session: thread.parent,
        text: textOf(item.content),
      });
      this.prompts.set(key, span);
    }
    this.latest.set(turn, this.prompts.get(key));
    return isNew;
  }

  private readCall(at: Location, { id: session }: Thread, turn: unknown, item: JsonObject): boolean {
    const { ledger } = this;
    const described = callOf(item);
    const id = asText(item.id);
    const open = ledger.find(session, id);
    if (!described || (open ? !open.event.unanswered : ledger.whyUnknown(session, id) === REPEATED))
      return false;
    const call =
      open ??
      ledger.begin(
        at,
        { session, prompt: this.latest.get(turn), basis: 'order' },
        { id, ...described, time: timeOf(item.startedAtMs) },
      );
    if (!call) return false;
    if (item.status !== 'inProgress') endItem(ledger, call, at, item, described, timeOf(item.completedAtMs));
    annotate(call, item, described);
    return true;
  }
}
