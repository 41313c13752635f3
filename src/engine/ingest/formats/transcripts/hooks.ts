import { ensure } from '../../../model/arrays';
import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { OUTCOMES, PENDING } from '../../../model/words';
import { describeCall } from '../../calls/describe';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import { claudeError, isTyped, STARTS_AGENT } from './claude-blocks';
import { codexResult, SPAWNS_AGENT, spawned } from './codex-output';
import {
  type Basis,
  type Call,
  isSameValue,
  Ledger,
  type Outcome,
  REPEATED,
  type Time,
  type Turn,
  textOf,
  timeOf,
} from './ledger';

const ID = 'agent-hooks';
const ABOUT_A_CALL = /^(?:PreToolUse|PermissionRequest|PermissionDenied|PostToolUse(?:Failure)?)$/;
/** How many unanswered calls of a session a payload without an id is compared with. */
const MOST_WAITING = 32;

/** A logging script may put the payload under a key of its own, beside a time. */
function payloadOf(value: JsonObject): JsonObject {
  if ('hook_event_name' in value && ('session_id' in value || 'tool_name' in value)) return value;
  return (
    Object.values(value).find(
      (inner): inner is JsonObject => isObject(inner) && 'hook_event_name' in inner,
    ) ?? value
  );
}

function responseText(response: unknown): string {
  const { stdout, stderr, file, content, result } = asObject(response);
  if (typeof stdout === 'string') return stderr ? `${stdout}\n${stderr}` : stdout;
  return textOf(asObject(file).content ?? content ?? result ?? response);
}

function outcomeOf(payload: JsonObject, text: string): Outcome {
  const response = asObject(payload.tool_response);
  if (payload.is_interrupt === true || response.interrupted === true) return { status: 'incomplete' };
  if (payload.hook_event_name === 'PostToolUseFailure')
    return { status: claudeError(text).status === 'incomplete' ? 'incomplete' : 'failed' };
  if (payload.turn_id && text.startsWith('Exit code: ')) return { status: codexResult(text).status };
  return { status: response.isError === true || response.success === false ? 'failed' : 'completed' };
}

class HookReader implements JsonReader {
  private readonly ledger: Ledger;
  /** The span of a prompt, by its id and by its session. */
  private readonly prompts = new Map<string | undefined, string>();
  private readonly waiting = new Map<string | undefined, Call[]>();
  /** The call that a hook's answer on a line of its own is taken to be about. */
  private last: Call | undefined;

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Claude Code');
  }

  read(record: JsonRecord): Ignored {
    const { value } = record;
    const payload = payloadOf(value);
    const event = asText(payload.hook_event_name);
    const answer = value.hookSpecificOutput ?? asObject(value.output ?? value.response).hookSpecificOutput;
    if (!event) {
      const isUsed =
        this.last?.event.unanswered && this.readAnswer(this.last, record, asObject(answer), 'time');
      return isUsed ? undefined : 'not a hook payload';
    }
    this.ledger.agent = 'turn_id' in payload ? 'Codex' : 'Claude Code';
    const time = timeOf(value.timestamp ?? value.ts ?? value.time ?? value.logged_at ?? payload.timestamp);
    if (event === 'UserPromptSubmit') return this.readPrompt(record, payload, time);
    if (!ABOUT_A_CALL.test(event)) return `a ${event.slice(0, 40)} payload`;

    const call = this.callOf(record, payload, time);
    if (!call) return REPEATED;
    this.last = call;
    if (event === 'PermissionRequest') this.ledger.decide(call, record, { pending: 'ask' }, 'order');
    else if (event === 'PermissionDenied')
      this.ledger.answer(
        call,
        record,
        { status: 'denied', refusedBy: 'reviewer', reason: asText(payload.reason) },
        '',
        time,
      );
    else if (event !== 'PreToolUse') this.readResult(call, record, payload, time);
    if (answer && call.event.unanswered) this.readAnswer(call, record, asObject(answer), undefined);
    return undefined;
  }

  finish(): void {
    this.ledger.finish();
  }

  private readPrompt(at: Location, payload: JsonObject, time: Time): Ignored {
    const text = textOf(payload.prompt);
    if (!isTyped(text)) return 'text that no person typed';
    const session = asText(payload.agent_id ?? payload.session_id);
    const span = this.ledger.prompt(at, undefined, {
      timestamp: time,
      session_id: session,
      origin: payload.agent_id ? 'agent_generated' : 'user_input',
      parent_session: payload.agent_id ? asText(payload.session_id) : undefined,
      text,
      mode: asText(payload.permission_mode),
      details: { cwd: payload.cwd, transcript_path: payload.transcript_path },
    });
    const id = asText(payload.prompt_id ?? payload.turn_id);
    this.prompts.set(session, span);
    if (id) this.prompts.set(id, span);
    return undefined;
  }

  private turnOf(payload: JsonObject, session: string | undefined): Turn {
    const id = asText(payload.prompt_id ?? payload.turn_id);
    const stated = id && this.prompts.get(id);
    const prompt = stated || this.prompts.get(session) || this.prompts.get(asText(payload.session_id));
    return { session, prompt, basis: stated ? undefined : 'order', mode: asText(payload.permission_mode) };
  }

  /** The call that a payload is about. Permission requests, and all payloads of older versions, have no id. */
  private callOf(at: Location, payload: JsonObject, time: Time): Call | undefined {
    const session = asText(payload.agent_id ?? payload.session_id);
    const id = asText(payload.tool_use_id);
    const name = asText(payload.tool_name) ?? 'unnamed tool';
    const waiting = ensure(this.waiting, session, () => []);
    if (payload.hook_event_name !== 'PreToolUse') {
      const known = this.ledger.find(session, id);
      if (known) return known.event.unanswered || known.event.status === 'denied' ? known : undefined;

      const alike = waiting.findLast(
        ({ event, args }) =>
          event.unanswered &&
          !(id && event.call_id) &&
          isSameValue(args, payload.tool_input) &&
          name.endsWith(event.operation ?? ''),
      );
      if (alike) {
        alike.event.call_id ??= id;
        return alike;
      }
    }
    const call = this.ledger.begin(at, this.turnOf(payload, session), {
      id,
      name,
      args: payload.tool_input,
      time,
    });
    while (waiting.length >= MOST_WAITING || waiting[0]?.event.unanswered === false) waiting.shift();
    if (call) waiting.push(call);
    return call;
  }

  private readResult(call: Call, at: Location, payload: JsonObject, time: Time): void {
    const name = asText(payload.tool_name) ?? 'unnamed tool';
    const text = asText(payload.error) ?? responseText(payload.tool_response);
    this.ledger.ranAs(call, at, name, payload.tool_input);
    if (STARTS_AGENT.test(name) || SPAWNS_AGENT.test(name)) {
      const child = spawned(payload.tool_response);
      call.event.child_session = asText(child.agent_id ?? child.agentId);
    }
    // A hook that replaced the input says so, and the call is then held to that decision and not to the proposal.
    if (call.decision?.event.arguments) call.event.witnesses = undefined;
    this.ledger.answer(call, at, outcomeOf(payload, text), text, time);
  }

  /** Returns whether the hook's answer holds a decision. */
  private readAnswer(call: Call, at: Location, answer: JsonObject, basis: Basis | undefined): boolean {
    const inner = asObject(answer.decision);
    const word = answer.permissionDecision ?? inner.behavior;
    const input = answer.updatedInput ?? inner.updatedInput;
    const outcome = OUTCOMES.find((known) => known === word);
    const pending = PENDING.find((known) => known === word);
    if (!outcome && !pending) return false;
    const { target, args_digest, arguments: args } = describeCall(call.event.operation ?? '', input);
    const fields = {
      outcome,
      pending,
      ...(input ? { target, args_digest, arguments: args } : {}),
      decided_by: 'hook',
      reason_code: asText(answer.permissionDecisionReason ?? inner.message),
    } as const;
    this.ledger.decide(call, at, fields, basis);
    if (word === 'deny' && !basis) this.ledger.answer(call, at, { status: 'denied' });
    return true;
  }
}

export const hooks: JsonFormat = {
  id: ID,
  title: 'Claude Code and Codex hook payloads',
  foundAt: 'Wherever a hook script saved its input: JSON Lines, an array or single files.',
  carries: ['prompt', 'tool'],
  proves:
    "Each call as proposed and as run, that permission was asked for, automatic refusals, and a hook's logged answer.",
  cannotProve:
    'When anything happened, unless the script added a time; what a person answered; or any effect.',
  framing: 'json',
  detect: (records) => share(records, ({ value }) => typeof payloadOf(value).hook_event_name === 'string'),
  open: (out) => new HookReader(out),
};
