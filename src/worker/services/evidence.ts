import type { Input } from '../../engine/ingest/bytes';
import type { ReadOptions } from '../../engine/ingest/format';
import type { Progress } from '../../engine/ingest/load';
import type { Source, SourceRef } from '../../engine/model/source';
import type { Workspace } from '../../engine/workspace';

export type { Progress };

const PROGRESS_EVERY_MS = 80;
const SHOWN_BYTES = 256 * 1024;

/** Adds, removes and reads the files of the case. */
export default class EvidenceService {
  private importing = new AbortController();

  constructor(private readonly workspace: Workspace) {}

  /** Returns the new sources, or nothing if the import was cancelled. */
  async add(inputs: Input[], onProgress: (progress: Progress) => void): Promise<Source[] | undefined> {
    const { signal } = this.importing;
    let reported = 0;
    const throttled = (progress: Progress): void => {
      if (performance.now() - reported < PROGRESS_EVERY_MS) return;
      reported = performance.now();
      onProgress(progress);
    };
    try {
      return await this.workspace.evidence.add(inputs, { signal, onProgress: throttled });
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  cancel(): void {
    this.importing.abort();
    this.importing = new AbortController();
  }

  /** Changes the mappings, keys or zone, and reads these files again. */
  reread(changes: ReadOptions, sourceIds: number[]): Promise<void> {
    return this.workspace.evidence.reread(changes, ({ id }) => sourceIds.includes(id));
  }

  remove(sourceId: number): void {
    this.workspace.evidence.remove(sourceId);
  }

  clear(): void {
    this.cancel();
    this.workspace.clear();
  }

  /** SHA-256 by source id, once every file is hashed. */
  async hashes(): Promise<Record<number, string | undefined>> {
    const { evidence } = this.workspace;
    await evidence.hash();
    return Object.fromEntries(evidence.table.sources.map(({ id, sha256 }) => [id, sha256]));
  }

  async raw(ref: SourceRef): Promise<{ text: string; isCut: boolean }> {
    return {
      text: await this.workspace.evidence.raw(ref.sourceId, ref, SHOWN_BYTES),
      isCut: ref.length > SHOWN_BYTES,
    };
  }
}
