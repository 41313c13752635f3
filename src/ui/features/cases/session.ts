import { create } from 'zustand';
import type { Exhibit } from '../../../engine/case/manifest';
import type { HeldExhibit, Work } from '../../../engine/case/saved';
import { formatCount } from '../../../engine/model/text';
import { despiteDeath, service } from '../../../worker/client';
import type CaseService from '../../../worker/services/cases';
import { useCase } from '../../state/case';
import { useCasework } from '../../state/casework';
import { readPreference, writePreference } from '../../state/preferences';
import { useSavedQueries } from '../sql/saved-queries';
import type { Release } from './locks';
import type { About } from './store';

export const caseService = service<CaseService>('cases');

/** The hashed files of the open case, or nothing if the worker has lost some. */
export async function heldExhibits(): Promise<HeldExhibit[] | undefined> {
  const exhibits = await despiteDeath(() => caseService.exhibits());
  return useCase.getState().isPartial ? undefined : exhibits;
}

/** A case as it stood at one moment. */
export interface Snapshot {
  readonly work: Work;
  readonly evidenceRevision: number;
}

export interface Stored extends Snapshot {
  readonly id: string;
  readonly about: About;
  readonly exhibits: readonly Exhibit[];
}

/** How the open case stands with the browser's store. */
export interface Session {
  /**
   * A `sample`, and a `copy` of a case that another tab has open, are stored only once they are changed. Absent until
   * a case has finished opening.
   */
  readonly mode?: 'stored' | 'unstored' | 'sample' | 'copy';
  /** Set while a saved case is being loaded, which is no change to it. */
  readonly isLoading?: boolean;
  readonly stored?: Stored;
  /** The case as it was opened or last exported. Closing it in that state loses nothing. */
  readonly safe?: Snapshot;
  readonly keepUntil?: string;
  readonly isSaving?: boolean;
  readonly isExporting?: boolean;
  /** Why the last save failed. */
  readonly problem?: string;
  readonly showsDetails?: boolean;
  /** Set while the analyst is asked whether to close the case with unsaved work. */
  readonly answer?: (closes: boolean) => void;
  readonly locks: readonly Release[];
}

export const useSession = create<Session>(() => ({ locks: [] }));

const readChoice = (): { stores: boolean } => ({ stores: readPreference('storing') !== 'off' });

/** Whether new cases are stored. A choice made in another tab holds here too. */
export const usePreference = create(readChoice);
addEventListener('storage', () => usePreference.setState(readChoice()));

export function setStoring(stores: boolean): void {
  usePreference.setState({ stores });
  writePreference('storing', stores ? 'on' : 'off');
}

export function showDetails(showsDetails: boolean): void {
  useSession.setState({ showsDetails });
}

const NO_MAPPINGS: string[] = [];

export function snapshot(): Snapshot {
  const { readOptions, evidenceRevision } = useCase.getState();
  const work = {
    mappings: (readOptions.mappings ?? NO_MAPPINGS) as string[],
    zone: readOptions.zone,
    casework: useCasework.getState().work,
    queries: useSavedQueries.getState().queries as Work['queries'],
  };
  return { work, evidenceRevision };
}

/** The stores never change a part in place, so the same object is the same content. */
export function isSameWork(a: Work, b: Work | undefined): boolean {
  return (Object.keys(a) as (keyof Work)[]).every((part) => a[part] === b?.[part]);
}

export function isCurrent(earlier: Snapshot | undefined): boolean {
  const { work, evidenceRevision } = snapshot();
  return earlier?.evidenceRevision === evidenceRevision && isSameWork(work, earlier.work);
}

export function hasUnsavedRetention(): boolean {
  const { stored, keepUntil } = useSession.getState();
  return !!stored && keepUntil !== stored.about.keepUntil;
}

/** Evidence alone is not work while nothing is stored: the analyst still has the files. */
export function hasUnsavedWork(): boolean {
  const { mode, stored, safe } = useSession.getState();
  if (!mode) return false;
  if (hasUnsavedRetention()) return true;
  return stored ? !isCurrent(stored) && !isCurrent(safe) : !isSameWork(snapshot().work, safe?.work);
}

/** What a case is called until the analyst names it. */
export function untitled(files: readonly { name: string }[]): string {
  const [first = 'Untitled case', ...others] = new Set(files.map(({ name }) => name.split('/')[0]).sort());
  return others.length > 0 ? `${first} and ${formatCount(others.length)} more` : first;
}

const PARAMETER = 'case';

export const caseInUrl = (): string | null => new URLSearchParams(location.search).get(PARAMETER);

/** Names the stored case in the URL. It stands outside the view's part, so that Back and Forward never switch cases. */
export function stampUrl(id: string | undefined): void {
  const url = new URL(location.href);
  if (id) url.searchParams.set(PARAMETER, id);
  else url.searchParams.delete(PARAMETER);
  if (url.href !== location.href) history.replaceState(history.state, '', url);
}

useCase.subscribe(({ generation }, before) => {
  if (generation === before.generation) return;
  const { locks, answer } = useSession.getState();
  for (const release of locks) release();
  answer?.(false);
  useSession.setState({ locks: [] }, true);
  stampUrl(undefined);
});
