import type { Analysis } from '../checks/analysis';
import { BASES } from '../model/bases';
import { counted } from '../model/text';
import { NONE } from '../model/words';
import { describeChain } from './chain';
import { chainGraph, type Graph, type GraphEdge, type GraphNode } from './graph';

const DRAWN_CHILDREN = 3;
/** Room between two chains for the edge from one's call to the other's prompt, in rows. */
const HAND_OFF_GAP = 0.25;

/** The chains whose prompts this chain's calls wrote. */
function childChains({ chains, linking, scene }: Analysis, chain: number): number[] {
  const { parent } = linking.cause;
  const prompts = new Set(
    scene.prompts.filter((row) => parent[row] !== NONE && chains.chainOf[parent[row]] === chain),
  );
  const children: number[] = [];
  for (let other = 0; prompts.size > 0 && other < chains.count; other++) {
    if (other !== chain && prompts.has(chains.prompts.first(other))) children.push(other);
  }
  return children;
}

/** A chain's graph, with the chain that handed off to it above and those that it handed off to below. */
export function nestedGraph(analysis: Analysis, chain: number): Graph {
  const { chains, linking, recorded } = analysis;
  const caller = linking.cause.parent[chains.prompts.first(chain)] ?? NONE;
  const above = caller === NONE || chains.chainOf[caller] === chain ? [] : [chains.chainOf[caller]];
  const children = analysis.inOrder(childChains(analysis, chain));
  const below = children.filter((child) => !above.includes(child)).slice(0, DRAWN_CHILDREN);
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  const nodeId = (owner: number, id: string): string =>
    owner === chain ? id : `${analysis.chainId(owner)}:${id}`;
  const notes: (string | undefined)[] = [];
  // One hand-off may lead to many actions. An arrow to each would read as one sub-agent starting the next.
  const repeats = below.filter((child, index) =>
    below.slice(0, index).some((other) => chains.prompts.first(other) === chains.prompts.first(child)),
  );

  for (const owner of [...above, chain, ...below]) {
    const graph = chainGraph(describeChain(analysis, owner));
    const top = nodes.reduce((top, { row }) => Math.max(top, row + 1 + HAND_OFF_GAP), 0);
    for (const node of graph.nodes) {
      const kind = owner === chain || node.kind === 'ghost' ? node.kind : 'context';
      const detail = node.stage === 'prompt' && repeats.includes(owner) ? 'the same prompt' : node.detail;
      nodes.push({ ...node, id: nodeId(owner, node.id), row: node.row + top, kind, detail });
    }
    for (const { id, from, to, ...edge } of graph.edges) {
      edges.push({ ...edge, id: nodeId(owner, id), from: nodeId(owner, from), to: nodeId(owner, to) });
    }
    if (owner === chain) notes.push(graph.leftOut);
  }
  for (const owner of [...(above.length > 0 ? [chain] : []), ...below]) {
    if (repeats.includes(owner)) continue;
    const prompt = chains.prompts.first(owner);
    const tool = linking.cause.parent[prompt];
    const { line, by } = BASES[linking.cause.basis(prompt) ?? 'parent'];
    const [from, to] = [
      nodeId(chains.chainOf[tool], recorded.key(tool)),
      nodeId(owner, recorded.key(prompt)),
    ];
    if (nodes.some(({ id }) => id === from))
      edges.push({ id: `${from}>${to}`, from, to, line, about: `hand-off, joined by ${by}` });
  }
  const hidden = children.length - below.length;
  if (hidden > 0)
    notes.push(
      `${counted(hidden, 'more action')} handed off from here ${hidden === 1 ? 'is' : 'are'} not drawn.`,
    );
  return { nodes, edges, leftOut: notes.filter(Boolean).join(' ') || undefined };
}
