import type { Analysis } from '../engine/checks/analysis';
import type { Items } from './columns';
import type { Database } from './database';
import { Projection } from './projection';
import { type AnyTable, CHUNKS_PER_GROUP, type SqlTable, type TableInfo } from './table';
import { chainsTable } from './tables/chains';
import { findingsTable, leadsTable } from './tables/claims';
import { APPLY_MOVES, eventsView, movedRows, movesTable, recordsTable } from './tables/records';
import { sourcesTable } from './tables/sources';

/**
 * Compressing a table takes a fifth of the memory and three times as long. So all but this much of one is compressed,
 * starting from its beginning, so that the rest can use the memory that comes free.
 */
const UNCOMPRESSED_BYTES = 40 * 1024 * 1024;
/** An update costs more for each row than a fresh load. */
const MOST_MOVED_SHARE = 0.25;
/** Chunks made ahead of the one that DuckDB is taking in. */
const AHEAD = 3;

/** Lets this thread answer what has been waiting. */
const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Work that was cut short through no fault of its own, and can simply be asked for again. */
export class Interrupted extends Error {}

/** What DuckDB holds. */
export interface Loaded {
  readonly analysis: Analysis;
  readonly records: SqlTable<Items>;
  readonly tables: readonly TableInfo[];
}

/** Keeps DuckDB's tables equal to an analysis, and reloads only what a change touches. */
export class Mirror {
  private loaded: Loaded | undefined;
  private hashed = -1;
  private wanted: Analysis | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly database: Database) {}

  isMeantFor(analysis: Analysis): boolean {
    return this.wanted === analysis;
  }

  /** Does some work with the tables of an analysis. A load that a newer analysis overtakes is given up. */
  with<T>(analysis: Analysis, work: (loaded: Loaded) => Promise<T> | T): Promise<T> {
    this.wanted = analysis;
    const run = async (): Promise<T> => work(await this.load(analysis));
    const result = this.turn.then(run, run);
    this.turn = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  private async load(analysis: Analysis): Promise<Loaded> {
    const { sources } = analysis.recorded;
    const hashed = sources.filter(({ sha256 }) => sha256).length;
    const before = this.loaded;
    if (before?.analysis === analysis && hashed === this.hashed) return before;
    this.stopIfOvertaken(analysis);
    this.loaded = undefined;
    const loaded = before?.analysis === analysis ? before : await this.project(analysis, before);
    await this.fill(sourcesTable(sources), analysis);
    this.hashed = hashed;
    this.loaded = loaded;
    return loaded;
  }

  private async project(analysis: Analysis, before?: Loaded): Promise<Loaded> {
    // Nothing before the first `fill` needs DuckDB, so it is done while that starts.
    await breathe();
    const projection = new Projection(analysis);
    await breathe();
    const moved =
      before?.analysis.merged === analysis.merged ? movedRows(before.analysis, analysis) : undefined;
    // Made afresh even where the rows stay, so that it does not keep an old analysis alive.
    const records = recordsTable(projection);
    const events = eventsView(records);
    for (const _ of projection.makeIds()) await breathe();
    const derived = [chainsTable(projection), findingsTable(analysis), leadsTable(analysis)];
    if (!moved || moved.length > analysis.merged.size * MOST_MOVED_SHARE) {
      await this.fill(records, analysis);
      await this.database.run(events.definition);
    } else if (moved.length > 0) {
      await this.fill(movesTable(projection, moved), analysis);
      await this.database.run(APPLY_MOVES);
    }
    for (const table of derived) await this.fill(table, analysis);
    return {
      analysis,
      records,
      tables: [events.info, ...derived.map(({ info }) => info), sourcesTable([]).info, records.info],
    };
  }

  /** Waiting for DuckDB between chunks is what lets this thread answer other calls meanwhile. */
  private async fill(table: AnyTable, analysis: Analysis): Promise<void> {
    const { database } = this;
    await database.run(table.definition());
    const underWay: Promise<unknown>[] = [];
    const send = (call: Promise<unknown>): void => {
      // A failure is met when its turn to be awaited comes.
      call.catch(() => {});
      underWay.push(call);
    };
    let sent = 0;
    for (const { ipc, left } of table.ipc()) {
      const compresses =
        ++sent % CHUNKS_PER_GROUP === 0 && (left + CHUNKS_PER_GROUP) * ipc.length > UNCOMPRESSED_BYTES;
      send(database.insert(table.name, ipc));
      if (compresses) send(database.run('CHECKPOINT'));
      while (underWay.length > AHEAD) await underWay.shift();
      this.stopIfOvertaken(analysis);
    }
    await Promise.all(underWay);
  }

  /** A new profile lets the load finish, since it will need most of it. New evidence does not. */
  private stopIfOvertaken(analysis: Analysis): void {
    if (this.wanted?.recorded !== analysis.recorded)
      throw new Interrupted('the case changed while it was being loaded');
  }
}
