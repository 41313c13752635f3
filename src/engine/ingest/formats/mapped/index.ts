import type { Format, ReadOptions } from '../../format';

/** Contract events in CSV, the shipped mappings, and the analyst's own. */
export function mappedFormats(_options: ReadOptions): readonly Format[] {
  return [];
}
