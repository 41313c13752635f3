import { create } from 'zustand';
import { useCase } from '../../state/case';

export interface SavedQuery {
  readonly name: string;
  readonly sql: string;
}

/** The analyst's own queries. Plain data, so that a saved case can hold it as it is. */
export const useSavedQueries = create<{ queries: readonly SavedQuery[] }>(() => ({ queries: [] }));

// A query may quote the case's values, so it must not pass into the next case.
useCase.subscribe((now, before) => {
  if (now.generation !== before.generation) useSavedQueries.setState({ queries: [] });
});

export function deleteQuery(name: string): void {
  useSavedQueries.setState(({ queries }) => ({ queries: queries.filter((query) => query.name !== name) }));
}

/** Takes the place of a query of the same name. */
export function saveQuery(query: SavedQuery): void {
  useSavedQueries.setState(({ queries }) => ({
    queries: [...queries.filter(({ name }) => name !== query.name), query],
  }));
}
