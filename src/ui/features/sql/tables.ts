import { create } from 'zustand';
import type { TableInfo } from '../../../sql/table';
import { service } from '../../../worker/client';
import type SqlService from '../../../worker/services/sql';

export const sqlService = service<SqlService>('sql');

interface TablesState {
  /** Set once the open case has been loaded. It stays while the tables are brought up to date. */
  readonly tables?: readonly TableInfo[];
  readonly error?: string;
  /** Grows to ask for another load. */
  readonly attempt: number;
}

export const useTables = create<TablesState>(() => ({ attempt: 0 }));

export function reloadTables(): void {
  useTables.setState(({ attempt }) => ({ attempt: attempt + 1, error: undefined }));
}

const LONGEST_WAIT_MS = 8000;

/** Lets heavy work that can wait, such as hashing, leave the cores to the first load. */
export function tablesSettled(): Promise<void> {
  return new Promise((resolve) => {
    const check = ({ tables, error }: TablesState): void => void ((tables || error) && finish());
    const unsubscribe = useTables.subscribe(check);
    const timer = setTimeout(() => finish(), LONGEST_WAIT_MS);
    const finish = (): void => {
      unsubscribe();
      clearTimeout(timer);
      resolve();
    };
    check(useTables.getState());
  });
}
