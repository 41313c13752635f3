import { ensure } from '../../../model/arrays';
import { isObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type Ignored, type Inherited, NOT_OWNED, type Output } from '../../format';
import { callEvent, decisionOf, serviceOf } from './call-events';
import { type Call, groupCalls, mentionAt, pairProposals } from './calls';
import { factsOf } from './dialects';
import { readExchange } from './exchange';
import type { Facts } from './facts';
import { CUT } from './literals';
import type { ToolResult } from './messages';
import { Prompts } from './prompts';
import { resumedCalls } from './resumed';
import { byStart, epoch, type LogRecord, type Span } from './span';
import { type SpanNode, type Step, stepsOf } from './tree';
import { decoded, isMasked } from './values';

interface Trace {
  readonly nodes: Map<string, SpanNode>;
  hasAgent: boolean;
  whole?: Facts;
}

const MESSAGE_EVENTS = new Set([
  'gen_ai.user.message',
  'gen_ai.choice',
  'gen_ai.client.inference.operation.details',
]);

function isRepeat(a: Facts, b: Facts): boolean {
  const said = ({ kind, start, asked, proposals, mention }: Facts): string =>
    JSON.stringify([kind, start, asked, proposals, mention?.role, mention?.fields, mention?.status]);
  return said(a) === said(b);
}

function nodeOf({ nodes }: Trace, spanId: string): SpanNode {
  return ensure(nodes, spanId, (id) => ({ id, parentId: undefined, facts: undefined }));
}

function attach(trace: Trace, node: SpanNode, facts: Facts): void {
  trace.hasAgent = true;
  if (node.facts) node.facts.push(facts);
  else node.facts = [facts];
}

const agentOf = ({ agent, facts }: Step): string => agent ?? serviceOf(facts) ?? 'agent';

/** Gathers the spans of a file, and when it ends turns each trace into prompts, decisions and calls. */
export class Traces {
  private readonly traces = new Map<string, Trace>();
  private firstLoss: Location | undefined;
  private firstTimeless: Location | undefined;

  constructor(
    private readonly out: Output,
    private readonly formatId: string,
  ) {}

  /** `read` is called only if the trace is this thread's. */
  add(traceId: string | undefined, read: () => Span): Ignored {
    if (!this.out.owns(traceId)) return NOT_OWNED;
    const span = read();
    const trace = this.trace(traceId);
    const node = nodeOf(trace, span.spanId);
    node.parentId ??= span.parentId;
    const facts = factsOf(span);
    if (!facts) return 'a span of no agent, model or tool';
    if (!span.start) this.firstTimeless ??= span.at;
    if (span.dropped > 0) this.firstLoss ??= span.at;
    if (node.facts && isRepeat(node.facts[node.facts.length - 1], facts)) return 'a repeat of a span';
    attach(trace, node, facts);
    return undefined;
  }

  /** Takes a log record in which the GenAI conventions put a span's messages. Says whether it is one. */
  addMessage(name: string, log: LogRecord): boolean {
    if (!MESSAGE_EVENTS.has(name) || !log.spanId) return false;
    const body = decoded(log.body);
    const attributes = { ...log.attributes, ...(isObject(body) ? body : { content: body }) };
    const { at, time: start, resource } = log;
    const facts = readExchange({ kind: 'model', at, start, resource }, {}, [{ name, attributes }]);
    const trace = this.trace(log.traceId);
    const node = nodeOf(trace, log.spanId);
    // The history is logged message by message, and only the last that the user wrote is the instruction.
    const earlier = node.facts?.find(({ kind, end }) => kind === 'model' && !end);
    if (!earlier) attach(trace, node, facts);
    else if (facts.asked) Object.assign(earlier, facts);
    else earlier.proposals = facts.proposals ?? earlier.proposals;
    return true;
  }

  /** Takes what a platform records of a trace as a whole. */
  describe(traceId: string | undefined, whole: Facts): void {
    if (!this.out.owns(traceId)) return;
    const trace = this.trace(traceId);
    trace.whole = whole;
    trace.hasAgent ||= whole.asked !== undefined;
  }

  /** Emits the events. Returns whether any span was of an agent. */
  finish(): boolean {
    let hasAgent = false;
    for (const [id, trace] of this.traces) {
      if (trace.hasAgent) this.emit(id, trace);
      hasAgent ||= trace.hasAgent;
      this.traces.delete(id);
    }
    if (this.firstLoss) {
      const sentence =
        'The exporter dropped attributes, events or links from this agent span, and perhaps from later ones, so arguments or results may be missing.';
      this.out.notice({ sentence, at: this.firstLoss });
    }
    if (this.firstTimeless) {
      const sentence =
        'This agent span, and perhaps later ones, has no start time that can be read: it is absent, lacks its seconds, or may have the day or the month first. Export times as RFC 3339 or as epoch times.';
      this.out.notice({ sentence, at: this.firstTimeless });
    }
    return hasAgent;
  }

  private trace(id = ''): Trace {
    return ensure(this.traces, id, () => ({ nodes: new Map(), hasAgent: false }));
  }

  private emit(traceId: string, { nodes, whole }: Trace): void {
    const steps = stepsOf(nodes, whole);
    const callOf = groupCalls(steps);
    const ran = [...new Set(callOf.values())].sort((a, b) => byStart(a.step.facts, b.step.facts));
    const calls = [...ran, ...pairProposals(steps, ran)];
    const told = resultsById(steps);
    calls.push(...resumedCalls(steps, calls, told));
    const prompts = new Prompts(steps, callOf, ran, calls);
    const results = resultsByCall(told, calls);
    const remotes = remoteCallers(nodes, ran);
    const link = (key: string | undefined): string | undefined => key && `${this.formatId}:${traceId}:${key}`;
    const trace_id = traceId || undefined;

    for (const { step, key, time, origin, cause, basis } of prompts.all) {
      const { asked, at } = step.facts;
      const isWithheld = asked === CUT || isMasked(asked);
      this.out.emit(at, {
        stage: 'prompt',
        component: agentOf(step),
        timestamp: epoch(time),
        trace_id,
        span_id: link(key),
        parent_id: link(cause?.key),
        link_basis: basis,
        session_id: step.session,
        principal: step.principal,
        origin,
        text: isWithheld ? undefined : asked,
        withheld: isWithheld ? ['text'] : undefined,
      });
    }
    for (const call of calls) {
      const { step, callId } = call;
      const { prompt, basis } = prompts.behind(call);
      const common: Inherited = {
        component: `${agentOf(step)} tools`,
        trace_id,
        parent_id: link(prompt?.key),
        link_basis: basis,
        session_id: step.session,
        principal: step.principal,
        call_id: callId,
      };
      const result = results.get(call);
      const decision = decisionOf(call, result);
      if (decision) {
        const span_id = link(`${call.key}-decision`);
        // An answer that was given between two traces belongs to neither.
        const inherits = [call.gate ? common : { ...common, trace_id: undefined }];
        const component = `${agentOf(step)} permissions`;
        this.out.emit(decision.at, Object.assign(decision.event, { inherits, component, span_id }));
        // A resumed call names the prompt of its own trace, or it would get its proposal's. Its id finds the decision.
        if (!call.echo) Object.assign(common, { parent_id: span_id, link_basis: undefined });
      }
      const { at, event, related } = callEvent(call, common, {
        span_id: link(call.key),
        remote: remotes.get(call),
        result,
      });
      this.out.emit(at, event, related);
    }
  }
}

/** The calls whose key no other call has. */
function soleBy(calls: readonly Call[], keyOf: (call: Call) => string | undefined): [Call, string][] {
  const byKey = new Map<string, Call | undefined>();
  for (const call of calls) {
    const key = keyOf(call);
    if (key) byKey.set(key, byKey.has(key) ? undefined : call);
  }
  const sole: [Call, string][] = [];
  for (const [key, call] of byKey) if (call) sole.push([call, key]);
  return sole;
}

function resultsById(steps: readonly Step[]): Map<string, ToolResult> {
  const results = new Map<string, ToolResult>();
  for (const { facts } of steps)
    for (const result of facts.results ?? [])
      if (result.text || result.status === 'denied') results.set(result.id, result);
  return results;
}

/** What later model spans were told of each call. An id that several calls use names none of them. */
function resultsByCall(
  results: Map<string, ToolResult>,
  calls: readonly Call[],
): Map<Call, ToolResult | undefined> {
  const named = results.size > 0 ? soleBy(calls, ({ callId }) => callId) : [];
  return new Map(named.map(([call, id]) => [call, results.get(id)]));
}

/** The absent parent of a server's span is the client's span of the same call, unless several calls share it. */
function remoteCallers(nodes: Trace['nodes'], calls: readonly Call[]): Map<Call, string> {
  const served = calls.filter(({ step }) => mentionAt(step).role === 'server');
  return new Map(soleBy(served, ({ step }) => step.node.parentId).filter(([, id]) => !nodes.has(id)));
}
