import type { StylesheetJson } from 'cytoscape';
import { themeColour } from '../state/theme';

export const NODE_HEIGHT = 40;

export function graphStyle(nodeWidth: number, fontSize: number): StylesheetJson {
  const [text, muted, surface, raised, border, accent, violated, violatedSoft, unverifiable] = [
    'text',
    'muted',
    'surface',
    'raised',
    'border-strong',
    'accent',
    'violated',
    'violated-soft',
    'unverifiable',
  ].map(themeColour);
  const font = {
    'font-family': 'Inter Variable, system-ui, sans-serif',
    'font-size': fontSize,
    'min-zoomed-font-size': 5,
  };
  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } as never },
    {
      selector: 'node',
      style: {
        ...font,
        shape: 'round-rectangle',
        width: nodeWidth,
        height: NODE_HEIGHT,
        label: 'data(text)',
        color: text,
        'text-wrap': 'wrap',
        'text-valign': 'center',
        'line-height': 1.3,
        'background-color': raised,
        'border-width': 1,
        'border-color': border,
        'overlay-opacity': 0,
      },
    },
    { selector: 'node.context', style: { color: muted, 'background-color': surface } },
    {
      selector: 'node.ghost',
      style: {
        color: unverifiable,
        'background-color': surface,
        'border-style': 'dashed',
        'border-color': unverifiable,
        'border-width': 1.5,
      },
    },
    {
      selector: 'node.violated',
      style: { 'background-color': violatedSoft, 'border-color': violated, 'border-width': 2 },
    },
    { selector: 'node.current', style: { 'outline-color': accent, 'outline-width': 2, 'outline-offset': 2 } },
    {
      selector: 'edge',
      style: {
        ...font,
        width: 1.5,
        'curve-style': 'straight',
        'source-endpoint': '50% 0%',
        'target-endpoint': '-50% 0%',
        'line-color': muted,
        'target-arrow-color': muted,
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
        'overlay-opacity': 0,
      },
    },
    { selector: 'edge.dashed', style: { 'line-style': 'dashed', 'line-dash-pattern': [7, 4] } },
    { selector: 'edge.dotted', style: { 'line-style': 'dotted', width: 2 } },
    { selector: 'edge.none', style: { width: 1, 'line-opacity': 0.3, 'target-arrow-shape': 'none' } },
    {
      selector: 'edge.skips',
      style: {
        'curve-style': 'unbundled-bezier',
        'control-point-distances': [-42],
        'source-endpoint': '25% -50%',
        'target-endpoint': '-25% -50%',
      },
    },
    {
      selector: 'edge.back',
      style: {
        'curve-style': 'round-taxi',
        'taxi-direction': 'downward',
        'taxi-turn': '9px',
        'taxi-turn-min-distance': 2,
        'source-endpoint': 'outside-to-node',
        'target-endpoint': 'outside-to-node',
        'line-color': accent,
        'target-arrow-color': accent,
      },
    },
    {
      selector: 'edge.violated',
      style: { width: 2.5, 'line-color': violated, 'target-arrow-color': violated, 'z-index': 2 },
    },
    {
      selector: 'edge[text]',
      style: {
        label: 'data(text)',
        color: violated,
        'font-weight': 600,
        'font-size': fontSize - 1,
        'text-margin-y': -12,
        'text-background-color': surface,
        'text-background-opacity': 0.9,
        'text-background-padding': '1px',
        'z-compound-depth': 'top',
      },
    },
    // A word that has no room on its edge stands above the nodes.
    { selector: 'edge.wordy', style: { 'text-margin-y': -NODE_HEIGHT / 2 - 8 } },
    // Above a falling edge, a word would cover it and the edge that it fans out from.
    { selector: 'edge.falls[text]', style: { 'text-margin-x': -14, 'text-margin-y': 17 } },
  ];
}
