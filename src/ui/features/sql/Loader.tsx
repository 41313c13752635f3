import { type ReactNode, useEffect } from 'react';
import { useSummary } from '../../queries/case';
import { useCase } from '../../state/case';
import { useView } from '../../state/view';
import { sqlService, useTables } from './tables';

/** Lets the first views ask the worker before the load does. */
const HEAD_START_MS = 50;
const NEARLY_ALL = 0.9;

/** For calls that fail only with the worker, whose death is reported on its own. */
const ignore = (): void => {};

/** Loads the case into DuckDB once the findings show, and again whenever the case or the profile changes. */
export default function Loader(): ReactNode {
  const isOpen = useCase((state) => state.isOpen);
  const generation = useCase((state) => state.generation);
  const profile = useView((view) => view.profile);
  const attempt = useTables((state) => state.attempt);
  const summary = useSummary();
  const isNearlyRead = useCase(
    ({ importing }) => !!importing && importing.bytes > importing.totalBytes * NEARLY_ALL,
  );

  // The analysis that follows the reading uses one core, so DuckDB can boot on another.
  useEffect(() => {
    if (isNearlyRead) sqlService.start().catch(ignore);
  }, [isNearlyRead]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each case has a database of its own.
  useEffect(() => {
    if (!isOpen) return undefined;
    return () => {
      useTables.setState({ tables: undefined, error: undefined });
      sqlService.close().catch(ignore);
    };
  }, [isOpen, generation]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt is a reason to load again.
  useEffect(() => {
    if (!isOpen || summary?.profile !== profile) return undefined;
    let isCurrent = true;
    const load = async (): Promise<void> => {
      try {
        const tables = await sqlService.load(profile);
        if (!isCurrent) return;
        useTables.setState({ tables, error: undefined });
        performance.mark('sql-ready');
      } catch (error) {
        if (isCurrent) useTables.setState({ tables: undefined, error: (error as Error).message });
      }
    };
    const timer = setTimeout(load, HEAD_START_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isOpen, summary, profile, attempt]);
  return null;
}
