import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import { unwrapShell } from '../../calls/shell-words';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import {
  asEndEvent,
  codexMode,
  codexResult,
  isHosted,
  itemOutcome,
  refusal,
  responseCall,
  SPAWNS_AGENT,
  spawned,
} from './codex-output';
import { describeScript, scriptRefusal } from './codex-script';
import {
  type Call,
  Ledger,
  NO_CALL,
  type Outcome,
  REPEATED,
  type Time,
  type Turn,
  textOf,
  timeOf,
} from './ledger';

const ID = 'codex-rollout';
const TYPES = new Set(['session_meta', 'response_item', 'event_msg', 'turn_context', 'compacted']);
/** What Codex itself writes under the user's role. */
const INJECTED = /^\s*(?:<\/?[a-z_]+[ >]|# AGENTS\.md instructions|Warning: )/;
const NEW_TASK = 'Message Type: NEW_TASK\n';
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;

interface Thread {
  readonly id?: string;
  readonly parent?: string;
  readonly isSubAgent?: boolean;
  readonly forkedFrom?: string;
  readonly details?: JsonObject;
}

function threadOf(meta: JsonObject): Thread {
  const { subagent } = asObject(meta.source);
  return {
    id: asText(meta.id),
    parent: asText(asObject(asObject(subagent).thread_spawn).parent_thread_id ?? meta.parent_thread_id),
    isSubAgent: subagent !== undefined,
    forkedFrom: asText(meta.forked_from_id),
    details: { cwd: meta.cwd, version: meta.cli_version },
  };
}

class RolloutReader implements JsonReader {
  private readonly ledger: Ledger;
  private own: Thread = {};
  /** The file's own thread or, while a fork repeats its parent's history, the parent. */
  private thread: Thread = {};
  private turn: Turn = {};
  private sinceMeta = 0;
  /** A prompt is written twice, as an item and as an event. This is the kind that was read last, if it is unpaired. */
  private unpaired: unknown;
  /** The calls whose outcome an end event gave. It knows better than the text of the output. */
  private readonly ended = new WeakSet<Call>();
  /** The script of code mode that is running, until one of its commands turns out to have a record of its own. */
  private script: Call | undefined;
  /** The commands of the latest script that failed without a process. Their items do not say why. */
  private unstarted: Call[] = [];

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Codex');
  }

  read(record: JsonRecord): Ignored {
    const { type } = record.value;
    const payload = asObject(record.value.payload);
    this.sinceMeta++;
    if (type === 'response_item') return this.readItem(record, payload);
    if (type === 'event_msg') return this.readEvent(record, payload);
    if (type === 'session_meta') this.readMeta(threadOf(payload));
    else if (type === 'turn_context') {
      this.startTurn(payload);
      this.turn = { ...this.turn, mode: codexMode(payload.approval_policy, payload.sandbox_policy) };
    } else return `a line of type ${asText(type)?.slice(0, 40) ?? 'unknown'}`;
    return undefined;
  }

  finish(): void {
    this.endScript();
    this.ledger.finish();
  }

  private endScript(): void {
    if (this.script) describeScript(this.script);
    this.script = undefined;
  }

  private readMeta(thread: Thread): void {
    const { own } = this;
    if (thread.id === this.thread.id) return;
    const isCopied =
      this.sinceMeta === 1 && own.id !== undefined && (own.forkedFrom ?? own.parent) !== undefined;
    if (!isCopied) this.own = thread;
    if (!isCopied || TIME_ORDERED_ID.test(own.id ?? '')) this.enter(thread);
    this.sinceMeta = 0;
  }

  private enter(thread: Thread): void {
    this.thread = thread;
    this.turn = { session: thread.id };
    this.unpaired = undefined;
  }

  /** Ids begin with their time, so the copied history ends at the first turn that is younger than the thread. */
  private startTurn({ turn_id: id }: JsonObject): void {
    if (this.thread !== this.own && !(typeof id === 'string' && id < (this.own.id ?? '')))
      this.enter(this.own);
  }

  /** Copied history is stamped with the time of the copy. */
  private timeOf({ value }: JsonRecord): Time {
    return this.thread === this.own ? timeOf(value.timestamp) : undefined;
  }

  private readPrompt(record: JsonRecord, text: string): Ignored {
    const { type } = record.value;
    const isRepeat = this.unpaired !== undefined && this.unpaired !== type;
    this.unpaired = isRepeat ? undefined : type;
    return isRepeat ? REPEATED : this.beginTurn(record, text, this.thread.isSubAgent);
  }

  private beginTurn(record: JsonRecord, text: string, isByAgent: boolean | undefined): Ignored {
    const { timestamp } = record.value;
    const { id, parent, details } = this.thread;
    const prompt = this.ledger.prompt(record, asText(timestamp) && `${timestamp}-${this.sinceMeta}`, {
      timestamp: this.timeOf(record),
      session_id: id,
      parent_session: parent,
      origin: isByAgent ? 'agent_generated' : 'user_input',
      text,
      mode: this.turn.mode,
      details,
    });
    this.turn = { ...this.turn, prompt, basis: 'order' };
    return undefined;
  }

  private readItem(record: JsonRecord, item: JsonObject): Ignored {
    const { ledger, turn } = this;
    const time = this.timeOf(record);
    if (item.type === 'agent_message') {
      const text = textOf(item.content);
      if (text.startsWith(NEW_TASK)) return this.beginTurn(record, text, true);
    }
    if (item.role === 'user') {
      const typed = asArray(item.content).filter(
        (block) => !INJECTED.test(asText(asObject(block).text) ?? ''),
      );
      return typed.length > 0 ? this.readPrompt(record, textOf(typed)) : 'text that no person typed';
    }
    const proposed = responseCall(item);
    if (proposed) {
      this.unpaired = undefined;
      const call = ledger.begin(record, turn, {
        id: proposed.id,
        name: proposed.name,
        args: proposed.args,
        time,
      });
      if (proposed.name === 'exec' && item.type === 'custom_tool_call') {
        this.endScript();
        this.script = call;
        this.unstarted = [];
      }
      if (call && isHosted(item))
        ledger.answer(call, record, { status: item.status === 'failed' ? 'failed' : 'completed' });
      return call ? undefined : REPEATED;
    }
    if (!asText(item.type)?.endsWith('_output')) return 'a message without a call';
    const call = ledger.find(turn.session, asText(item.call_id));
    if (!call) return ledger.whyUnknown(turn.session, asText(item.call_id));
    if (call === this.script) this.endScript();
    const result = codexResult(item.output);
    if (result.status === 'failed') this.explainUnstarted(record, result.text);
    let outcome: Outcome = result;
    if (SPAWNS_AGENT.test(call.event.operation ?? '') && result.status === 'completed') {
      const child = spawned(result.text);
      call.event.child_session ??= asText(child.agent_id);
      if (Object.keys(child).length === 0) outcome = { status: 'failed' };
    }
    // The wording of a reviewer's refusal varies, so only a clean exit shows that the call ran in spite of it.
    if (call.event.status === 'denied' && !result.exitedWell && !outcome.refusedBy)
      outcome = { status: 'denied' };
    // A refusal also ends in a failed end event, and only the text tells the two apart.
    const isRefusal = outcome.status === 'denied' && call.event.status !== 'completed';
    if (this.ended.has(call) && !isRefusal) outcome = { status: call.event.status ?? undefined };
    else call.held = result.isRunning;
    ledger.answer(call, record, outcome, result.text, time);
    return undefined;
  }

  /** A script can write any error, so its words count only for a command that Codex itself shows never began. */
  private explainUnstarted(record: JsonRecord, output: string): void {
    const refused = this.unstarted.length === 1 && scriptRefusal(output);
    if (refused) this.ledger.answer(this.unstarted.pop() as Call, record, refused);
  }

  private readEvent(record: JsonRecord, event: JsonObject): Ignored {
    switch (event.type) {
      case 'user_message':
        return this.readPrompt(record, textOf(event.message));
      case 'item_completed': {
        const item = asObject(event.item);
        if (item.type === 'UserMessage') return this.readPrompt(record, textOf(item.content));
        const end = asEndEvent(item);
        return end ? this.readEnd(record, end) : 'a progress event';
      }
      case 'sub_agent_activity': {
        const end = asEndEvent({ ...event, type: 'SubAgentActivity', id: event.event_id });
        return end ? this.readEnd(record, end) : 'a progress event';
      }
      case 'task_started':
        this.startTurn(event);
        return 'a progress event';
      case 'guardian_assessment':
        return this.readAssessment(record, event);
      case 'exec_command_end':
      case 'patch_apply_end':
      case 'mcp_tool_call_end':
      case 'collab_agent_spawn_end':
        return this.readEnd(record, event);
      default:
        return 'a progress event';
    }
  }

  private readAssessment(record: JsonRecord, event: JsonObject): Ignored {
    if (event.status !== 'approved' && event.status !== 'denied') return 'a progress event';
    const call = this.ledger.find(this.turn.session, asText(event.target_item_id ?? event.id));
    if (!call) return NO_CALL;
    // A command may be reviewed after it has failed in the sandbox, so a denial does not say that it never ran.
    if (event.status === 'denied' && call.event.status !== 'denied' && !call.event.unanswered)
      return 'a review of a retry';
    this.ledger.decide(call, record, {
      outcome: event.status === 'approved' ? 'allow' : 'deny',
      decided_by: 'reviewer',
      reason_code: asText(event.rationale),
      details: { risk_level: event.risk_level },
    });
    if (event.status === 'denied') this.ledger.answer(call, record, { status: 'denied' });
    return undefined;
  }

  private readEnd(record: JsonRecord, event: JsonObject): Ignored {
    const { ledger, turn } = this;
    const id = asText(event.call_id);
    const time = this.timeOf(record);
    const ran = callAsRun(event);
    let call = ledger.find(turn.session, id);
    if (!call) {
      // A command that the person typed, or that a script of the model's ran, has no item of its own.
      if (!ran || ledger.whyUnknown(turn.session, id) === REPEATED)
        return ledger.whyUnknown(turn.session, id);
      call = ledger.begin(record, turn, { id, ...ran, time }) as Call;
      if (event.type === 'exec_command_end') {
        this.script = undefined;
        if (event.status === 'failed' && (event.exit_code ?? event.process_id) === undefined)
          this.unstarted.push(call);
      }
    } else if (ran && isAltered(call, event))
      ledger.ranAs(call, record, call.event.operation ?? '', ran.args);
    const server = asText(asObject(event.invocation).server);
    if (server && !call.event.server) Object.assign(call.event, { server, component: server });
    call.event.witness = 'client';
    call.event.child_session ??= asText(event.new_thread_id);
    call.held = false;
    this.ended.add(call);
    const outcome =
      call.event.status === 'denied' && !succeeded(event) ? { status: 'denied' as const } : endOutcome(event);
    ledger.answer(call, record, outcome, asText(event.aggregated_output), time);
    return undefined;
  }
}

function callAsRun(event: JsonObject): { name: string; args: unknown } | undefined {
  if (event.type === 'exec_command_end') return { name: 'exec_command', args: { command: event.command } };
  if (event.type === 'patch_apply_end')
    return { name: 'apply_patch', args: { paths: Object.keys(asObject(event.changes)) } };
  const { server, tool, arguments: args } = asObject(event.invocation);
  return tool ? { name: `mcp__${server}__${tool}`, args: args ?? {} } : undefined;
}

/** Whether an end event may show something else than was proposed. A shell of any name is no difference. */
function isAltered({ event: proposed }: Call, end: JsonObject): boolean {
  if (end.type !== 'exec_command_end') return end.type === 'mcp_tool_call_end';
  const words = asArray(end.command).map(String);
  if (proposed.target_kind !== 'command' || words.length === 0) return false;
  const isInShell = words.length === 3 && /^-l?c$/.test(words[1]) && words[2].trim() === proposed.target;
  return !isInShell && unwrapShell(words) !== proposed.target;
}

const succeeded = (end: JsonObject): boolean => endOutcome(end).status === 'completed';

function endOutcome(end: JsonObject): Outcome {
  if (end.status === 'declined') return { status: 'denied', refusedBy: 'not_recorded', reason: 'declined' };
  if (end.type === 'exec_command_end') return itemOutcome(end.status, end.exit_code);
  if (end.type === 'collab_agent_spawn_end') return { status: end.new_thread_id ? 'completed' : 'failed' };
  const { Ok: ok, Err: error } = asObject(end.result);
  const refused = refusal(asText(error));
  if (refused) return refused;
  if (/timed out/.test(asText(error) ?? '')) return { status: 'incomplete' };
  return {
    status: end.success === false || error !== undefined || asObject(ok).isError ? 'failed' : 'completed',
  };
}

export const codexRollout: JsonFormat = {
  id: ID,
  title: 'Codex rollout',
  foundAt: '`~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`. Each sub-agent has a file of its own.',
  carries: ['prompt', 'tool'],
  proves:
    'What was asked, each call as proposed and often as run, refusals, the standing policy, and who started a sub-agent.',
  cannotProve: 'That anyone approved a call, as approval requests are never written, or its effect.',
  framing: 'json',
  detect: (records) => share(records, ({ value }) => TYPES.has(value.type as string) && 'payload' in value),
  open: (out) => new RolloutReader(out),
};
