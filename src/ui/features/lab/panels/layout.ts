import { STAGES, type Stage } from '../../../../engine/model/words';
import type { PanelNode } from '../../../../lab/panels';

/** By its centre. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const WIDTH = 296;
const ROW = 60;
const FOCUS = { width: 160, height: 38 };
const SIDE = { width: 54, height: 24, inset: 4 };
const GAP = 5;
export const HEIGHT = ROW * 3 + FOCUS.height + 12;

/** The place of one of the `count` events that the action in focus has at a stage. */
export function focusBox(stage: Stage, index = 0, count = 1): Box {
  const width = (FOCUS.width - GAP * (count - 1)) / count;
  const x = (WIDTH - FOCUS.width + width) / 2 + index * (width + GAP);
  return { x, y: 6 + FOCUS.height / 2 + STAGES.indexOf(stage) * ROW, width, height: FOCUS.height };
}

/** A place depends on the stage and the action alone, so no profile or fault moves a node. */
export function boxOf(node: PanelNode, nodes: readonly PanelNode[]): Box {
  const { stage, action } = node;
  if (action === 0) {
    const row = nodes.filter((other) => other.action === 0 && other.stage === stage);
    return focusBox(stage, row.indexOf(node), row.length);
  }
  const fromEdge = SIDE.inset + SIDE.width / 2;
  return { ...SIDE, x: action === 1 ? fromEdge : WIDTH - fromEdge, y: focusBox(stage).y };
}

export const top = ({ y, height }: Box): number => y - height / 2;

/** From a cause down to its event. A link that skips a stage keeps clear of that stage's words. */
export function edgePath(from: Box, to: Box): string {
  const skips = to.y - from.y > ROW * 1.5;
  const inset = skips ? 5 : 14;
  if (skips && from.x === to.x) {
    return `M${from.x - from.width / 2 + 12} ${from.y + from.height / 2}V${top(to)}`;
  }
  const within = (box: Box, x: number): number =>
    Math.max(box.x - box.width / 2 + inset, Math.min(box.x + box.width / 2 - inset, x));
  const [x1, y1] = [within(from, to.x), from.y + from.height / 2];
  const [x2, y2] = [within(to, from.x), top(to)];
  const middle = (y1 + y2) / 2;
  return `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
}
