import { isUniqueCallId } from '../../../model/call-ids';
import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { textDigest } from '../../calls/describe';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import { hasResults } from './claude-blocks';
import { codexResult, isHosted, responseCall } from './codex-output';
import { type Call, Ledger, NO_CALL, place, REPEATED, type Turn, textOf } from './ledger';

const ID = 'chat-messages';
const ROLES = new Set(['system', 'developer', 'user', 'assistant', 'tool', 'function']);

interface Proposal {
  readonly id?: string;
  readonly name: string;
  readonly args: unknown;
}

function proposalsOf(message: JsonObject): Proposal[] {
  const item = responseCall(message);
  if (item) return [item];
  if (message.role !== 'assistant') return [];
  const blocks = asArray(message.content).filter((block) => asObject(block).type === 'tool_use');
  const legacy = isObject(message.function_call) ? [message.function_call] : [];
  return [...asArray(message.tool_calls), ...blocks, ...legacy].map(asObject).map((call) => {
    const { name, arguments: args, input, args: parsed } = asObject(call.function ?? call.custom ?? call);
    return { id: asText(call.id), name: asText(name) ?? 'unnamed tool', args: args ?? input ?? parsed };
  });
}

class ChatReader implements JsonReader {
  private readonly ledger: Ledger;
  private wrapper: JsonObject | undefined;
  private position = 0;
  private turn: Turn = {};
  /** Prompts wait for the first call, which helps to name the session. */
  private early: { at: Location; position: number; text: string }[] = [];
  private unanswered: Call[] = [];
  /** A log of requests repeats the conversation so far in each. These are its messages, with a prompt's span. */
  private readonly seen = new Map<string, string>();
  private readonly sessions = new Map<string, number>();
  private wasInstruction = true;

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Chat agent');
  }

  read(record: JsonRecord): Ignored {
    const message = record.value;
    const isInstruction = message.role === 'system' || message.role === 'developer';
    const [wrapper] = record.parents;
    if (wrapper !== this.wrapper || (!wrapper && message.role === 'system' && !this.wasInstruction))
      this.restart(wrapper);
    this.wasInstruction = isInstruction;
    this.position++;
    if (isInstruction) return 'standing instructions';
    if (message.role === 'tool' || message.role === 'function' || asText(message.type)?.endsWith('_output')) {
      const ids = asArray(message.tool_call_ids);
      const all = ids.length > 0 ? ids : [message.tool_call_id ?? message.call_id];
      return firstUse(all.map((id) => this.readResult(record, asText(id), message)));
    }
    if (message.role === 'user' && hasResults(message.content)) {
      const blocks = asArray(message.content)
        .map(asObject)
        .filter(({ type }) => type === 'tool_result');
      return firstUse(blocks.map((block) => this.readResult(record, asText(block.tool_use_id), block)));
    }
    if (message.role === 'user') {
      const prompt = { at: place(record), position: this.position, text: textOf(message.content) };
      if (this.turn.session) return this.readPrompt(prompt);
      this.early.push(prompt);
      return undefined;
    }
    const proposals = proposalsOf(message);
    if (proposals.length === 0) return 'a message without a call';
    this.nameSession(proposals[0].id ?? '');
    this.unanswered = message.role ? [] : this.unanswered.slice(-32);
    return firstUse(proposals.map((proposal, index) => this.readCall(record, proposal, index)));
  }

  finish(): void {
    this.nameSession('');
    this.ledger.finish();
  }

  private restart(wrapper: JsonObject | undefined): void {
    this.nameSession('');
    this.wrapper = wrapper;
    this.position = 0;
    this.turn = {};
    this.unanswered = [];
  }

  /** These logs name no session, so it is made from the first prompt and the first call's id. */
  private nameSession(callId: string): void {
    if (this.turn.session) return;
    let session = `chat-${textDigest(`${callId} ${this.early[0]?.text.slice(0, 1000)}`).slice(0, 16)}`;
    if (!isUniqueCallId(callId)) {
      const count = (this.sessions.get(session) ?? 0) + 1;
      this.sessions.set(session, count);
      if (count > 1) session += `-${count}`;
    }
    this.turn = { session };
    for (const prompt of this.early.splice(0)) this.readPrompt(prompt);
  }

  private readPrompt({ at, position, text }: ChatReader['early'][number]): Ignored {
    const { session } = this.turn;
    const key = `${session} ${position} ${text.length} ${text.slice(0, 64)}`;
    const known = this.seen.get(key);
    const prompt =
      known ?? this.ledger.prompt(at, undefined, { session_id: session, origin: 'user_input', text });
    this.seen.set(key, prompt);
    this.turn = { session, prompt, basis: 'order' };
    return known ? REPEATED : undefined;
  }

  private readCall(record: JsonRecord, proposal: Proposal, index: number): Ignored {
    const key = `${this.turn.session} ${this.position}.${index} ${proposal.id}`;
    if (this.seen.has(key)) return REPEATED;
    this.seen.set(key, '');
    const call = this.ledger.begin(record, this.turn, proposal, true) as Call;
    const { output, error, status } = record.value;
    if (isHosted(record.value))
      this.ledger.answer(
        call,
        record,
        { status: error || status === 'failed' ? 'failed' : 'completed' },
        textOf(output ?? error),
      );
    else this.unanswered.push(call);
    return undefined;
  }

  private readResult(at: Location, id: string | undefined, result: JsonObject): Ignored {
    const { session } = this.turn;
    const fits = ({ event }: Call): boolean =>
      event.unanswered === true && (!result.name || result.name === event.operation);
    const call = id ? this.ledger.find(session, id) : this.unanswered.find(fits);
    if (!call) return id ? this.ledger.whyUnknown(session, id) : NO_CALL;
    if (!call.event.unanswered) return REPEATED;
    if (result.output === undefined) {
      const status = result.is_error === true || result.status === 'error' ? 'failed' : 'completed';
      this.ledger.answer(call, at, { status }, textOf(result.content));
    } else {
      const outcome = codexResult(result.output);
      this.ledger.answer(call, at, outcome, outcome.text);
    }
    return undefined;
  }
}

/** A message is used if any of its parts is. */
function firstUse(parts: readonly Ignored[]): Ignored {
  return parts.includes(undefined) ? undefined : parts[0];
}

function isMessage({ value }: JsonRecord): boolean {
  if (ROLES.has(value.role as string))
    return 'content' in value || 'tool_calls' in value || 'function_call' in value;
  return /^(?:function|custom_tool)_call(?:_output)?$/.test(asText(value.type) ?? '') && 'call_id' in value;
}

export const chatMessages: JsonFormat = {
  id: ID,
  title: 'Chat messages with tool calls',
  foundAt:
    'Exports and request bodies in the OpenAI chat, OpenAI Responses or Anthropic style: a list of messages, bare or under `messages` or `history`.',
  carries: ['prompt', 'tool'],
  proves: 'What the model proposed and what it was told in return, in order.',
  cannotProve: 'When anything happened, whether a call failed or was approved, or its effect.',
  framing: 'json',
  containers: ['messages', 'history', 'request.messages', 'body.messages'],
  // Other formats hold messages too, and know more about them.
  detect: (records) => share(records, isMessage) * 0.6,
  open: (out) => new ChatReader(out),
};
