import { MOST_RULES_BYTES } from '../../../engine/checks/own/names';
import type { Input } from '../../../engine/ingest/bytes';
import { setView } from '../../state/view';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

/** A rules file inside a folder is evidence like the rest of it: only one that the analyst picked is obeyed. */
const mayBeRules = ({ name, handle }: Input): boolean =>
  /^[^/]+\.(?:ya?ml|json|txt)$/i.test(name) && handle.size <= MOST_RULES_BYTES;

export default {
  tabs: [{ id: 'rules', title: 'Rules', order: 60, Component: lazy(() => import('./Rules')) }],
  commands: [
    { title: 'Write your own rules', run: () => setView({ tab: 'rules', params: {} }) },
    {
      title: 'Show which threats the evidence can test',
      run: () => setView({ tab: 'rules', params: { rules: 'threats' } }),
    },
  ],
  intercept: async (inputs) =>
    inputs.some(mayBeRules) ? (await import('./draft')).takeRules(inputs, mayBeRules) : inputs,
} satisfies Feature;
