import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';
import { drawnGraph, saveGraphPicture } from './drawn';

export default {
  tabs: [{ id: 'graph', title: 'Graph', order: 10, Component: lazy(() => import('./GraphView')) }],
  warm: () => import('./GraphView'),
  commands: [
    { title: 'Fit the graph', key: 'f', run: () => drawnGraph.current?.fit() },
    { title: 'Save the graph as PNG', run: saveGraphPicture },
  ],
} satisfies Feature;
