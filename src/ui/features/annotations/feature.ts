import { redo, undo } from '../../state/casework';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

const parts = (): Promise<typeof import('./parts')> => import('./parts');

export default {
  drawers: [{ id: 'notes', title: 'Notes', order: 15, Component: lazy(() => import('./NotesDrawer')) }],
  slots: {
    strip: lazy(async () => ({ default: (await parts()).AnnotationHost })),
    listActions: lazy(async () => ({ default: (await parts()).BulkDisposition })),
    rowBadges: lazy(async () => ({ default: (await parts()).RowBadges })),
    chainActions: lazy(async () => ({ default: (await parts()).ChainActions })),
    chainSection: lazy(async () => ({ default: (await parts()).ChainNotes })),
    findingActions: lazy(async () => ({ default: (await parts()).FindingActions })),
    eventSection: lazy(async () => ({ default: (await parts()).EventSection })),
    linkActions: lazy(async () => ({ default: (await parts()).LinkActions })),
  },
  warm: parts,
  commands: [
    {
      title: 'Star the inspected event, or the chain',
      key: 's',
      run: async () => (await parts()).starSelection(),
    },
    {
      title: 'Write a note on the inspected event, or the chain',
      key: 'n',
      run: async () => (await parts()).annotateSelection(),
    },
    { title: 'Undo', key: 'Mod+z', run: undo },
    { title: 'Redo', key: 'Mod+Shift+z', run: redo },
  ],
} satisfies Feature;
