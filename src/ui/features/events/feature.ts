import { lazy } from 'react';
import { formatCount } from '../../../engine/model/text';
import { setView } from '../../state/view';
import type { Feature } from '../feature';

export default {
  drawers: [
    {
      id: 'events',
      title: 'Events',
      order: 10,
      Component: lazy(() => import('./Events')),
      badge: ({ events }) => formatCount(events),
    },
  ],
  commands: [{ title: 'Search all events', run: () => setView({ drawer: 'events' }) }],
} satisfies Feature;
