import { ensure } from '../../../model/arrays';
import { asObject, asText, type JsonObject } from '../../../model/json';
import { formatDuration } from '../../../model/time';
import { type Outcome, outcomeIn, type Request, requestIn } from './payload';
import { type Answer, type Failure, HELLO, type Session, SPAWN, type Step, verdictOf } from './step';

/** One tool call: its request, its result, or both. */
export interface Call {
  /** The request's step or, if that is not in the file, the result's. */
  readonly step: Step;
  readonly request?: Request;
  /** The ServerHello in force. */
  readonly terms: JsonObject;
  /** Further steps that belong to it: repeats, second results, the resolution of a deferral. */
  readonly others: Step[];
  answer?: Answer;
  failure?: Failure;
  result?: { readonly step: Step; readonly outcome: Outcome; readonly isGuess?: boolean };
  childSession?: string;
}

/** The agent cannot have waited for an answer that took longer than the negotiated timeout. */
function lateness({ answer, method }: Step, terms: JsonObject): Failure | undefined {
  const config = asObject(terms.timeout_config);
  const limit = Number(asObject(config.per_method_ms)[method] ?? config.default_ms);
  const took = answer?.elapsedMs ?? Number(asObject(answer?.result?.metadata).evaluation_duration_ms);
  if (!answer || !(limit > 0 && took > limit)) return undefined;
  return {
    at: answer.at,
    cause: `an answer after ${formatDuration(took)}, with a timeout of ${formatDuration(limit)}`,
  };
}

/** Groups a session's steps into calls, and returns the call of each step that has one. */
export function callsOf({ steps }: Session): Map<Step, Call> {
  const calls = new Map<Step, Call>();
  const byRef = new Map<string | undefined, Call>();
  /** By tool name, the calls without a result: those that may run, and those that were denied. */
  const waiting = new Map<string | undefined, [Call[], Call[]]>();
  let terms: JsonObject = {};
  const join = (call: Call, step: Step): void => {
    call.others.push(step);
    calls.set(step, call);
  };

  const addRequest = (step: Step, request: Request): void => {
    const childSession = asText(step.payload.subagent_session_id);
    const starter = step.method === SPAWN ? byRef.get(asText(step.payload.parent_step_id) ?? '') : undefined;
    if (starter && !starter.childSession && verdictOf(step) !== 'deny') {
      starter.childSession = childSession;
      join(starter, step);
      return;
    }
    const failure = step.failure ?? lateness(step, terms);
    const call: Call = { step, request, terms, others: [], answer: step.answer, failure, childSession };
    calls.set(step, call);
    if (request.ref) byRef.set(request.ref, call);
    ensure(waiting, request.name, (): [Call[], Call[]] => [[], []])[
      verdictOf(step) === 'deny' && !failure ? 1 : 0
    ].push(call);
  };

  const latest = (list: Call[] = []): Call | undefined => {
    while (list.at(-1)?.result) list.pop();
    return list.pop();
  };
  const addResult = (step: Step, outcome: Outcome): void => {
    const [open, denied] = waiting.get(outcome.name) ?? [];
    const stated = outcome.ref ? byRef.get(outcome.ref) : latest(open);
    // Without a reference, a result that fits only a denied call may as well be that of a call which was not logged.
    const guessed = outcome.ref || stated ? undefined : latest(denied);
    const call = stated ?? guessed ?? { step, terms, others: [] };
    if (call.result) call.others.push(step);
    else call.result = { step, outcome, isGuess: call === guessed };
    calls.set(step, call);
  };

  // A result may stand before its request: exporters write a span when it ends.
  const referring: [Step, Outcome][] = [];
  for (const step of steps) {
    const { answer, repeats } = step;
    const deferred = asText(asObject(answer?.result?.defer_resolution).deferred_request_id);
    const earlier = repeats ? calls.get(repeats) : deferred ? byRef.get(deferred) : undefined;
    if (step.method === HELLO) terms = serverHello(step) ?? terms;
    else if (earlier && earlier.step !== step) {
      join(earlier, step);
      const settles = deferred || (repeats === earlier.step && !earlier.answer?.result);
      if (settles && answer?.result) Object.assign(earlier, { answer, failure: step.failure });
    } else if (!repeats) {
      const [request, outcome] = [requestIn(step), outcomeIn(step)];
      if (request) addRequest(step, request);
      else if (outcome?.ref && !byRef.has(outcome.ref)) referring.push([step, outcome]);
      else if (outcome) addResult(step, outcome);
    }
  }
  for (const [step, outcome] of referring) addResult(step, outcome);
  return calls;
}

/** An early adapter wraps the ServerHello in a decision. */
export function serverHello({ answer }: Step): JsonObject | undefined {
  const result = asObject(answer?.result);
  return [result, asObject(result.payload)].find(
    (body) => 'negotiated_version' in body || 'methods_evaluated' in body,
  );
}
