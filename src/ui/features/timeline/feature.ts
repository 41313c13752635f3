import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  tabs: [{ id: 'timeline', title: 'Timeline', order: 20, Component: lazy(() => import('./TimelineView')) }],
  warm: () => import('./TimeStrip'),
  slots: { strip: lazy(() => import('./TimeStrip')) },
} satisfies Feature;
