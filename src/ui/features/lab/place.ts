import { FAULTS, type Fault } from '../../../engine/model/words';
import { setView, useView, type View } from '../../state/view';

export const ROOMS = {
  profiles: 'Four profiles',
  lessons: 'Lessons',
  experiment: 'Experiment',
  drill: 'Fault drill',
} as const;
export type Room = keyof typeof ROOMS;

/** Every state of the lab is in the URL, so each has a link. */
export function openLab(room: Room, params: View['params'] = {}): void {
  setView({ screen: 'lab', params: { ...useView.getState().params, lab: room, ...params } });
}

export function useParam(name: string): string | undefined {
  return useView((view) => view.params[name]);
}

export const faultsParam = (faults: readonly Fault[]): string | undefined => faults.join('-') || undefined;

export function faultsOfParam(param = ''): Fault[] {
  return FAULTS.filter((fault) => param.split('-').includes(fault));
}
