import { AsyncDuckDB, VoidLogger } from '@duckdb/duckdb-wasm';
import scriptUrl from '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url';
import wasmUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import type { RecordBatch } from 'apache-arrow';
import { type Database, LOCK, rowsOf } from '../sql/database';
import { STORE } from '../sql/table';
import { requestThread } from './thread';

/** Counted from the last sign of progress, so that a slow download is not cut off. */
const BOOT_TIMEOUT_MS = 30_000;
/** How long a cancelled query may go on before the worker is ended. */
const CANCEL_GRACE_MS = 1500;
/** After these, DuckDB cannot be trusted to answer again. */
const FATAL =
  /^(?:FATAL Error|INTERNAL Error|memory access out of bounds|unreachable|Aborted|Maximum call stack)/;

/** DuckDB in a worker of its own, locked off the network. Once it has stopped, every call fails with the cause. */
export class DuckDb implements Database {
  private readonly thread = requestThread({ url: scriptUrl, name: 'DuckDB', classic: true });
  private readonly duckdb: AsyncDuckDB;
  private readonly connection: ReturnType<AsyncDuckDB['connect']>;
  private readonly waiting = new Set<(error: Error) => void>();
  stopped: Error | undefined;

  constructor() {
    this.thread.died.catch((error) => this.stop(error));
    // Of a worker, it uses only what a port has too.
    this.duckdb = new AsyncDuckDB(new VoidLogger(), this.thread.port as unknown as Worker);
    this.connection = this.guard(this.boot());
    this.connection.catch((error) => this.stop(error));
  }

  stop(cause: Error): void {
    this.stopped ??= cause;
    this.thread.stop();
    for (const fail of this.waiting) fail(this.stopped);
  }

  async run(sql: string): Promise<unknown[][]> {
    return (await this.guard((await this.connection).query(sql))).batches.flatMap(rowsOf);
  }

  async insert(name: string, ipc: Uint8Array): Promise<void> {
    const connection = await this.connection;
    await this.guard(connection.insertArrowFromIPCStream(ipc, { schema: STORE, name, create: false }));
  }

  /** On a connection of its own, since any other statement on one ends the query that is pending there. */
  async *stream(sql: string, signal: AbortSignal): AsyncGenerator<RecordBatch> {
    await this.connection;
    const connection = await this.guard(this.duckdb.connect());
    let hardStop: ReturnType<typeof setTimeout> | undefined;
    // One long scalar call cannot be interrupted.
    const cancel = (): void => {
      void connection.cancelSent();
      hardStop = setTimeout(() => this.stop(signal.reason), CANCEL_GRACE_MS);
    };
    signal.addEventListener('abort', cancel);
    try {
      signal.throwIfAborted();
      const reader = await this.guard(connection.send(sql, true));
      for (let next = await this.guard(reader.next()); !next.done; next = await this.guard(reader.next())) {
        signal.throwIfAborted();
        yield next.value;
      }
      signal.throwIfAborted();
    } finally {
      await this.guard(connection.close()).catch(() => {});
      signal.removeEventListener('abort', cancel);
      clearTimeout(hardStop);
    }
  }

  private async boot(): ReturnType<AsyncDuckDB['connect']> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
      clearTimeout(timer);
      const cause = new Error(`DuckDB did not start within ${BOOT_TIMEOUT_MS / 1000} seconds`);
      timer = setTimeout(() => this.stop(cause), BOOT_TIMEOUT_MS);
    };
    restartTimer();
    await this.duckdb.instantiate(new URL(wasmUrl, import.meta.url).href, null, restartTimer);
    const connection = await this.duckdb.connect();
    await connection.query(LOCK);
    clearTimeout(timer);
    return connection;
  }

  /** DuckDB's own promises never settle once its worker is gone. */
  private guard<T>(call: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.stopped) reject(this.stopped);
      this.waiting.add(reject);
      call
        .then(resolve, (error: Error) => (FATAL.test(error.message) ? this.stop(error) : reject(error)))
        .finally(() => this.waiting.delete(reject));
    });
  }
}
