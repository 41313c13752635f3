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

interface Running {
  readonly database: DuckDb;
  readonly mirror: Mirror;
}

const stubborn = (): Error => new Interrupted('a query would not stop, so DuckDB was ended');

/** The case in DuckDB. Every call first brings the tables up to date, and starts DuckDB if it is not running. */
export default class SqlService {
  private running: Running | undefined;
  /** The analyst's query from when it is asked for, and from when DuckDB has it. */
  private asked: AbortController | undefined;
  private streaming: AbortController | undefined;

  constructor(private readonly workspace: Workspace) {}

  /** Boots DuckDB ahead of the load. A failure shows then. */
  start(): void {
    this.started();
  }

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
    this.asked?.abort(stubborn());
  }

  locate(profile: Profile, cells: Record<string, Cell>): Place {
    return locate(this.workspace.analysis(profile), cells);
  }

  private started(): Running {
    if (!this.running || this.running.database.stopped) {
      const database = new DuckDb();
      this.running = { database, mirror: new Mirror(database) };
    }
    return this.running;
  }

  private with<T>(profile: Profile, work: (database: DuckDb, loaded: Loaded) => Promise<T> | T): Promise<T> {
    const { database, mirror } = this.started();
    const analysis = this.workspace.analysis(profile);
    // A query that is still scanning the old tables would hold up their replacement.
    if (!mirror.isMeantFor(analysis)) this.streaming?.abort(stubborn());
    return mirror
      .with(analysis, (loaded) => work(database, loaded))
      .catch((error) => (error instanceof Interrupted ? this.with(profile, work) : Promise.reject(error)));
  }

  /** The analyst's query holds no turn while it runs, so the event list keeps answering beside it. */
  private async cancellable<T>(
    profile: Profile,
    sql: string,
    work: (database: DuckDb, sql: string, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    const query = new AbortController();
    const { signal } = query;
    this.asked = query;
    try {
      // Hashing reads every file again, so only a query that may want a digest waits for it.
      if (/sources/i.test(sql)) await this.workspace.evidence.hash();
      const database = await this.with(profile, (database) => database);
      this.streaming = query;
      return await work(database, sql, signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }
}
