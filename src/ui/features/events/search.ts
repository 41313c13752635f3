import { create } from 'zustand';
import type { EventFilter, Facet } from '../../../sql/event-search';
import { useCase } from '../../state/case';
import { setView } from '../../state/view';

const BLANK = { text: '', chosen: {} };

/** The event list's own filter. Its time range is the one that all views share. */
export const useEventSearch = create<Omit<EventFilter, 'range'>>(() => BLANK);

export function clearSearch(): void {
  useEventSearch.setState(BLANK);
}

/** Chooses a value or, with none, lifts the choice. */
export function choose(facet: Facet, value?: string): void {
  useEventSearch.setState(({ chosen }) => ({ chosen: { ...chosen, [facet]: value } }));
}

export function showUnclaimed(): void {
  useEventSearch.setState({ ...BLANK, chosen: { chain: 'unclaimed', stage: 'effect' } });
  setView({ drawer: 'events' });
}

useCase.subscribe((now, before) => now.generation !== before.generation && clearSearch());
