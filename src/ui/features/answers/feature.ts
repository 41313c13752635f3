import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  tabs: [
    {
      id: 'answers',
      title: 'Answers',
      order: 5,
      Component: lazy(() => import('./Answers')),
      // With nothing violated and nothing confirmed, as with a bare transcript, a chain's graph says least.
      opensFirst: ({ chains, violated, missing, faults }) =>
        chains > 0 && violated === 0 && missing.effect * 2 >= chains && faults.F1 * 2 < chains,
    },
    { id: 'coverage', title: 'Coverage', order: 40, Component: lazy(() => import('./CoverageView')) },
  ],
  slots: { chainSection: lazy(() => import('./ChainAuthority')) },
} satisfies Feature;
