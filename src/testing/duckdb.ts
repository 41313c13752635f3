import { createRequire } from 'node:module';
import { RecordBatchReader } from 'apache-arrow';
import { LOCK, rowsOf } from '../sql/database';
import { STORE } from '../sql/table';

const require = createRequire(import.meta.url);

/** The page's own build of DuckDB, locked in the same way, on the calling thread. */
export async function testDatabase() {
  const { createDuckDB, NODE_RUNTIME, VoidLogger } = require('@duckdb/duckdb-wasm/blocking');
  const bundle = { mainModule: require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm') };
  const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), NODE_RUNTIME);
  await duckdb.instantiate();
  const connection = duckdb.connect();
  const batches = (sql) =>
    connection.useUnsafe((raw, id) => RecordBatchReader.from(raw.runQuery(id, sql)).readAll());
  batches(LOCK);
  const inserted = [];
  return {
    inserted,
    run: async (sql) => batches(sql).flatMap(rowsOf),
    async insert(name, ipc) {
      inserted.push(name);
      connection.insertArrowFromIPCStream(ipc, { schema: STORE, name, create: false });
    },
    async *stream(sql) {
      yield* batches(sql);
    },
  };
}
