import { bisect } from '../../../model/arrays';
import { isUniqueCallId } from '../../../model/call-ids';
import type { Answer } from './answers';
import type { Call } from './calls';
import type { ToolResult } from './messages';
import { byStart } from './span';
import { inTimeOrder, type Step } from './tree';
import { namesOneTool, recordedCall, withholding } from './values';

/** How many calls without a proposal are searched, so that pairing stays linear. */
const MOST_HELD = 256;

const isLike = (a: Call['fields'], b: Call['fields']): boolean =>
  a.args_digest !== undefined && a.args_digest === b.args_digest && namesOneTool(a, b);

function soleWithoutArguments(calls: readonly Call[], fields: Call['fields']): Call | undefined {
  const [sole, ...more] = calls.filter((call) => !call.callId && namesOneTool(call.fields, fields));
  return more.length === 0 && sole?.fields.arguments === undefined ? sole : undefined;
}

/** A run that stops after a call may go on in another trace, which knows the call only by its proposal's id. */
function nameLastCalls(models: readonly Step[], calls: readonly Call[]): void {
  const latest = models.slice(-2);
  for (const call of calls) {
    const { proposed, step, fields } = call;
    if (call.callId || !proposed || !isUniqueCallId(proposed.callId) || !isLike(proposed.fields, fields))
      continue;
    if (!latest.some(({ facts }) => facts !== proposed.step.facts && byStart(facts, step.facts) >= 0))
      call.callId = proposed.callId;
  }
}

/** The answers that name their calls, and those whose order does. */
function answersByCall(steps: readonly Step[], models: readonly Step[]): Map<string, Call['answer']> {
  const byCall = new Map<string, Call['answer']>();
  const lastTool = models.at(-1)?.tool;
  const lastOfAnother = models.findLastIndex(({ tool }) => tool !== lastTool);
  for (const { facts, tool } of steps) {
    const { answers, at } = facts;
    if (!answers) continue;
    const next = bisect(models.length, (index) => byStart(models[index].facts, facts) >= 0);
    const held = models[next]?.facts.awaited ?? [];
    // The order says nothing if some calls needed no answer, or if the held ones may be a sub-agent's.
    const isInOrder = held.length === answers.length && tool === lastTool && next > lastOfAnother;
    answers.forEach((answer, index) => {
      const id = answer.callId ?? (isInOrder ? held[index].id : undefined);
      if (id && answer.ruling && !byCall.has(id)) byCall.set(id, { at, answer });
    });
  }
  return byCall;
}

/** Only a refusal that names its call can show that a span ran against it. A result that it did not cause voids it. */
function fits({ callId, ruling }: Answer, call: Call, result: ToolResult | undefined): boolean {
  if (ruling?.outcome !== 'deny') return true;
  if (call.steps.length > 0) return callId !== undefined;
  return (
    !callId || result?.status !== 'completed' || /"denied":true|execution-denied/.test(result.text ?? '')
  );
}

/**
 * A run that waits for an approval or for a client's result goes on in a new trace, whose first request ends with the
 * calls of the old one. Gives the calls of a trace their answers, and returns those that only such a request shows.
 */
export function resumedCalls(
  steps: readonly Step[],
  calls: readonly Call[],
  results: ReadonlyMap<string | undefined, ToolResult>,
): Call[] {
  const models = steps.filter(({ facts }) => facts.kind === 'model');
  const inOrder = inTimeOrder(models);
  nameLastCalls(inOrder, calls);
  if (!steps.some(({ facts }) => facts.awaited ?? facts.answers)) return [];
  const answers = answersByCall(steps, inOrder);
  const known = new Set<string | undefined>();
  for (const { facts } of models) for (const { callId } of facts.proposals ?? []) known.add(callId);

  const further: Call[] = [];
  let loose: Call[] | undefined;
  for (const step of models) {
    const { awaited = [] } = step.facts;
    for (const { id, name, args } of awaited) {
      if (known.has(id) || !isUniqueCallId(id)) continue;
      known.add(id);
      loose ??= calls.filter((call) => !call.proposed).slice(0, MOST_HELD);
      const fields = recordedCall(name, args);
      const call =
        loose.find(({ callId }) => callId === id) ??
        loose.find((call) => !call.callId && isLike(call.fields, fields)) ??
        (awaited.length <= MOST_HELD && awaited.filter((other) => other.name === name).length === 1
          ? soleWithoutArguments(loose, fields)
          : undefined);
      const result = results.get(id);
      const isRefused =
        result?.status === 'denied' || answers.get(id ?? '')?.answer.ruling?.outcome === 'deny';
      // A span that could not be paired may be this very call, which must not be counted twice.
      const isShown = loose.some((call) => !call.callId && namesOneTool(call.fields, fields));
      if (call) Object.assign(call, { callId: id, echo: step });
      else if (isRefused || (result && !isShown)) {
        // The history may hold the arguments with their defaults, which must not count against a call that ran.
        const shown = isRefused ? fields : withholding({ ...fields, args_digest: undefined }, 'args_digest');
        const key = `${step.node.id}-earlier-${further.length}`;
        further.push({ step, steps: [], fields: shown, key, callId: id, echo: step });
      }
    }
  }
  if (answers.size > 0) {
    for (const call of [...calls, ...further]) {
      const found = answers.get(call.callId ?? '');
      if (found && fits(found.answer, call, results.get(call.callId))) call.answer = found;
    }
  }
  return further;
}
