import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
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
import { codexMode, exitOutcome, SPAWNS_AGENT } from './codex-output';
import { type Call, isSameValue, Ledger, type Outcome, REPEATED, type Turn, textOf, timeOf } from './ledger';

const ID = 'codex-app-server';
const OWN_METHOD = /^(?:(?:thread|turn)\/(?:start|resume|completed)|item\/)/;
const NO_ACTION = 'a message without a call';

/** Recorders wrap each message under a key of their choice. */
function messageOf(value: JsonObject): JsonObject {
  if ('method' in value || 'result' in value) return value;
  return asObject(value.msg ?? value.message ?? value.payload ?? value.data ?? value.frame ?? value);
}

function callOf(item: JsonObject): { name: string; args: unknown } | undefined {
  switch (item.type) {
    case 'commandExecution':
      return { name: item.type, args: { command: item.command, cwd: item.cwd } };
    case 'fileChange': {
      const changes = asArray(item.changes).map(asObject);
      // The server lists the changes in no fixed order.
      changes.sort((a, b) => (String(a.path) < String(b.path) ? -1 : 1));
      return { name: item.type, args: { files: changes } };
    }
    case 'mcpToolCall':
      return { name: `mcp__${item.server}__${item.tool}`, args: item.arguments ?? {} };
    case 'dynamicToolCall':
      return { name: asText(item.tool) ?? item.type, args: item.arguments ?? {} };
    case 'collabAgentToolCall':
      return { name: asText(item.tool) ?? item.type, args: undefined };
    case 'webSearch':
      return { name: item.type, args: item.query ? { query: item.query } : undefined };
    case 'imageView':
      return { name: item.type, args: { path: item.path } };
    default:
      return undefined;
  }
}

function outcomeOf(item: JsonObject, { decision }: Call): Outcome {
  // A refused item may also end as failed, with no process behind it.
  const hasExited = typeof item.exitCode === 'number' && item.exitCode >= 0;
  if (decision?.event.outcome === 'deny' && item.status === 'failed' && !hasExited)
    return { status: 'denied' };
  if (item.status === 'declined') return { status: 'denied', refusedBy: 'not_recorded', reason: 'declined' };
  if (item.status === 'inProgress') return { status: 'incomplete' };
  const outcome = exitOutcome(item.exitCode);
  return item.status === 'failed' && outcome.status === 'completed' ? { status: 'failed' } : outcome;
}

interface Question {
  readonly call: Call;
  /** The call as it was put to the approver. */
  readonly shown: Partial<ImportedEvent>;
}

class AppServerReader implements JsonReader {
  private readonly ledger: Ledger;
  private readonly threads = new Map<string | undefined, Turn>();
  /** By sub-agent thread, the thread that started it. */
  private readonly parents = new Map<string | undefined, string | undefined>();
  /** Threads whose prompt was read from `turn/start`, and will come back as an item. */
  private readonly echoes = new Set<string | undefined>();
  private readonly questions = new Map<unknown, Question>();

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Codex');
  }

  read(record: JsonRecord): Ignored {
    const message = messageOf(record.value);
    const params = asObject(message.params);
    const session = asText(params.threadId);
    switch (message.method) {
      case undefined:
        return this.readResponse(record, message);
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
      if (!isEnd || this.echoes.delete(session)) return REPEATED;
      return this.readPrompt(at, session, item.content, params.completedAtMs);
    }
    const described = callOf(item);
    if (!described) return NO_ACTION;
    const id = asText(item.id);
    const time = timeOf(params.startedAtMs ?? params.completedAtMs);
    const open = isEnd ? ledger.find(session, id) : undefined;
    const call = open ?? ledger.begin(at, this.turnOf(session), { id, ...described, time });
    if (!call) return REPEATED;
    if (isEnd) {
      ledger.ranAs(call, at, described.name, described.args);
      const output =
        item.aggregatedOutput ?? asObject(item.result).content ?? item.contentItems ?? item.error;
      ledger.answer(call, at, outcomeOf(item, call), textOf(output), time);
    }
    if (item.type === 'fileChange') {
      const deletes = asArray(item.changes).some(
        (change) => asObject(asObject(change).kind).type === 'delete',
      );
      call.event.privilege = deletes ? 'delete' : undefined;
    }
    const child = SPAWNS_AGENT.test(described.name) && asText(asArray(item.receiverThreadIds)[0]);
    if (child) {
      call.event.child_session = child;
      this.parents.set(child, session);
    }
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
    // A request that names no command approves the item as it was announced.
    const {
      target,
      target_kind,
      args_digest,
      arguments: text,
    } = args && !isSameValue(args, call.args) ? describeCall(name, args) : call.event;
    const withheld = args && !params.cwd ? ['args_digest'] : undefined;
    const shown = {
      target,
      target_kind,
      args_digest,
      arguments: text,
      withheld,
      details: { reason: params.reason },
    };
    this.ledger.decide(call, at, { pending: 'ask', ...shown });
    this.questions.set(id, { call, shown });
    return undefined;
  }

  /** Each side numbers its own requests, so a response is told by what it holds. */
  private readResponse(at: Location, { id, result }: JsonObject): Ignored {
    const { decision, thread, approvalPolicy, sandbox } = asObject(result);
    if (isObject(thread) && approvalPolicy) {
      this.update(asText(thread.id), { mode: codexMode(approvalPolicy, sandbox) });
      return undefined;
    }
    const word = asText(decision) ?? Object.keys(asObject(decision))[0];
    const question = word && this.questions.get(id);
    if (!question) return word ? 'an answer whose request is not in the file' : NO_ACTION;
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
  foundAt: 'Captured by a program that embeds `codex app-server`: its messages, bare or wrapped, one a line.',
  carries: ['prompt', 'decision', 'tool'],
  proves: 'That the command and directory which were approved are the ones that Codex reports as run.',
  cannotProve: 'That a person gave the answer, or any effect. Calls that the policy allows have no decision.',
  framing: 'json',
  detect(records): number {
    const isOwn = ({ value }: JsonRecord): boolean => OWN_METHOD.test(asText(messageOf(value).method) ?? '');
    // Its `initialize` looks like MCP's, so one method of its own must outweigh that.
    return share(records, isOwn) && 0.95;
  },
  open: (out) => new AppServerReader(out),
};
