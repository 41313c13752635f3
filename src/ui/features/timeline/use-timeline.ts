import { useDeferredValue } from 'react';
import type { Timeline, TimelineRequest } from '../../../engine/views/timeline';
import { useCaseQuery } from '../../queries/case';
import { investigationService } from '../../queries/services';
import { useView } from '../../state/view';

export function useTimeline(request: TimelineRequest): Timeline | undefined {
  // Deferred, so that the chain list asks the worker first.
  const { range: _range, ...filter } = useDeferredValue(useView((view) => view.filter));
  return useCaseQuery(['timeline', filter, request], (profile) =>
    investigationService.timeline(profile, filter, request),
  ).data;
}

/** One bar for each bin that is not empty, as an SVG path. The square root keeps a lone event visible beside thousands. */
export function barsPath(
  counts: ArrayLike<number>,
  most: number,
  width: number,
  base: number,
  height: number,
): string {
  const step = width / counts.length;
  let path = '';
  for (let bin = 0; bin < counts.length; bin++) {
    if (counts[bin] === 0) continue;
    const tall = Math.max(3, Math.sqrt(counts[bin] / most) * height);
    path += `M${(bin * step).toFixed(1)} ${base}v-${tall.toFixed(1)}h${Math.max(1, step - 1).toFixed(1)}V${base}z`;
  }
  return path;
}

export const utc = (ms: number): string => new Date(ms).toISOString().replace('T', ' ').slice(0, 23);
