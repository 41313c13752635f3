import type { RecordBatch } from 'apache-arrow';

/** DuckDB, as far as we use it. */
export interface Database {
  /** Runs statements of our own, and returns the rows of the last. */
  run(sql: string): Promise<unknown[][]>;
  /** Appends an Arrow IPC stream to a stored table, and takes its bytes. */
  insert(table: string, ipc: Uint8Array): Promise<void>;
  /** Runs one statement, in steps between which the signal can stop it. */
  stream(sql: string, signal: AbortSignal): AsyncIterable<RecordBatch>;
}

/** Run in this order before any evidence is loaded. No statement can undo them. */
export const LOCK = [
  // Compressing while loading takes longer than all the rest. `Mirror` asks for it where memory calls for it.
  "checkpoint_threshold = '100GB'",
  'autoinstall_known_extensions = false',
  'autoload_known_extensions = false',
  'allow_community_extensions = false',
  'enable_external_access = false',
  'lock_configuration = true',
]
  .map((setting) => `SET ${setting};`)
  .join('\n');

export function rowsOf(batch: RecordBatch): unknown[][] {
  const columns = batch.schema.fields.map((_, index) => [...(batch.getChildAt(index) ?? [])]);
  return Array.from({ length: batch.numRows }, (_, row) => columns.map((column) => column[row]));
}
