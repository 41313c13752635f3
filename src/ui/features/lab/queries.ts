import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { proxy } from 'comlink';
import { useState } from 'react';
import type { Fault } from '../../../engine/model/words';
import type { Drill } from '../../../lab/drill';
import type { Experiment } from '../../../lab/experiment';
import type { TemplateScene } from '../../../lab/scenes';
import { service } from '../../../worker/client';
import type LabService from '../../../worker/services/lab';
import { useCase } from '../../state/case';

export const labService = service<LabService>('lab');

/** The last scene stays until the next is there, so that nothing flickers. `isStale` is set meanwhile. */
export function useTemplateScene(
  id: string,
  faults: readonly Fault[],
): { scene?: TemplateScene; isStale: boolean } {
  const { data, isPlaceholderData } = useQuery({
    queryKey: ['lab', 'template', id, faults],
    queryFn: () => labService.template(id, [...faults]),
    placeholderData: keepPreviousData,
  });
  return { scene: data, isStale: isPlaceholderData };
}

export interface Running<T> {
  readonly result?: T;
  readonly error: Error | null;
  /** From 0 to 1. */
  readonly done: number;
}

export function useExperiment(): Running<Experiment> {
  const [done, setDone] = useState(0);
  const { data, error } = useQuery({
    queryKey: ['lab', 'experiment'],
    queryFn: () => labService.experiment(proxy(setDone)),
    gcTime: Number.POSITIVE_INFINITY,
    meta: { showsOwnErrors: true },
  });
  return { result: data, error, done };
}

/** Leaving the view stops the drill. */
export function useDrill(): Running<Drill> {
  const revision = useCase((state) => state.revision);
  const [done, setDone] = useState(0);
  const { data, error } = useQuery({
    queryKey: ['lab', 'drill', revision],
    queryFn: ({ signal }) => {
      signal.addEventListener('abort', () => void labService.stopDrill());
      return labService.drill(proxy(setDone));
    },
    meta: { showsOwnErrors: true },
  });
  return { result: data, error, done };
}
