import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Profile } from '../../engine/model/words';
import type { ChainDetail, EventDetail } from '../../engine/views/chain';
import type { Graph } from '../../engine/views/graph';
import type { RuleTally, Summary } from '../../engine/views/summary';
import { useCase } from '../state/case';
import { useView } from '../state/view';
import { chainService } from './services';

/** Asks the worker about the open case under the chosen profile. The last answer stays until the next is there. */
export function useCaseQuery<T>(
  key: readonly unknown[],
  ask: (profile: Profile) => Promise<T>,
  enabled = true,
): UseQueryResult<T> {
  const isOpen = useCase((state) => state.isOpen);
  const generation = useCase((state) => state.generation);
  const revision = useCase((state) => state.revision);
  const profile = useView((view) => view.profile);
  return useQuery<T>({
    queryKey: [generation, revision, profile, ...key],
    queryFn: () => ask(profile),
    enabled: isOpen && enabled,
    placeholderData: (previous, query) =>
      (enabled && query?.queryKey[0] === generation ? previous : undefined) as never,
  });
}

export function useSummary(): Summary | undefined {
  return useCaseQuery(['summary'], (profile) => chainService.summary(profile)).data;
}

export function useRule(id: string): RuleTally | undefined {
  return useSummary()?.rules.find((rule) => rule.id === id);
}

/** The chain that holds an event: `null` if none does, and undefined while that is not known. */
export function useChain(key: string | undefined): { detail: ChainDetail; graph: Graph } | null | undefined {
  const { data } = useCaseQuery(
    ['chain', key],
    (profile) => chainService.chain(profile, key as string),
    key !== undefined,
  );
  return key === undefined ? null : data;
}

export function useSelectedChain(): ChainDetail | undefined {
  return useChain(useView((view) => view.chain))?.detail;
}

export function useEvent(key: string | undefined): EventDetail | undefined {
  return (
    useCaseQuery(['event', key], (profile) => chainService.event(profile, key as string), key !== undefined)
      .data ?? undefined
  );
}
