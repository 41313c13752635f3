import { formatCount } from '../../../engine/model/text';
import type { Summary } from '../../../engine/views/summary';
import { lazy } from '../../widgets/lazy';
import type { Feature } from '../feature';

function badge({ sources, rejected }: Summary): string {
  const unread = sources.filter(({ error }) => error).length;
  return [
    formatCount(sources.length),
    unread > 0 && `${formatCount(unread)} not read`,
    rejected > 0 && `${formatCount(rejected)} rejected`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export default {
  drawers: [
    {
      id: 'sources',
      title: 'Sources',
      order: 20,
      Component: lazy(() => import('./Sources')),
      badge,
      opensFirst: ({ sources, chains }) => chains === 0 || sources.some(({ error }) => error),
    },
  ],
} satisfies Feature;
