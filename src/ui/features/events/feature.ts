import { formatCount } from '../../../engine/model/text';
import { setView } from '../../state/view';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  drawers: [
    {
      id: 'events',
      title: 'Events',
      order: 10,
      Component: lazy(() => import('./Events')),
      badge: ({ events }) => formatCount(events),
      opensFirst: ({ chains, events, rejected, sources }) =>
        chains === 0 && events > 0 && rejected === 0 && !sources.some(({ error }) => error),
    },
  ],
  commands: [{ title: 'Search all events', run: () => setView({ drawer: 'events' }) }],
} satisfies Feature;
