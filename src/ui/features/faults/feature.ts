import { FAULTS } from '../../../engine/model/words';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  drawers: [
    {
      id: 'faults',
      title: 'Telemetry faults',
      order: 30,
      Component: lazy(() => import('./Faults')),
      badge: ({ faults }) => FAULTS.filter((fault) => faults[fault] > 0).join(' ') || undefined,
    },
  ],
} satisfies Feature;
