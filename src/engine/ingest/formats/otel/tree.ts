import type { Facts } from './facts';
import { byStart } from './span';

/** What is kept of a span until its file ends, since children mostly stand before their parents. */
export interface SpanNode {
  readonly id: string;
  parentId?: string;
  /** More than one where records share the id: the two halves of a Zipkin span, or a span and its log records. */
  facts?: Facts[];
}

/** A span that says something of an agent, in its place among the others that do. */
export interface Step {
  readonly facts: Facts;
  readonly node: SpanNode;
  /** The nearest step above it. */
  readonly above?: Step;
  /** The nearest agent or tool at or above it: the spans of one scope work on one instruction. */
  scope?: Step;
  /** The nearest tool span strictly above it. */
  readonly tool?: Step;
  /** The outermost agent at or above it. */
  turn?: Step;
  /** Of a tool span: its id and those of the spans under it, down to the next tool span. */
  readonly spans?: string[];
  readonly agent?: string;
  readonly session?: string;
  readonly principal?: string;
}

function stepOf(facts: Facts, node: SpanNode, above: Step | undefined, whole: Facts | undefined): Step {
  const step: Step = {
    facts,
    node,
    above,
    scope: above?.scope,
    tool: above?.facts.mention ? above : above?.tool,
    turn: above?.turn,
    spans: facts.mention ? [node.id] : undefined,
    agent: facts.agent ?? above?.agent,
    session: facts.session ?? above?.session ?? whole?.session,
    principal: facts.principal ?? above?.principal ?? whole?.principal,
  };
  if (facts.kind === 'agent' || facts.kind === 'tool') step.scope = step;
  if (facts.kind === 'agent') step.turn ??= step;
  return step;
}

/** The steps of one trace, each after those above it. `whole` is what a platform says of the trace itself. */
export function stepsOf(nodes: ReadonlyMap<string, SpanNode>, whole: Facts | undefined): Step[] {
  const steps: Step[] = whole ? [stepOf(whole, { id: 'trace' }, undefined, undefined)] : [];
  // For each span, the nearest step at or above it.
  const nearest = new Map<SpanNode, Step | undefined>();
  const path: SpanNode[] = [];
  for (const first of nodes.values()) {
    let up: SpanNode | undefined = first;
    for (; up && !nearest.has(up); up = nodes.get(up.parentId ?? '')) {
      // Entered before it is resolved, so that a cycle of parents ends the climb.
      nearest.set(up, undefined);
      path.push(up);
    }
    let above = up && nearest.get(up);
    for (let node = path.pop(); node; node = path.pop()) {
      for (const facts of node.facts?.sort(clientFirst) ?? []) {
        above = stepOf(facts, node, above, whole);
        steps.push(above);
      }
      const owner = above?.facts.mention ? above : above?.tool;
      if (owner && owner.node !== node) owner.spans?.push(node.id);
      nearest.set(node, above);
    }
  }
  return steps;
}

const clientFirst = (a: Facts, b: Facts): number =>
  Number(a.mention?.role === 'server') - Number(b.mention?.role === 'server');

export const inTimeOrder = (steps: readonly Step[]): Step[] =>
  steps.toSorted((a, b) => byStart(a.facts, b.facts));
