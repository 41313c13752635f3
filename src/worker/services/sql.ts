import type { Profile } from '../../engine/model/words';
import type { Workspace } from '../../engine/workspace';
import { type Cell, exportQuery, type QueryResult, runQuery } from '../../sql/console';
import {
  countEvents,
  type EventCounts,
  type EventFilter,
  type EventRow,
  pageEvents,
} from '../../sql/event-search';
import { locate, type Place } from '../../sql/locate';
import { Interrupted, type Loaded, Mirror } from '../../sql/mirror';
import type { TableInfo } from '../../sql/table';
import { textIndex } from '../../sql/text-index';
import { DuckDb } from '../duckdb';

/** The case in DuckDB. Every call first brings the tables up to date, and starts DuckDB if it is not running. */
export default class SqlService {
  private running: { database: DuckDb; mirror: Mirror } | undefined;
  private query = new AbortController();

  constructor(private readonly workspace: Workspace) {}

  load(profile: Profile): Promise<readonly TableInfo[]> {
    return this.with(profile, (_, { tables }) => tables);
  }

  /** Gives DuckDB's memory back, which only ending its worker does. */
  close(): void {
    this.cancel();
    this.running?.database.stop(new Error('the case was closed'));
    this.running = undefined;
  }

  /** Does ahead of time the work that the first search would wait for. */
  prepareSearch(profile: Profile): void {
    textIndex(this.workspace.analysis(profile).merged);
  }

  countEvents(profile: Profile, filter: EventFilter): Promise<EventCounts> {
    return this.with(profile, (database, loaded) => countEvents(database, loaded, filter));
  }

  pageEvents(profile: Profile, filter: EventFilter, start: number, count: number): Promise<EventRow[]> {
    return this.with(profile, (database, loaded) => pageEvents(database, loaded, filter, start, count));
  }

  /** Returns nothing if it was cancelled. */
  run(profile: Profile, sql: string): Promise<QueryResult | undefined> {
    return this.cancellable(profile, sql, runQuery);
  }

  exportCsv(profile: Profile, sql: string): Promise<Blob | undefined> {
    return this.cancellable(profile, sql, exportQuery);
  }

  cancel(): void {
    this.query.abort(new Interrupted('a query would not stop, so DuckDB was ended'));
    this.query = new AbortController();
  }

  locate(profile: Profile, cells: Record<string, Cell>): Place {
    return locate(this.workspace.analysis(profile), cells);
  }

  private with<T>(profile: Profile, work: (database: DuckDb, loaded: Loaded) => Promise<T> | T): Promise<T> {
    if (!this.running || this.running.database.stopped) {
      const database = new DuckDb();
      this.running = { database, mirror: new Mirror(database) };
    }
    const { database, mirror } = this.running;
    return mirror
      .with(this.workspace.analysis(profile), (loaded) => work(database, loaded))
      .catch((error) => (error instanceof Interrupted ? this.with(profile, work) : Promise.reject(error)));
  }

  /** The analyst's query holds no turn while it runs, so the event list keeps answering beside it. */
  private async cancellable<T>(
    profile: Profile,
    sql: string,
    work: (database: DuckDb, sql: string, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    const { signal } = this.query;
    try {
      // Hashing reads every file again, so only a query that may want a digest waits for it.
      if (/sources/i.test(sql)) await this.workspace.evidence.hash();
      return await work(await this.with(profile, (database) => database), sql, signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }
}
