import { ensure } from '../../../model/arrays';
import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { OUTCOMES, PENDING } from '../../../model/words';
import { noteChange } from '../../calls/changed';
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
import { codexResult, exitOutcome, SPAWNS_AGENT, spawned } from './codex-output';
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
import { rewrite } from './rewrites';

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

/** Codex reports only what such a command printed, which can pass for any exit code. */
const isCodexCommand = (payload: JsonObject): boolean => 'turn_id' in payload && payload.tool_name === 'Bash';
/** The call ran, and whether it succeeded is not recorded. */
const RAN: Outcome = { status: 'incomplete' };

function outcomeOf(payload: JsonObject, text: string): Outcome {
  const response = asObject(payload.tool_response);
  if (payload.is_interrupt === true || response.interrupted === true) return { status: 'incomplete' };
  if (payload.hook_event_name === 'PostToolUseFailure')
    return { status: claudeError(text).status === 'incomplete' ? 'incomplete' : 'failed' };
  if (isCodexCommand(payload))
    return typeof response.exit_code === 'number' ? exitOutcome(response.exit_code) : RAN;
  if (payload.turn_id && text.startsWith('Exit code: ')) return { status: codexResult(text).status };
  return { status: response.isError === true || response.success === false ? 'failed' : 'completed' };
}

class HookReader implements JsonReader {
  private readonly ledger: Ledger;
  /** The span of a prompt, by its id and by its session. */
  private readonly prompts = new Map<string | undefined, string>();
  private readonly waiting = new Map<string | undefined, Call[]>();
  /** The calls that a `PreToolUse` payload opened. */
  private readonly announced = new WeakSet<Call>();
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

    if (payload.parent_tool_use_id && this.readInnerPatch(record, payload, time)) return undefined;
    const call = this.callOf(record, payload, time);
    if (!call) return REPEATED;
    this.last = call;
    if (event === 'PermissionRequest') this.readRequest(call, record, payload);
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
      const asked =
        payload.hook_event_name === 'PermissionRequest' && this.askedAbout(waiting, name, payload);
      if (asked) return asked;
    }
    const call = this.ledger.begin(at, this.turnOf(payload, session), {
      id,
      name,
      args: payload.tool_input,
      time,
    });
    while (waiting.length >= MOST_WAITING || waiting[0]?.event.unanswered === false) waiting.shift();
    if (call) waiting.push(call);
    if (call && payload.hook_event_name === 'PreToolUse') this.announced.add(call);
    return call;
  }

  /**
   * A request that matches no waiting call is still about an announced one: its hook may have been logged after the
   * result, or another hook may have replaced the input.
   */
  private askedAbout(waiting: readonly Call[], name: string, payload: JsonObject): Call | undefined {
    if (payload.tool_use_id) return undefined;
    const fitting = waiting.filter(
      (call) => !call.decision && this.announced.has(call) && name.endsWith(call.event.operation ?? ''),
    );
    const { args_digest } = describeCall(name, payload.tool_input);
    return (
      fitting.findLast(({ event }) => event.args_digest === args_digest) ??
      fitting.findLast(({ event }) => event.unanswered)
    );
  }

  private readRequest(call: Call, at: Location, payload: JsonObject): void {
    this.ledger.decide(call, at, { pending: 'ask' }, 'order');
    // It shows other arguments than the call has, so it cannot be held to those.
    if (call.decision && !isSameValue(payload.tool_input, call.args))
      call.decision.event.withheld = ['args_digest', 'target'];
  }

  /** Codex applies a patch that a command holds by itself, and reports it in place of the command's result. */
  private readInnerPatch(at: Location, payload: JsonObject, time: Time): boolean {
    const session = asText(payload.agent_id ?? payload.session_id);
    const call = this.ledger.find(session, asText(payload.parent_tool_use_id));
    const patch = asText(asObject(payload.tool_input).command)?.trim();
    if (payload.tool_name !== 'apply_patch' || !patch || !call?.event.target?.includes(patch)) return false;
    const text = responseText(payload.tool_response);
    if (payload.hook_event_name === 'PostToolUse')
      this.ledger.answer(call, at, outcomeOf(payload, text), text, time);
    else if (payload.hook_event_name === 'PermissionRequest')
      this.ledger.decide(call, at, { pending: 'ask' });
    else this.ledger.relate(call, at);
    return true;
  }

  private readResult(call: Call, at: Location, payload: JsonObject, time: Time): void {
    const name = asText(payload.tool_name) ?? 'unnamed tool';
    const text = asText(payload.error) ?? responseText(payload.tool_response);
    this.ledger.ranAs(call, at, name, payload.tool_input);
    if (STARTS_AGENT.test(name) || SPAWNS_AGENT.test(name)) {
      const child = spawned(payload.tool_response);
      call.event.child_session = asText(child.agent_id ?? child.agentId);
    }
    const asked = call.decision?.event;
    if (asked?.pending && !asked.decided_by && call.event.witnesses) {
      noteChange(
        call.event,
        'The call ran with other arguments than were proposed. Permission was asked for in between, and the answer, which may replace them, is not recorded.',
      );
      asked.withheld = ['args_digest', 'target'];
    }
    const outcome = outcomeOf(payload, text);
    if (outcome === RAN) call.event.withheld = [...(call.event.withheld ?? []), 'status'];
    this.ledger.answer(call, at, outcome, text, time);
  }

  /** Returns whether the hook's answer holds a decision or a new input. */
  private readAnswer(call: Call, at: Location, answer: JsonObject, basis: Basis | undefined): boolean {
    const inner = asObject(answer.decision);
    const word = answer.permissionDecision ?? inner.behavior;
    const input = answer.updatedInput ?? inner.updatedInput;
    const outcome = OUTCOMES.find((known) => known === word);
    const pending = PENDING.find((known) => known === word);
    if (isObject(input) && word !== 'deny') {
      if (basis) noteChange(call.event, 'A hook seems to have replaced the arguments of this call.');
      else rewrite(call, input, 'A hook');
    }
    if (!outcome && !pending) return isObject(input);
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
    'When anything happened, unless the script added a time; what a person answered; whether a command of Codex succeeded; or any effect.',
  framing: 'json',
  detect: (records) => share(records, ({ value }) => typeof payloadOf(value).hook_event_name === 'string'),
  open: (out) => new HookReader(out),
};
