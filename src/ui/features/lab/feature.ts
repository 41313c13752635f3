import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';
import { Invitation } from './Invitation';
import { openLab } from './place';

export default {
  screens: [{ id: 'lab', title: 'Lab', order: 10, Component: lazy(() => import('./Lab')) }],
  tabs: [{ id: 'profiles', title: 'Profiles', order: 40, Component: lazy(() => import('./CaseProfiles')) }],
  slots: { startOptions: Invitation },
  commands: [
    { title: 'Lab: take the lessons', anywhere: true, run: () => openLab('lessons') },
    { title: 'Lab: run the experiment', anywhere: true, run: () => openLab('experiment') },
    { title: 'Run a fault drill on this case', run: () => openLab('drill') },
  ],
} satisfies Feature;
