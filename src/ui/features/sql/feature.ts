import { setView } from '../../state/view';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

export default {
  tabs: [{ id: 'sql', title: 'SQL', order: 90, Component: lazy(() => import('./Console')) }],
  slots: { background: lazy(() => import('./Loader')) },
  commands: [{ title: 'Open the SQL console', run: () => setView({ tab: 'sql' }) }],
} satisfies Feature;
