import type { Analysis } from '../checks/analysis';
import { STAGE_BIT } from '../checks/judge';
import { compareText, counted, formatCount } from '../model/text';
import { NONE, STAGES } from '../model/words';
import { type ChainFilter, filtered } from './filter';
import { type Graph, type GraphEdge, type GraphNode, nodeText } from './graph';
import { DRAWN_PER_LANE, type Lanes, lanesOf } from './lanes';
import { summarise } from './summary';

const LINES = ['solid', 'dashed', 'dotted', 'none'] as const;
const ABOUT = [
  'joined by parent edges',
  'some joined by shared ids',
  'some joined by inference',
  'with no link',
];

export function componentNames({ merged }: Analysis): string[] {
  const codes = new Set(lanesOf(merged).drawn.flat().filter(Boolean));
  return [...codes].map((code) => merged.strings.text(code)).sort(compareText);
}

const GHOST = DRAWN_PER_LANE + 1;
const PLACES = GHOST + 1;
/** A taller graph may not fit its box, so its lanes start at the top, with the missing receipts first. */
const CENTRED_ROWS = 8;

/** Counts by node and by edge. A node is a lane and a place in it. */
class Tallies {
  readonly events = new Int32Array(STAGES.length * PLACES);
  readonly violations = new Int32Array(STAGES.length * PLACES);
  /** By the edge's end node and the place that it comes from. */
  readonly links = new Int32Array(STAGES.length * PLACES * PLACES);
  readonly brokenLinks = new Int32Array(STAGES.length * PLACES * PLACES);
  readonly weakestLine = new Uint8Array(STAGES.length * PLACES * PLACES);

  add(lane: number, place: number, from: number, line: number, isViolated: boolean): void {
    const node = lane * PLACES + place;
    this.events[node]++;
    if (isViolated) this.violations[node]++;
    if (from === NONE) return;
    const edge = node * PLACES + from;
    this.links[edge]++;
    if (isViolated) this.brokenLinks[edge]++;
    if (line > this.weakestLine[edge]) this.weakestLine[edge] = line;
  }
}

function tally(analysis: Analysis, matches: Uint8Array, { place }: Lanes): Tallies {
  const { chains, judgement, linking } = analysis;
  const { cause } = linking;
  const tallies = new Tallies();
  const members = STAGES.map((stage) => chains.members(stage));
  const bits = STAGES.map((stage) => STAGE_BIT[stage]);
  for (let chain = 0; chain < matches.length; chain++) {
    let from = NONE;
    for (let lane = 0; matches[chain] && lane < STAGES.length; lane++) {
      const row = members[lane].first(chain);
      if (row === NONE && !(judgement.missing[chain] & bits[lane])) break;
      const own = row === NONE ? GHOST : place[row];
      const line =
        row === NONE || cause.parent[row] === NONE ? 3 : cause.isEdge(row) ? 0 : cause.isFirm(row) ? 1 : 2;
      tallies.add(lane, own, from, line, (judgement.violatedAt[chain] & bits[lane]) !== 0);
      from = own;
    }
  }
  return tallies;
}

/** The chains that pass a filter, by the components that they pass through. */
export function overviewGraph(analysis: Analysis, filter: ChainFilter): Graph {
  const { strings } = analysis.merged;
  const lanes = lanesOf(analysis.merged);
  const tallies = tally(analysis, filtered(analysis, filter), lanes);
  const height = Math.max(...lanes.drawn.map((codes) => codes.length)) + 1;
  const rowOf = (place: number, drawn: number): number => {
    if (height > CENTRED_ROWS) return place === GHOST ? 0 : place + 1;
    return place === GHOST ? height - 1 : place + (height - 1 - drawn) / 2;
  };
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  STAGES.forEach((stage, lane) => {
    const codes = lanes.drawn[lane];
    for (let place = 0; place < PLACES; place++) {
      const node = lane * PLACES + place;
      if (tallies.events[node] === 0) continue;
      const component = codes[place] ? strings.text(codes[place]) : undefined;
      const violations = tallies.violations[node];
      const name =
        place === GHOST ? `no ${stage} receipt` : place === DRAWN_PER_LANE ? 'other components' : 'unnamed';
      nodes.push({
        id: `${stage}-${place}`,
        stage,
        row: rowOf(place, codes.length),
        label: component === undefined ? name : nodeText(component),
        detail:
          counted(tallies.events[node], 'chain') + (violations > 0 ? ` · ${formatCount(violations)} ✕` : ''),
        kind: place === GHOST ? 'ghost' : 'group',
        violated: violations > 0,
        component,
      });
      for (let from = 0; lane > 0 && from < PLACES; from++) {
        const edge = node * PLACES + from;
        if (tallies.links[edge] === 0) continue;
        const broken = tallies.brokenLinks[edge];
        edges.push({
          id: `${stage}-${place}-${from}`,
          from: `${STAGES[lane - 1]}-${from}`,
          to: `${stage}-${place}`,
          line: LINES[tallies.weakestLine[edge]],
          label: broken > 0 ? `≠ ${formatCount(broken)}` : undefined,
          about: `${counted(tallies.links[edge], 'chain')}, ${ABOUT[tallies.weakestLine[edge]]}`,
          violated: broken > 0,
        });
      }
    }
  });
  const { unclaimedEffects } = summarise(analysis);
  const leftOut = [
    lanes.hidden > 0 &&
      `${counted(lanes.hidden, 'less busy component')} are drawn together as “other components”.`,
    unclaimedEffects > 0 && `Not drawn: ${counted(unclaimedEffects, 'effect')} that no call claims.`,
  ].filter(Boolean);
  return { nodes, edges, leftOut: leftOut.join(' ') || undefined };
}
