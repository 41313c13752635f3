import { ensure } from '../../../model/arrays';
import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { describeCall } from '../../calls/describe';
import {
  type Ignored,
  type ImportedEvent,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import { History, holdsHistory } from './codex-history';
import { codexMode } from './codex-output';
import { dropRetryReview, readReview } from './codex-reviews';
import { annotate, callOf, endItem } from './codex-thread-items';
import { type Call, isSameValue, Ledger, REPEATED, type Turn, textOf, timeOf } from './ledger';

const ID = 'codex-app-server';
const OWN_METHOD = /^(?:(?:thread|turn)\/(?:start|resume|completed)|item\/)/;
const NO_ACTION = 'a message without a call';
/** How many open MCP calls are searched for a request, so that pairing stays linear. */
const WINDOW = 64;

/** Recorders wrap each message under a key of their choice. */
function messageOf(value: JsonObject): JsonObject {
  if ('method' in value || 'result' in value) return value;
  return asObject(value.msg ?? value.message ?? value.payload ?? value.data ?? value.frame ?? value);
}

interface Question {
  readonly call: Call;
  /** The call as it was put to the approver. */
  readonly shown: Partial<ImportedEvent>;
}

class AppServerReader implements JsonReader {
  private readonly ledger: Ledger;
  private readonly history: History;
  private readonly threads = new Map<string | undefined, Turn>();
  /** By sub-agent thread, the thread that started it. */
  private readonly parents = new Map<string | undefined, string | undefined>();
  /** Threads whose prompt was read from `turn/start`, and will come back as an item. */
  private readonly echoes = new Set<string | undefined>();
  private readonly questions = new Map<unknown, Question>();
  /** The calls whose request may have been answered with an error. */
  private readonly errored = new WeakSet<Call>();
  /** By thread and server, the MCP calls under way that no request has been paired with, and their tools. */
  private readonly unasked = new Map<string, Map<Call, unknown>>();

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Codex');
    this.history = new History(this.ledger);
  }

  read(record: JsonRecord): Ignored {
    const message = messageOf(record.value);
    const params = asObject(message.params);
    const session = asText(params.threadId);
    switch (message.method) {
      case undefined:
        return this.readReply(record, message);
      case 'thread/turns/list':
      case 'thread/items/list':
        this.history.expect(message.id, session);
        return NO_ACTION;
      case 'turn/start':
        if (params.approvalPolicy)
          this.update(session, { mode: codexMode(params.approvalPolicy, params.sandboxPolicy) });
        this.echoes.add(session);
        return this.readPrompt(record, session, params.input, undefined);
      case 'thread/started': {
        const thread = asObject(params.thread);
        if (!thread.parentThreadId) return NO_ACTION;
        this.parents.set(asText(thread.id), asText(thread.parentThreadId));
        return undefined;
      }
      case 'item/started':
      case 'item/completed':
        return this.readItem(record, params, message.method === 'item/completed');
      case 'item/commandExecution/requestApproval':
        return this.readQuestion(record, message.id, params, 'commandExecution');
      case 'item/fileChange/requestApproval':
        return this.readQuestion(record, message.id, params, 'fileChange');
      case 'item/autoApprovalReview/completed':
        return readReview(this.ledger, record, params);
      case 'mcpServer/elicitation/request':
        return this.readElicitation(record, message.id, params);
      default:
        return NO_ACTION;
    }
  }

  finish(): void {
    this.ledger.finish();
  }

  private update(session: string | undefined, change: Turn): Turn {
    const turn = { ...this.threads.get(session), session, ...change };
    this.threads.set(session, turn);
    return turn;
  }

  private turnOf(session: string | undefined): Turn {
    return this.threads.get(session) ?? this.update(session, {});
  }

  private readPrompt(at: Location, session: string | undefined, content: unknown, time: unknown): Ignored {
    const prompt = this.ledger.prompt(at, undefined, {
      timestamp: timeOf(time),
      session_id: session,
      origin: this.parents.has(session) ? 'agent_generated' : 'user_input',
      parent_session: this.parents.get(session),
      text: textOf(content),
    });
    this.update(session, { prompt, basis: 'order' });
    return undefined;
  }

  private readItem(at: Location, params: JsonObject, isEnd: boolean): Ignored {
    const { ledger } = this;
    const item = asObject(params.item);
    const session = asText(params.threadId);
    if (item.type === 'userMessage') {
      if (!isEnd) return REPEATED;
      const isEcho = this.echoes.delete(session);
      if (!isEcho) this.readPrompt(at, session, item.content, params.completedAtMs);
      this.history.know(params.turnId, item, this.turnOf(session).prompt);
      return isEcho ? REPEATED : undefined;
    }
    const described = callOf(item);
    if (!described) return NO_ACTION;
    const id = asText(item.id);
    const time = timeOf(params.startedAtMs ?? params.completedAtMs);
    const open = isEnd ? ledger.find(session, id) : undefined;
    const call = open ?? ledger.begin(at, this.turnOf(session), { id, ...described, time });
    if (!call) return REPEATED;
    if (isEnd) {
      endItem(ledger, call, at, item, described, time, this.errored.has(call));
      dropRetryReview(ledger, call);
    }
    if (item.type === 'mcpToolCall') {
      const unasked = this.unaskedAt(session, item.server);
      if (isEnd) unasked.delete(call);
      else unasked.set(call, item.tool);
    }
    const child = annotate(call, item, described);
    if (child) this.parents.set(child, session);
    return undefined;
  }

  private readQuestion(at: Location, id: unknown, params: JsonObject, name: string): Ignored {
    // It is about one program or one connection of a command that is already running, and not about the command.
    if (params.approvalId || params.networkApprovalContext) return 'an approval of a step inside a command';
    const session = asText(params.threadId);
    const itemId = asText(params.itemId);
    const args = params.command ? { command: params.command, cwd: params.cwd } : undefined;
    const call =
      this.ledger.find(session, itemId) ??
      this.ledger.begin(at, this.turnOf(session), {
        id: itemId,
        name,
        args,
        time: timeOf(params.startedAtMs),
      });
    if (!call) return REPEATED;
    const withheld = args && !params.cwd ? ['args_digest'] : undefined;
    return this.ask(at, id, call, { name, args }, { withheld, details: { reason: params.reason } });
  }

  private unaskedAt(session: string | undefined, server: unknown): Map<Call, unknown> {
    return ensure(this.unasked, `${session} ${asText(server)}`, () => new Map());
  }

  /** The request to approve an MCP call names no item, so it counts only where a single call fits it. */
  private readElicitation(at: Location, id: unknown, params: JsonObject): Ignored {
    const { codex_approval_kind: kind, tool_name: tool, tool_params: args } = asObject(params._meta);
    if (kind !== 'mcp_tool_call') return NO_ACTION;
    const unasked = this.unaskedAt(asText(params.threadId), params.serverName);
    const open = unasked.size > WINDOW ? [] : [...unasked.keys()];
    const named = open.filter((call) => !tool || unasked.get(call) === tool);
    const fitting = named.length > 1 ? named.filter((call) => isSameValue(args, call.args)) : named;
    if (fitting.length !== 1) return 'an approval that fits no single call';
    const [call] = fitting;
    const name = `mcp__${params.serverName}__${unasked.get(call)}`;
    unasked.delete(call);
    return this.ask(at, id, call, { name, args }, { details: { reason: params.message } });
  }

  private ask(
    at: Location,
    id: unknown,
    call: Call,
    { name, args }: { name: string; args: unknown },
    { withheld, details }: Question['shown'],
  ): Ignored {
    // A request that has no arguments approves the item as it was announced.
    const {
      target,
      target_kind,
      args_digest,
      arguments: text,
    } = args && !isSameValue(args, call.args) ? describeCall(name, args) : call.event;
    const shown = { target, target_kind, args_digest, arguments: text, withheld, details };
    this.ledger.decide(call, at, { pending: 'ask', ...shown });
    this.questions.set(id, { call, shown });
    return undefined;
  }

  private readReply(at: Location, message: JsonObject): Ignored {
    const reply = asObject(message.result ?? message);
    if (!holdsHistory(reply)) return this.readResponse(at, message);
    const ignored = this.history.read(at, message.id, reply);
    return this.readResponse(at, message) && ignored;
  }

  /** Each side numbers its own requests, so a response is told by what it holds. */
  private readResponse(at: Location, { id, result, error }: JsonObject): Ignored {
    const question = this.questions.get(id);
    if (error && question) {
      // An error holds nothing to tell it by, so it is a refusal only if the item then ends without having run.
      this.errored.add(question.call);
      this.ledger.relate(question.call, at);
      return undefined;
    }
    const { action, decision, thread, approvalPolicy, sandbox } = asObject(result);
    if (isObject(thread) && approvalPolicy) {
      this.update(asText(thread.id), { mode: codexMode(approvalPolicy, sandbox) });
      return undefined;
    }
    const word = asText(decision ?? action) ?? Object.keys(asObject(decision))[0];
    if (!question || !word) return decision ? 'an answer whose request is not in the file' : NO_ACTION;
    this.questions.delete(id);
    const outcome = /^(?:accept|approved)/.test(word)
      ? 'allow'
      : /^(?:decline|cancel|denied|abort)/.test(word)
        ? 'deny'
        : undefined;
    // The embedding program answers, and the wire does not show whether it asked a person.
    this.ledger.decide(question.call, at, {
      outcome,
      decided_by: 'not_recorded',
      reason_code: word,
      ...question.shown,
    });
    return undefined;
  }
}

export const codexAppServer: JsonFormat = {
  id: ID,
  title: 'Codex app-server traffic',
  foundAt:
    'Captured by a program that embeds `codex app-server`: its messages, bare or wrapped, one a line. The history in a `thread/read` reply is read too.',
  carries: ['prompt', 'decision', 'tool'],
  proves:
    'That the command and directory, or the MCP tool and arguments, which were approved are the ones that Codex reports as run.',
  cannotProve:
    'That a person gave the answer, or any effect. Calls that the policy allows have no decision, and a history has no approvals and may leave out commands.',
  framing: 'json',
  detect(records): number {
    const isOwn = ({ value }: JsonRecord): boolean => {
      const message = messageOf(value);
      return (
        OWN_METHOD.test(asText(message.method) ?? '') || holdsHistory(asObject(message.result ?? message))
      );
    };
    // Its `initialize` looks like MCP's, so one method of its own must outweigh that.
    return share(records, isOwn) && 0.95;
  },
  open: (out) => new AppServerReader(out),
};
