import { isUniqueCallId } from '../../../model/call-ids';
import { asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { textDigest } from '../../calls/describe';
import {
  firstUse,
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import { ApprovalParts } from './chat-approvals';
import { approvalsOf, type Proposal, proposalsOf, type Result, resultsOf, statedStatus } from './chat-parts';
import { asModelMessage, hasUiCall } from './chat-ui';
import { APPROVAL_REQUEST, isHosted } from './codex-output';
import { type Call, Ledger, NO_CALL, place, REPEATED, type Turn, textOf } from './ledger';

const ID = 'chat-messages';
const ROLES = new Set(['system', 'developer', 'user', 'assistant', 'tool', 'function']);

class ChatReader implements JsonReader {
  private readonly ledger: Ledger;
  private readonly approvals: ApprovalParts;
  /** The refused calls whose result has been read. They have their status before that. */
  private readonly told = new WeakSet<Call>();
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
    this.approvals = new ApprovalParts(this.ledger);
  }

  read(record: JsonRecord): Ignored {
    const message = asModelMessage(record.value);
    const isInstruction = message.role === 'system' || message.role === 'developer';
    const [wrapper] = record.parents;
    if (wrapper !== this.wrapper || (!wrapper && message.role === 'system' && !this.wasInstruction))
      this.restart(wrapper);
    this.wasInstruction = isInstruction;
    this.position++;
    if (isInstruction) return 'standing instructions';
    if (message.type === 'mcp_approval_response') return this.readApproval(record);
    const proposals = proposalsOf(message);
    const approvals = approvalsOf(message);
    const results = resultsOf(message);
    if (proposals.length > 0) {
      this.nameSession(proposals[0].id ?? '');
      this.unanswered = message.role ? [] : this.unanswered.slice(-32);
    } else if (results.length + approvals.length === 0) {
      if (message.role !== 'user') return 'a message without a call';
      const prompt = {
        at: place(record),
        position: this.position,
        text: textOf(message.content ?? message.parts),
      };
      if (this.turn.session) return this.readPrompt(prompt);
      this.early.push(prompt);
      return undefined;
    }
    return firstUse([
      ...proposals.map((proposal, index) => this.readCall(record, proposal, index)),
      ...approvals.map((part) => this.approvals.read(record, this.turn.session, part)),
      ...results.map((result) => this.readResult(record, result)),
    ]);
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
    const { ledger, turn } = this;
    const { type, output, error, operation, approval_request_id: approval } = record.value;
    const asked = ledger.find(turn.session, asText(approval));
    const isAwaited = asked && (asked.event.unanswered || asked.event.status === 'denied');
    const call = isAwaited ? asked : (ledger.begin(record, turn, proposal, true) as Call);
    if (isAwaited) ledger.ranAs(call, record, proposal.name, proposal.args);
    if (asObject(operation).type === 'delete_file') call.event.privilege = 'delete';
    if (type === APPROVAL_REQUEST) ledger.decide(call, record, { pending: 'ask' });
    else if (isHosted(record.value))
      ledger.answer(call, record, { status: statedStatus(record.value) }, textOf(output ?? error));
    else this.unanswered.push(call);
    return undefined;
  }

  private readApproval(record: JsonRecord): Ignored {
    const { ledger, turn } = this;
    const { approval_request_id: id, approve, reason } = record.value;
    const call = ledger.find(turn.session, asText(id));
    if (!call) return ledger.whyUnknown(turn.session, asText(id));
    if (call.decision?.event.outcome) return REPEATED;
    if (approve === true) ledger.decide(call, record, { outcome: 'allow', decided_by: 'not_recorded' });
    else ledger.answer(call, record, { status: 'denied', refusedBy: 'not_recorded', reason: asText(reason) });
    return undefined;
  }

  private readResult(at: Location, result: Result): Ignored {
    const { session } = this.turn;
    const { id, name, text } = result;
    const fits = ({ event }: Call): boolean =>
      event.unanswered === true && (!name || name === event.operation);
    const call = id ? this.ledger.find(session, id) : this.unanswered.find(fits);
    if (!call) return id ? this.ledger.whyUnknown(session, id) : NO_CALL;
    const isRefused = call.event.status === 'denied';
    if (isRefused ? this.told.has(call) : !call.event.unanswered) return REPEATED;
    // The model may be told of a refusal as an error.
    this.ledger.answer(
      call,
      at,
      isRefused && result.status !== 'completed' ? { status: 'denied' } : result,
      text,
    );
    if (call.event.status === 'denied') this.told.add(call);
    return undefined;
  }
}

function isMessage({ value }: JsonRecord): boolean {
  if (ROLES.has(value.role as string))
    return 'content' in value || 'tool_calls' in value || 'function_call' in value || hasUiCall(value);
  return /^(?:function|custom_tool)_call(?:_output)?$/.test(asText(value.type) ?? '') && 'call_id' in value;
}

export const chatMessages: JsonFormat = {
  id: ID,
  title: 'Chat messages with tool calls',
  foundAt:
    'Exports and request bodies in the OpenAI chat, OpenAI Responses, Anthropic or Vercel AI SDK style: a list of messages, bare or under `messages`, `history` or `input`, or a `request` with its `response`.',
  carries: ['prompt', 'tool'],
  proves: 'What the model proposed and what it was told in return, in order.',
  cannotProve:
    'When anything happened, or any effect. Few of them say whether a call failed or was approved.',
  framing: 'json',
  containers: [
    'messages',
    'history',
    'input',
    'request.messages',
    'request.input',
    'body.messages',
    'body.input',
    'response.choices.message',
    'response.output',
  ],
  // Other formats hold messages too, and know more about them.
  detect: (records) => share(records, isMessage) * 0.6,
  open: (out) => new ChatReader(out),
};
