import { isProbeNotice, type ProbeNotice } from '../../../engine/ingest/formats/agents/chaos/probe-notice';
import { formatCount } from '../../../engine/model/text';
import type { Summary } from '../../../engine/views/summary';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

const probesOf = ({ sources }: Summary): ProbeNotice[] =>
  sources.flatMap(({ notices }) => notices.filter(isProbeNotice));

function badge(summary: Summary): string {
  const probes = probesOf(summary);
  const [failed, differ] = (['failed', 'disagreed'] as const).map(
    (name) => probes.filter(({ counts }) => counts[name] > 0).length,
  );
  return [failed > 0 && `${formatCount(failed)} failed`, differ > 0 && `${formatCount(differ)} not as stored`]
    .filter(Boolean)
    .join(' · ');
}

export default {
  drawers: [
    {
      id: 'probes',
      title: 'Chaos probes',
      order: 15,
      Component: lazy(() => import('./Probes')),
      isShown: (summary) => probesOf(summary).length > 0,
      badge: (summary) => badge(summary) || undefined,
      opensFirst: (summary) => summary.violated === 0 && probesOf(summary).length > 0,
    },
  ],
} satisfies Feature;
