import { ensure } from '../../../model/arrays';
import { isUniqueCallId } from '../../../model/call-ids';
import type { Location } from '../../../model/source';
import type { CallFields } from '../../calls/describe';
import type { Answer } from './answers';
import type { Facts, Mention, Proposal } from './facts';
import { byStart } from './span';
import { inTimeOrder, type Step } from './tree';
import { namesOneTool } from './values';

/** A proposal, with the model span that made it. */
export interface Proposed extends Proposal {
  readonly step: Step;
  isTaken?: boolean;
}

/** One tool call, however many spans mention it. */
export interface Call {
  /** Its outermost tool span or, if no span shows it running, the model span that proposed it. */
  readonly step: Step;
  readonly steps: Step[];
  readonly fields: CallFields;
  /** What its event is called among the calls of the trace. */
  readonly key: string;
  callId?: string;
  proposed?: Proposed;
  gate?: Facts;
  execution?: Facts;
  /** The model span whose history holds it, if it was proposed before this trace. */
  echo?: Step;
  answer?: { readonly at: Location; readonly answer: Answer };
}

/** How many proposals of one name or id are searched for a call, so that pairing stays linear. */
const WINDOW = 64;

export const mentionAt = (step: Step): Mention => step.facts.mention as Mention;

/** The tool spans directly under each tool span: no agent or model stands between. */
function directChildren(tools: readonly Step[]): Map<Step, Step[]> {
  const children = new Map<Step, Step[]>();
  for (const step of tools) {
    const above = step.above?.facts.kind === 'execution' ? step.above.above : step.above;
    if (above?.facts.mention) ensure(children, above, () => []).push(step);
  }
  return children;
}

/** Whether an inner span is the same call one layer down, and not a further call that the tool made. */
function isSameCall(outer: Mention, inner: Mention, fansOut: boolean): boolean {
  if (outer.callId && inner.callId) return outer.callId === inner.callId;
  const isOtherEnd = outer.isMcp && outer.role === 'client' && inner.role === 'server';
  if (isOtherEnd && !fansOut) return true;
  if (!namesOneTool(outer.fields, inner.fields) || fansOut) return false;
  const [a, b] = [outer.fields.args_digest, inner.fields.args_digest];
  return (
    !a ||
    !b ||
    a === b ||
    (inner.isMcp && !outer.isLoose && outer.fields.operation === inner.fields.operation)
  );
}

/** Groups the tool spans of a trace into calls, and says which call each belongs to. */
export function groupCalls(steps: readonly Step[]): Map<Step, Call> {
  const tools = steps.filter((step) => step.facts.mention);
  const outerOf = new Map<Step, Step>();
  for (const [outer, inner] of directChildren(tools)) {
    const digests = inner.map((step) => mentionAt(step).fields.args_digest);
    const fansOut = new Set(digests).size > 1;
    for (const step of inner)
      if (isSameCall(mentionAt(outer), mentionAt(step), fansOut)) outerOf.set(step, outer);
  }

  const callOf = new Map<Step, Call>();
  const byId = new Map<string, Call>();
  for (const step of inTimeOrder(tools.filter((step) => !outerOf.has(step)))) {
    const { callId, fields } = mentionAt(step);
    const known = callId ? byId.get(callId) : undefined;
    const last = known && mentionAt(known.steps[known.steps.length - 1]);
    const isRetry =
      last?.status === 'failed' &&
      last.fields.operation === fields.operation &&
      last.fields.args_digest === fields.args_digest;
    const isKnown = known && (isRetry || isUniqueCallId(callId));
    const key = step.above?.node === step.node ? `${step.node.id}+${callOf.size}` : step.node.id;
    const call = isKnown ? known : { step, steps: [], fields, key, callId };
    call.steps.push(step);
    callOf.set(step, call);
    if (callId) byId.set(callId, call);
  }
  for (const step of steps) {
    const { facts } = step;
    const call = callOf.get((facts.mention ? outerOf.get(step) : step.above) as Step);
    if (!call) continue;
    if (facts.kind === 'gate') call.gate = facts;
    else if (facts.kind === 'execution') call.execution = facts;
    else if (facts.mention) {
      call.steps.push(step);
      call.callId ??= facts.mention.callId;
      callOf.set(step, call);
    }
  }
  return callOf;
}

/** Each proposal once: a framework's span and the model client's span under it both record it. */
function proposalsOf(steps: readonly Step[]): Proposed[] {
  const seen = new Map<string, Step>();
  const all: Proposed[] = [];
  const outermost = new Map<Step, Step>();
  for (const step of steps) {
    if (step.facts.kind === 'model') outermost.set(step, outermost.get(step.above as Step) ?? step);
    for (const proposal of step.facts.proposals ?? []) {
      const { callId = '', fields } = proposal;
      const request = `${outermost.get(step)?.node.id} ${fields.operation}`;
      const keys = isUniqueCallId(callId) ? [callId] : [];
      keys.push(`${request} ${fields.args_digest}`);
      const isRepeat = keys.some((key) => (seen.get(key) ?? step) !== step);
      if (isRepeat) continue;
      for (const key of keys) seen.set(key, step);
      all.push({ callId: proposal.callId, fields, step });
    }
  }
  return all.sort((a, b) => byStart(a.step.facts, b.step.facts));
}

const lastWord = ({ operation }: CallFields): string =>
  /[a-z\d]*$/.exec((operation ?? '').slice(-64).toLowerCase())?.[0] ?? '';

/**
 * Gives each call the proposal that it carries out: by call id, else by name and arguments, else by name. Returns
 * further calls for the proposals that no span shows running.
 */
export function pairProposals(steps: readonly Step[], calls: readonly Call[]): Call[] {
  const proposals = proposalsOf(steps);
  const open = new Map<string, Proposed[]>();
  let next = 0;
  for (const call of calls) {
    // Only what had been proposed when the call began can be its proposal. An id needs no such help.
    for (; next < proposals.length && byStart(proposals[next].step.facts, call.step.facts) <= 0; next++)
      ensure(open, lastWord(proposals[next].fields), () => []).push(proposals[next]);
    const candidates = (open.get(lastWord(call.fields)) ?? [])
      .slice(-WINDOW)
      .filter(({ isTaken, fields }) => !isTaken && namesOneTool(fields, call.fields))
      .filter(({ callId }) => !callId || !call.callId || callId === call.callId);
    const latest = candidates.filter(({ step }) => step === candidates.at(-1)?.step);
    const isAlike = ({ fields }: Proposed): boolean => fields.args_digest === call.fields.args_digest;
    call.proposed = latest.find(isAlike) ?? candidates.findLast(isAlike) ?? latest[0];
    if (call.proposed) call.proposed.isTaken = true;
  }
  const unpaired = new Map(calls.filter((call) => !call.proposed).map((call) => [call.callId, call]));
  const ids = new Set(calls.map((call) => call.callId));
  const rest: Call[] = [];
  for (const proposed of proposals) {
    if (proposed.isTaken) continue;
    const { callId, fields, step } = proposed;
    const isUnique = isUniqueCallId(callId);
    const call = isUnique ? unpaired.get(callId) : undefined;
    if (call) call.proposed = proposed;
    // A span that could not be paired may be this very call, which must not be counted twice.
    else if (!unpaired.has(undefined) && !(isUnique ? ids.has(callId) : unpaired.has(callId)))
      rest.push({ step, steps: [], fields, key: `${step.node.id}-${rest.length}`, callId, proposed });
  }
  return rest;
}
