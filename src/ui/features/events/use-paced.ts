import { useIsFetching } from '@tanstack/react-query';
import { useState } from 'react';

/**
 * A value that stands still while the query of this name is under way, and then jumps to the newest. So typing or
 * dragging never queues up work whose answer nobody will see.
 */
export function usePaced<T>(value: T, queryName: string): T {
  const [paced, setPaced] = useState(value);
  const isBusy = useIsFetching({ predicate: ({ queryKey }) => queryKey.includes(queryName) }) > 0;
  if (!isBusy && paced !== value) setPaced(value);
  return paced;
}
