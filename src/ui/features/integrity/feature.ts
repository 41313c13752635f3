import type { Input } from '../../../engine/ingest/bytes';
import { formatCount } from '../../../engine/model/text';
import type { Summary } from '../../../engine/views/summary';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';
import { CHECKS, countsOf, isAcs } from './states';

/** A key that is dropped with the logs must not become evidence, which is saved and exported. */
const isKeyFile = ({ name }: Input): boolean => /\.(?:key|pem|pub|jwks?|secret)$/i.test(name);

function badge({ sources }: Summary): string | undefined {
  const all = sources.flatMap((source) => CHECKS.map(({ rule }) => countsOf(source, rule)));
  const [broken, unchecked] = ['broken', 'unchecked'].map((state) =>
    all.reduce((sum, counts) => sum + (counts?.[state] ?? 0), 0),
  );
  if (broken > 0) return `${formatCount(broken)} broken`;
  return unchecked > 0 ? `${formatCount(unchecked)} not checked` : undefined;
}

export default {
  drawers: [
    {
      id: 'integrity',
      title: 'Integrity',
      order: 35,
      Component: lazy(() => import('./Integrity')),
      isShown: ({ sources }) => sources.some(isAcs),
      badge,
    },
  ],
  slots: { chainSection: lazy(() => import('./Lineage')) },
  async intercept(inputs): Promise<readonly Input[]> {
    const keys = inputs.filter(isKeyFile);
    if (keys.length > 0) await (await import('./keys')).takeKeyFiles(keys);
    return inputs.filter((input) => !isKeyFile(input));
  },
} satisfies Feature;
