import { setView } from '../../state/view';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  tabs: [{ id: 'compare', title: 'Compare', order: 30, Component: lazy(() => import('./Compare')) }],
  commands: [
    { title: 'Compare with the nearest good twin', key: 'c', run: () => setView({ tab: 'compare' }) },
  ],
} satisfies Feature;
