import { counted, quote } from '../../../engine/model/text';
import { tell } from '../../state/alerts';
import { type About, causeOf, deleteCase, type Listed, listCases } from './store';

/** In the analyst's zone, as a date field writes it. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const isDue = (about?: About): boolean =>
  !about || (about.keepUntil !== undefined && about.keepUntil < today());

/**
 * Deletes the cases whose last day has passed, and what a crash left of a first save. A case that is open in a tab
 * goes once it is closed.
 */
export async function deleteExpired(): Promise<void> {
  const titles: string[] = [];
  // A store that cannot be listed holds nothing to delete, and saving reports it.
  for (const { id, about, problem } of await listCases().catch((): Listed[] => [])) {
    if (problem || !isDue(about)) continue;
    try {
      if ((await deleteCase(id, isDue)) && about) titles.push(quote(about.title));
    } catch (error) {
      if (about)
        tell(
          `Could not delete ${quote(about.title)}, which is past its retention date: ${causeOf(error)}.`,
          'error',
        );
    }
  }
  if (titles.length > 0)
    tell(`Deleted ${counted(titles.length, 'case')} past the retention date: ${titles.join(', ')}.`);
}
