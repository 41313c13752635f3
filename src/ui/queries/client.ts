import { QueryCache, QueryClient } from '@tanstack/react-query';
import { tellFailure } from '../state/alerts';

/** Answers come from the worker, so they never go stale and need no network. */
export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (!query.meta?.showsOwnErrors) tellFailure('load this view', error);
    },
  }),
  defaultOptions: {
    queries: {
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: 60_000,
      retry: false,
      networkMode: 'always',
      structuralSharing: false,
    },
    mutations: { networkMode: 'always' },
  },
});
