import type { LineageNode } from '../../../engine/ingest/formats/acs/lineage';
import { asArray, asObject, asText } from '../../../engine/model/json';

export type Trust = 'trusted' | 'untrusted' | 'unknown';

export interface Placed extends LineageNode {
  readonly from: readonly string[];
  readonly trust: Trust;
  /** From 0 on the left. The call's arguments stand in the last column. */
  readonly column: number;
  readonly row: number;
}

const MOST_DRAWN = 48;
const TRUST_OF_ORIGIN = new Map<string | undefined, Trust>([
  ['user_input', 'trusted'],
  ['system', 'trusted'],
  ['tool_output', 'untrusted'],
  ['retrieved', 'untrusted'],
  ['a2a_inbound', 'untrusted'],
  ['external', 'untrusted'],
]);

/** A converted file can hold anything under `details`, so nothing is taken on trust. */
function nodesIn(details: unknown): (LineageNode & Pick<Placed, 'from'>)[] {
  return asArray(asObject(details).lineage)
    .slice(0, MOST_DRAWN)
    .map(asObject)
    .map((node) => ({
      id: asText(node.id) ?? '',
      field: asText(node.field),
      hook: asText(node.hook),
      origin: asText(node.origin),
      source: asText(node.source),
      excerpt: asText(node.excerpt),
      from: [...new Set(asArray(node.from).flatMap((id) => asText(id) ?? []))],
      isArgument: node.isArgument === true || undefined,
      isCited: node.isCited === true || undefined,
      record: typeof node.record === 'number' ? node.record : undefined,
    }));
}

/** Places each value left of what derives from it. What an agent wrote has the lowest trust among its sources. */
export function layOut(details: unknown): Placed[] {
  const nodes = nodesIn(details);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const trustOf = (start: LineageNode): Trust => {
    const reached = new Set<LineageNode | undefined>([start]);
    const found = new Set<Trust>();
    for (const node of reached) {
      if (node?.origin === 'agent_generated' && node.from?.length)
        for (const id of node.from) reached.add(byId.get(id));
      else found.add(TRUST_OF_ORIGIN.get(node?.origin) ?? 'unknown');
    }
    return found.has('untrusted')
      ? 'untrusted'
      : found.has('unknown') || found.size === 0
        ? 'unknown'
        : 'trusted';
  };

  const distances = new Map<LineageNode, number>();
  const distanceOf = (node: LineageNode): number => {
    if (node.isArgument || distances.has(node)) return distances.get(node) ?? 0;
    // Entered before it is resolved, so that a cycle ends.
    distances.set(node, 0);
    const users = nodes.filter(({ from }) => from.includes(node.id));
    distances.set(node, 1 + Math.max(0, ...users.map(distanceOf)));
    return distanceOf(node);
  };
  const columns = [...new Set(nodes.map(distanceOf))].sort((a, b) => b - a);
  const filled = columns.map(() => 0);
  return nodes.map((node) => {
    const column = columns.indexOf(distanceOf(node));
    return { ...node, trust: trustOf(node), column, row: filled[column]++ };
  });
}
