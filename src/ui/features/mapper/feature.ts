import type { Input } from '../../../engine/ingest/bytes';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

/** A mapping inside a folder is evidence like the rest of it: only one that the analyst picked is obeyed. */
const mayBeMapping = ({ name, handle }: Input): boolean =>
  /^[^/]+\.json$/i.test(name) && handle.size < 256 * 1024;

export default {
  slots: { sourceActions: lazy(() => import('./SourceActions')) },
  intercept: async (inputs) =>
    inputs.some(mayBeMapping) ? (await import('./mappings')).takeMappings(inputs, mayBeMapping) : inputs,
} satisfies Feature;
