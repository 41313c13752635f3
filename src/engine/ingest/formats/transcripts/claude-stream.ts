import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
  type TextRecord,
} from '../../format';
import { hasResults, isTyped, readBlocks, STARTS_AGENT } from './claude-blocks';
import { type Call, isSameValue, Ledger, NO_CALL, REPEATED, type Turn, textOf, timeOf } from './ledger';
import { rewrite } from './rewrites';

const ID = 'claude-stream';
const TYPES = new Set(['system', 'assistant', 'user', 'result', 'stream_event']);

/** A call that starts a sub-agent, whose lines then name it as `parent_tool_use_id`. */
interface Delegation {
  readonly call: Call;
  readonly text?: string;
  prompt?: string;
}

class StreamReader implements JsonReader {
  private readonly ledger: Ledger;
  private readonly sessions = new Map<string | undefined, Turn>();
  private readonly delegations = new Map<string, Delegation>();
  /** By request id, the calls that the embedding program was asked about. */
  private readonly asked = new Map<unknown, Call>();
  /** A refusal in free text looks like a failure until the closing list of denials. */
  private failed: Call[] = [];
  private session: string | undefined;
  private cwd: string | undefined;

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Claude Code');
  }

  read(record: JsonRecord): Ignored {
    const line = record.value;
    if (line.type === 'stream_event') return 'a fragment of a streamed message';
    this.enter(asText(line.session_id));
    if (line.subtype === 'init') this.cwd = asText(line.cwd);
    switch (line.type) {
      case 'user':
      case 'assistant':
        return this.readMessage(record);
      case 'system':
        if (line.subtype === 'permission_denied') return this.readDenial(record, line);
        if (!line.permissionMode) return 'a status line';
        this.update({ mode: asText(line.permissionMode) });
        return undefined;
      case 'result': {
        const denials = asArray(line.permission_denials).map((denial) =>
          this.readDenial(record, asObject(denial)),
        );
        for (const call of this.failed) this.ledger.close(call);
        this.failed = [];
        return denials.includes(undefined) ? undefined : 'the summary of a run';
      }
      case 'tool_progress': {
        const call = this.ledger.find(this.session, asText(line.tool_use_id));
        if (call) call.hasBegun = true;
        return 'a status line';
      }
      case 'control_request':
        return this.readQuestion(record);
      case 'control_response':
        return this.readAnswer(record);
      default:
        return `a line of type ${asText(line.type)?.slice(0, 40) ?? 'unknown'}`;
    }
  }

  /** A CI log has the job's own output between the records. A line with a record's key is a broken record. */
  stray({ text }: TextRecord): Ignored {
    if (text.includes('"session_id"')) throw new InputError('the line is not a JSON object');
    return 'other output of the job';
  }

  finish(): void {
    this.ledger.finish();
  }

  /** The first prompt is sent before the session has an id. */
  private enter(session: string | undefined): void {
    if (session === undefined || session === this.session) return;
    const early = this.session === undefined ? this.sessions.get(undefined) : undefined;
    this.session = session;
    if (early) this.update({ prompt: early.prompt, basis: early.basis });
  }

  private update(change: Turn): Turn {
    const turn = { ...this.sessions.get(this.session), session: this.session, ...change };
    this.sessions.set(this.session, turn);
    return turn;
  }

  private readMessage(record: JsonRecord): Ignored {
    const line = record.value;
    const { content } = asObject(line.message);
    const parent = asText(line.parent_tool_use_id);
    const delegation = parent ? this.delegations.get(parent) : undefined;
    let turn = this.sessions.get(this.session) ?? this.update({});
    if (delegation) {
      const { call, text } = delegation;
      delegation.prompt ??= this.ledger.prompt(call.at, `${parent}:prompt`, {
        timestamp: call.event.timestamp,
        session_id: this.session,
        origin: 'agent_generated',
        parent_id: this.ledger.spanOf(call),
        text,
      });
    }
    if (parent) turn = { ...turn, prompt: delegation?.prompt, basis: undefined };
    if (line.type === 'assistant' || hasResults(content))
      return readBlocks(this.ledger, record, line, turn, this.note);

    const text = textOf(content);
    if (parent || line.isSynthetic || line.isMeta || !isTyped(text)) return 'text that no person typed';
    const fields = {
      timestamp: timeOf(line.timestamp),
      session_id: this.session,
      origin: 'user_input',
      text,
    } as const;
    this.update({ prompt: this.ledger.prompt(record, asText(line.uuid), fields), basis: 'order' });
    return undefined;
  }

  private readonly note = (call: Call, block: JsonObject): void => {
    if (call.event.status === 'failed' || call.event.status === 'not_started') {
      call.held = true;
      this.failed.push(call);
    }
    if (!STARTS_AGENT.test(call.event.operation ?? '')) return;
    const id = asText(block.id);
    if (id) {
      this.ledger.spanOf(call);
      this.delegations.set(id, { call, text: asText(asObject(block.input).prompt) });
    } else if (this.delegations.get(String(block.tool_use_id))?.prompt) {
      // Its sub-agent is in this stream, so no file of its own is missing.
      call.event.child_session = undefined;
    }
  };

  private readDenial(at: Location, denial: JsonObject): Ignored {
    const id = asText(denial.tool_use_id);
    let call = this.ledger.find(this.session, id);
    if (!call && this.ledger.whyUnknown(this.session, id) === REPEATED) return REPEATED;
    const turn = this.sessions.get(this.session) ?? this.update({});
    call ??= this.ledger.begin(at, turn, {
      id,
      name: asText(denial.tool_name) ?? 'unnamed tool',
      args: denial.tool_input,
    });
    if (!call) return REPEATED;
    if (call.event.status === 'completed')
      this.ledger.decide(call, at, { outcome: 'deny', decided_by: 'not_recorded' });
    else this.ledger.answer(call, at, { status: 'denied', refusedBy: 'not_recorded' });
    return undefined;
  }

  private readQuestion(record: JsonRecord): Ignored {
    const request = asObject(record.value.request);
    if (request.subtype !== 'can_use_tool') return 'a control message';
    const call = this.ledger.find(this.session, asText(request.tool_use_id));
    if (!call) return NO_CALL;
    this.ledger.decide(call, record, { pending: 'ask' });
    this.asked.set(record.value.request_id, call);
    return undefined;
  }

  private readAnswer(record: JsonRecord): Ignored {
    const response = asObject(record.value.response);
    const { behavior, updatedInput, message } = asObject(response.response);
    const call = this.asked.get(response.request_id);
    if (!call || (behavior !== 'allow' && behavior !== 'deny')) return 'a control message';
    this.asked.delete(response.request_id);
    const isReplaced =
      behavior === 'allow' && !isSameInput(asObject(call.args), asObject(updatedInput), this.cwd);
    if (isReplaced && rewrite(call, updatedInput, 'The permission step')) this.ledger.relate(call, record);
    this.ledger.decide(call, record, {
      outcome: behavior,
      decided_by: 'not_recorded',
      reason_code: asText(message),
    });
    if (behavior === 'deny' && call.event.unanswered) this.ledger.answer(call, record, { status: 'denied' });
    return undefined;
  }
}

/** An answer with no input leaves the call as it is, and Claude Code makes a path absolute before it asks. */
function isSameInput(proposed: JsonObject, answered: JsonObject, cwd = ''): boolean {
  if (Object.keys(answered).length === 0 || isSameValue(proposed, answered)) return true;
  const [was, is] = [asText(proposed.file_path), asText(answered.file_path)];
  return (
    Boolean(was && is?.endsWith(`/${was}`) && is.startsWith(cwd.replace(/\/?$/, '/'))) &&
    isSameValue({ ...proposed, file_path: is }, answered)
  );
}

function isStreamLine({ value }: JsonRecord): boolean {
  if (!('session_id' in value) || 'parentUuid' in value || !TYPES.has(value.type as string)) return false;
  return 'subtype' in value || 'parent_tool_use_id' in value || 'content' in asObject(value.message);
}

export const claudeStream: JsonFormat = {
  id: ID,
  title: 'Claude Code stream-json',
  foundAt:
    'The output of `claude -p --output-format stream-json`, of the Agent SDK, and of CI jobs that run them.',
  carries: ['tool'],
  proves:
    'Each call with its own result, refusals, and the standing mode. Newer versions also say which rule, mode or hook decided.',
  cannotProve:
    'What was asked, unless the input side was captured too; that a person answered for the embedding program; or any effect.',
  framing: 'json',
  detect: (records) => share(records, isStreamLine),
  open: (out) => new StreamReader(out),
};
