import { ensure } from '../../model/arrays';
import { clip } from '../../model/text';
import { parseTime } from '../../model/time';
import { LANES, STAGES } from '../../model/words';
import type { Graph, GraphEdge, GraphNode } from '../../views/graph';
import type { Timeline } from '../model';
import { SLICES } from '../timeline';
import { readableTime } from './entries';
import { markup } from './markup';

const WIDTH = 720;
const NODE = { width: 120, height: 38, pitch: 48 };
const LANE_PITCH = (WIDTH - 2 - NODE.width) / 3;
const TOP = 22;

const text = (x: number, y: number, style: string, words: string): string =>
  `<text x="${x}" y="${y}" class="${style}">${markup(words)}</text>`;

/** A wide script takes the room of two letters. */
const fitted = (words: string, room: number): string =>
  clip(words, /[\u2E80-\uD7FF]/.test(words) ? room >> 1 : room);

function picture(height: number, label: string, body: string): string {
  return `<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${markup(label)}">${body}</svg>`;
}

const corner = ({ stage, row }: GraphNode): [number, number] => [
  1 + STAGES.indexOf(stage) * LANE_PITCH,
  TOP + row * NODE.pitch,
];

function nodeShape(node: GraphNode): string {
  const [x, y] = corner(node);
  const middle = x + NODE.width / 2;
  const [label, detail] =
    node.kind === 'ghost'
      ? ['? missing', node.label]
      : [`${node.violated ? '✕ ' : ''}${node.label}`, node.detail];
  return [
    `<rect x="${x}" y="${y}" width="${NODE.width}" height="${NODE.height}" rx="5" class="node ${node.violated ? 'violated' : node.kind}"/>`,
    text(middle, y + (detail ? 16 : 23), 'name', fitted(label, 17)),
    detail && text(middle, y + 30, 'detail', fitted(detail, 21)),
  ].join('');
}

function edgeShape({ line, label, violated }: GraphEdge, from: GraphNode, to: GraphNode): string {
  const [[left, top], [x2, end]] = [corner(from), corner(to)];
  const [x1, y1, y2] = [left + NODE.width, top + NODE.height / 2, end + NODE.height / 2];
  // An edge that skips a lane bends round the node in it.
  const bend = x2 - x1 > LANE_PITCH ? NODE.height * 0.9 : 0;
  const tone = violated ? 'violated' : '';
  return [
    `<path d="M${x1} ${y1}C${x1 + 30} ${y1 + bend} ${x2 - 36} ${y2 + bend} ${x2 - 6} ${y2}" class="edge ${line} ${tone}"/>`,
    line === 'none' ? '' : `<path d="M${x2} ${y2}l-7 -4v8z" class="tip ${tone}"/>`,
    label
      ? text(x2 - (LANE_PITCH - NODE.width) / 2, y2 + (y2 > y1 ? 15 : -7), 'differs', clip(label, 13))
      : '',
  ].join('');
}

/** Each edge with its two nodes. */
export function joins({ nodes, edges }: Graph): [GraphEdge, GraphNode, GraphNode][] {
  const node = (id: string): GraphNode => nodes.find((known) => known.id === id) as GraphNode;
  return edges.map((edge) => [edge, node(edge.from), node(edge.to)]);
}

export function graphPicture(graph: Graph): string {
  const height = TOP + Math.max(0, ...graph.nodes.map(({ row }) => row)) * NODE.pitch + NODE.height + 8;
  const lanes = STAGES.map((stage, index) =>
    text(1 + index * LANE_PITCH + NODE.width / 2, 12, 'detail', LANES[stage]),
  );
  const body = [...lanes, ...joins(graph).map((join) => edgeShape(...join)), ...graph.nodes.map(nodeShape)];
  return picture(height, `Graph: ${graph.nodes.map(({ label }) => label).join(', ')}`, body.join(''));
}

const LEFT = 130;
const ROW = 30;
const SLICE = 4.75;
const LANE_CHARS = 20;

/** On two lines if it is long, since names often differ only at their ends. */
function laneName(name: string, y: number): string {
  const characters = [...clip(name, 4 * LANE_CHARS)];
  if (characters.length <= LANE_CHARS) return text(LEFT - 10, y, 'last', fitted(name, LANE_CHARS));
  const space = characters.lastIndexOf(' ', LANE_CHARS);
  const cut = space >= LANE_CHARS / 2 ? space : LANE_CHARS;
  const [first, rest] = [characters.slice(0, cut), characters.slice(cut)].map((part) => part.join('').trim());
  return (
    text(LEFT - 10, y - 11, 'last', fitted(first, LANE_CHARS)) +
    text(LEFT - 10, y, 'last', fitted(rest, LANE_CHARS))
  );
}

/** Bars show how many records each component wrote, and a diamond marks a reported action. */
export function timelinePicture(
  { lanes, marks, start = '', end = '' }: Timeline,
  labels: ReadonlyMap<string, string>,
): string {
  const busiest = Math.max(...lanes.flatMap(({ events }) => events));
  const right = LEFT + SLICES * SLICE;
  const rows = lanes.map(({ component, events }, lane) => {
    const floor = (lane + 1) * ROW;
    const bars = events.map((count, slice) =>
      count > 0
        ? `M${LEFT + slice * SLICE} ${floor}v-${Math.ceil(3 + (11 * count) / busiest)}h4V${floor}z`
        : '',
    );
    let taken = Number.NEGATIVE_INFINITY;
    const own = new Map<number, string[]>();
    for (const mark of marks) if (mark.lane === lane) ensure(own, mark.slice, () => []).push(mark.chain);
    const diamonds = [...own]
      .sort(([a], [b]) => a - b)
      .map(([slice, chains]) => {
        const x = LEFT + slice * SLICE + 2;
        const label = `${labels.get(chains[0])}${chains.length > 1 ? '+' : ''}`;
        const hasRoom = x - taken > 8 + label.length * 7;
        if (hasRoom) taken = x;
        return `<path d="M${x} ${floor - 12}l5 6l-5 6l-5 -6z" class="${label[0] === 'C' ? 'picked' : 'tip violated'}"/>${hasRoom ? text(x, floor - 16, 'name', label) : ''}`;
      });
    return `${laneName(component, floor - 2)}<path d="M${LEFT} ${floor}H${right}" class="axis"/><path d="${bars.join('')}" class="bars"/>${diamonds.join('')}`;
  });
  const foot = lanes.length * ROW + 16;
  const [from, to] = [start, end].map((time) => parseTime(time)?.ms ?? 0);
  const middle = new Date(Math.round((from + to) / 2)).toISOString();
  const ticks = [
    text(LEFT, foot, 'first', readableTime(start)),
    text((LEFT + right) / 2, foot, 'detail', readableTime(middle)),
    text(right, foot, 'last', readableTime(end)),
  ];
  return picture(foot + 6, `Timeline from ${start} to ${end}`, [...rows, ...ticks].join(''));
}
