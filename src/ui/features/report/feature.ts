import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';
import { openReport, ReportButton } from './ReportButton';

export default {
  tabs: [{ id: 'report', title: 'Report', order: 90, Component: lazy(() => import('./ReportTab')) }],
  slots: { headerActions: ReportButton },
  commands: [
    { title: 'Write the report', run: openReport },
    {
      title: 'Export the report as HTML',
      run: () => void import('./draft').then(({ exportReport }) => exportReport('html')),
    },
  ],
} satisfies Feature;
