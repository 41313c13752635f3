import './graph.css';
import cytoscape, { type Core, type ElementDefinition } from 'cytoscape';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react';
import { clip } from '../../engine/model/text';
import { LANES, STAGES } from '../../engine/model/words';
import type { Graph, GraphEdge, GraphNode } from '../../engine/views/graph';
import { useScheme } from '../state/theme';
import { graphPicture } from './graph-picture';
import { graphStyle, NODE_HEIGHT } from './graph-style';

export interface GraphHandle {
  fit(): void;
  png(): Promise<Blob> | undefined;
}

interface Props {
  readonly graph: Graph;
  readonly label: string;
  /** The event key of the node to ring. */
  readonly current?: string;
  readonly fontSize?: number;
  /** Whether the wheel zooms. Leave it off inside something that scrolls. */
  readonly zoomable?: boolean;
  readonly onNode?: (node: GraphNode) => void;
  readonly onEdge?: (edge: GraphEdge) => void;
  readonly ref?: Ref<GraphHandle>;
}

export const ROW_HEIGHT = NODE_HEIGHT + 22;
const LANE_HEAD = 22;

export function rowCount({ nodes }: Graph): number {
  return nodes.reduce((rows, { row }) => Math.max(rows, row + 1), 1);
}

/** The height at which a graph needs no scaling. */
export function naturalHeight(graph: Graph): number {
  return LANE_HEAD + 12 + rowCount(graph) * ROW_HEIGHT;
}

const nodeWidthIn = (width: number): number => Math.max(64, Math.min(156, (width / 4) * 0.68));

/** Rows move closer together before any leaves the box. */
const rowHeightIn = (height: number, graph: Graph): number =>
  Math.max(NODE_HEIGHT + 6, Math.min(ROW_HEIGHT, (height - 6) / rowCount(graph)));

function elements(graph: Graph, width: number, height: number, fontSize: number): ElementDefinition[] {
  const characters = Math.floor(nodeWidthIn(width) / (fontSize * 0.56));
  const gap = width / 4 - nodeWidthIn(width);
  const lanes = new Map(graph.nodes.map(({ id, stage }) => [id, STAGES.indexOf(stage)]));
  const rows = new Map(graph.nodes.map(({ id, row }) => [id, row]));
  const nodes = graph.nodes.map(({ id, stage, row, label, detail, kind, violated, eventKey }) => {
    const lines = [violated && kind !== 'group' ? `✕ ${label}` : label, detail].filter(Boolean);
    const text =
      kind === 'ghost' && !detail
        ? label.replace(/ (?=receipt)/, '\n')
        : lines.map((line) => clip(line, characters)).join('\n');
    return {
      data: { id, eventKey, text },
      classes: [kind, violated ? 'violated' : ''],
      position: {
        x: ((STAGES.indexOf(stage) + 0.5) * width) / 4,
        y: (row + 0.5) * rowHeightIn(height, graph),
      },
    };
  });
  const edges = graph.edges.map(({ id, from, to, line, label, violated }) => {
    const span = (lanes.get(to) ?? 0) - (lanes.get(from) ?? 0);
    return {
      data: { id, source: from, target: to, ...(label ? { text: label } : {}) },
      classes: [
        line,
        violated ? 'violated' : '',
        span > 1 ? 'skips' : span < 1 ? 'back' : '',
        (label?.length ?? 0) * fontSize * 0.52 > gap ? 'wordy' : '',
        span === 1 && (rows.get(to) ?? 0) > (rows.get(from) ?? 0) ? 'falls' : '',
      ],
    };
  });
  return [...nodes, ...edges];
}

/** Lanes stay where they are: a graph taller than its box is panned, never shrunk. */
function resetView(cy: Core, graph: Graph): void {
  cy.viewport({
    zoom: 1,
    pan: { x: 0, y: Math.max(0, (cy.height() - rowCount(graph) * rowHeightIn(cy.height(), graph)) / 2) },
  });
}

/** A graph in the four fixed lanes, drawn by Cytoscape. It fills its parent. */
export function LaneGraph({
  graph,
  label,
  current,
  fontSize = 12,
  zoomable = false,
  onNode,
  onEdge,
  ref,
}: Props): ReactNode {
  const canvas = useRef<HTMLDivElement>(null);
  const laneHeads = useRef<HTMLDivElement>(null);
  const [cy, setCy] = useState<Core>();
  const [size, setSize] = useState({ width: 0, height: 0 });
  const scheme = useScheme();

  useEffect(() => {
    const container = canvas.current as HTMLDivElement;
    const made = cytoscape({
      container,
      // Text on a canvas is blurred at one device pixel to the pixel.
      pixelRatio: Math.max(2, devicePixelRatio),
      autoungrabify: true,
      autounselectify: true,
      minZoom: 0.2,
      maxZoom: 2.5,
      userZoomingEnabled: zoomable,
    });
    made.on('viewport', () => {
      Object.assign(laneHeads.current?.style ?? {}, {
        left: `${made.pan().x}px`,
        width: `${made.zoom() * 100}%`,
      });
    });
    const observer = new ResizeObserver(() =>
      setSize({ width: container.clientWidth, height: container.clientHeight }),
    );
    observer.observe(container);
    setCy(made);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [zoomable]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the style reads the colours of the scheme.
  useEffect(() => {
    if (cy && size.width > 0) cy.style(graphStyle(nodeWidthIn(size.width), fontSize));
  }, [cy, size.width, fontSize, scheme]);

  useEffect(() => {
    if (!cy || size.width === 0) return;
    cy.batch(() => {
      cy.elements().remove();
      cy.add(elements(graph, size.width, size.height, fontSize));
    });
    resetView(cy.resize(), graph);
  }, [cy, graph, size, fontSize]);

  useEffect(() => {
    for (const node of cy?.nodes() ?? [])
      node.toggleClass('current', current !== undefined && node.data('eventKey') === current);
  });

  useEffect(() => {
    if (!cy) return undefined;
    const container = cy.container() as HTMLElement;
    cy.on('tap', 'node, edge', ({ target }) => {
      const node = graph.nodes.find(({ id }) => id === target.id());
      const edge = graph.edges.find(({ id }) => id === target.id());
      if (node) onNode?.(node);
      if (edge) onEdge?.(edge);
    });
    cy.on('mouseover mouseout', 'node, edge', ({ type, target }) => {
      const node = graph.nodes.find(({ id }) => id === target.id());
      const about = node
        ? `${node.label}\n${node.detail}`
        : graph.edges.find(({ id }) => id === target.id())?.about;
      container.title = type === 'mouseover' ? (about ?? '') : '';
      container.style.cursor = type === 'mouseover' && (node ? onNode : onEdge) ? 'pointer' : '';
    });
    return () => void cy.off('tap mouseover mouseout');
  }, [cy, graph, onNode, onEdge]);

  useImperativeHandle(ref, () => ({
    fit: () => cy && resetView(cy, graph),
    png: () => cy && graphPicture(cy, graph.leftOut),
  }));

  return (
    <div className="lane-graph">
      <div className="lanes" ref={laneHeads} aria-hidden>
        {STAGES.map((stage) => (
          <div key={stage}>{LANES[stage]}</div>
        ))}
      </div>
      <div className="lane-canvas" ref={canvas} role="img" aria-label={label} />
      {size.height > 0 && rowCount(graph) * rowHeightIn(size.height, graph) > size.height + 8 && (
        <span className="tag lane-more">Drag to see the rest</span>
      )}
    </div>
  );
}
