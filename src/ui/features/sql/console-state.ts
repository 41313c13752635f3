import { create } from 'zustand';
import type { Profile } from '../../../engine/model/words';
import type { QueryResult } from '../../../sql/console';
import { HUNTS } from '../../../sql/hunts';
import { tell } from '../../state/alerts';
import { useCase } from '../../state/case';
import { useView } from '../../state/view';
import { download } from '../../widgets/download';
import { reloadTables, sqlService } from './tables';

/** A result, and what it was asked of. */
export interface Answer extends QueryResult {
  readonly sql: string;
  readonly ms: number;
  readonly profile: Profile;
  readonly revision: number;
}

interface ConsoleState {
  readonly draft: string;
  readonly activity?: 'Running…' | 'Exporting…' | 'Stopping…';
  readonly answer?: Answer;
  readonly error?: string;
  readonly wasCancelled?: boolean;
}

/** Outlives the view, so that following a row to its chain and coming back loses nothing. */
export const useConsole = create<ConsoleState>(() => ({ draft: HUNTS[0].sql }));

useCase.subscribe((now, before) => {
  if (now.generation !== before.generation) useConsole.setState({ draft: HUNTS[0].sql }, true);
});

/** One thing at a time. `work` returns nothing if it was cancelled. */
async function act<T>(
  activity: ConsoleState['activity'],
  work: () => Promise<T | undefined>,
  show: (result: T) => void,
): Promise<void> {
  if (useConsole.getState().activity) return;
  const { generation } = useCase.getState();
  const isCurrent = (): boolean => generation === useCase.getState().generation;
  useConsole.setState({ activity, error: undefined, wasCancelled: false });
  const { result, error } = await work().then(
    (result) => ({ result, error: undefined }),
    ({ message }: Error) => ({ result: undefined, error: message }),
  );
  if (!isCurrent()) return;
  useConsole.setState({ activity: undefined, error, wasCancelled: !result && error === undefined });
  if (result) show(result);
  // Stopping or failing may have ended DuckDB. If not, this finds nothing to do.
  else reloadTables();
}

export function runQuery(sql = useConsole.getState().draft): Promise<void> {
  const { profile } = useView.getState();
  const { revision } = useCase.getState();
  const start = performance.now();
  const run = (): Promise<QueryResult | undefined> => {
    useConsole.setState({ answer: undefined });
    return sqlService.run(profile, sql);
  };
  return act('Running…', run, (result) =>
    useConsole.setState({ answer: { ...result, sql, profile, revision, ms: performance.now() - start } }),
  );
}

export function exportCsv({ profile, sql }: Answer): Promise<void> {
  return act(
    'Exporting…',
    () => sqlService.exportCsv(profile, sql),
    (csv) => {
      download('tracebind-query.csv', csv);
      tell('The rows were exported as evidence, unmasked. To share findings safely, send a report.');
    },
  );
}

export function cancelQuery(): void {
  useConsole.setState({ activity: 'Stopping…' });
  void sqlService.cancel();
}
