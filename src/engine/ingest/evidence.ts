import { Dictionary } from '../model/dictionary';
import { concatRows, type Rows, sliceRows } from '../model/rows';
import { emptyTally, type Location, type Source } from '../model/source';
import { EventTable } from '../model/table';
import { compareText } from '../model/text';
import { BatchBuilder } from './batch';
import type { Bytes, Input } from './bytes';
import { Collector } from './collector';
import type { ReadOptions } from './format';
import type { Host } from './host';
import { type LoadControl, loadFiles } from './load';
import { SourceMerger } from './merge';
import { type Unpacked, unpack } from './unpack';

interface Part {
  readonly source: Source;
  readonly rows: Rows;
}

function assemble(strings: Dictionary, files: readonly Part[]): EventTable {
  const firstId = ({ rows }: Part): number => rows.columns.event_id?.[0] ?? 0;
  const sorted = files.toSorted(
    (a, b) =>
      compareText(a.source.name, b.source.name) ||
      a.source.size - b.source.size ||
      strings.compare(firstId(a), firstId(b)),
  );
  const starts = new Int32Array(sorted.length + 1);
  sorted.forEach(({ rows }, index) => {
    starts[index + 1] = starts[index] + rows.size;
  });
  const sources = sorted.map(({ source }) => source);
  return new EventTable(strings, concatRows(sorted.map(({ rows }) => rows)), sources, starts);
}

/** A table of contract events that are already in memory. Each stands on a line of its own. */
export function tableOf(events: readonly object[], name = 'events'): EventTable {
  const builder = new BatchBuilder(events.length + 1);
  const out = new Collector(builder, 'contract');
  events.forEach((event, index) => {
    out.offer({ line: index + 1, offset: index, length: 0 }, (at) => void out.receipt(at, { ...event }));
  });
  const strings = new Dictionary(builder.strings.size + 256);
  const source: Source = { id: 0, name, size: 0, format: 'contract', ...emptyTally() };
  const merger = new SourceMerger(strings, source);
  merger.add({
    batch: builder.finish(),
    tally: { ...out.tally, events: builder.size },
    lineEnds: events.length,
  });
  return assemble(strings, [{ source, rows: merger.rows() }]);
}

/** The files of a case and the events read from them. A change that fails or is cancelled changes nothing. */
export class Evidence {
  table: EventTable = assemble(new Dictionary(), []);
  options: ReadOptions = {};
  private readonly files = new Map<number, Unpacked>();
  private readonly hashes = new Map<Unpacked, Promise<string>>();
  private nextId = 1;
  private reading: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: Host) {}

  /** Returns the new sources. */
  add(inputs: readonly Input[], control: LoadControl = {}): Promise<Source[]> {
    return this.inTurn(async () => {
      const files: Unpacked[] = [];
      for (const input of inputs) files.push(...(await unpack(input, this.host, control.signal)));
      const numbered = files.map((file, index) => ({ file, id: this.nextId + index }));
      const sources = await this.read(numbered, this.options, control);
      this.nextId += files.length;
      return sources;
    });
  }

  /** Changes the mappings, keys or zone, and reads again the files that `affects` picks. */
  reread(
    changes: ReadOptions,
    affects: (source: Source) => boolean,
    control: LoadControl = {},
  ): Promise<void> {
    return this.inTurn(async () => {
      const options = { ...this.options, ...changes };
      const files = this.table.sources.filter(affects).map(({ id }) => ({ file: this.file(id), id }));
      if (files.length > 0) await this.read(files, options, control);
      this.options = options;
    });
  }

  remove(sourceId: number): void {
    const kept = this.partsWithout(new Set([sourceId]));
    this.hashes.delete(this.file(sourceId));
    this.files.delete(sourceId);
    this.table = assemble(kept.length > 0 ? this.table.strings : new Dictionary(), kept);
  }

  file(sourceId: number): Unpacked {
    const file = this.files.get(sourceId);
    if (!file) throw new Error('that file is no longer in the case');
    return file;
  }

  /** The bytes that a source's offsets count. */
  content(sourceId: number): Bytes {
    return this.host.open(this.file(sourceId).content);
  }

  /** The text of a record as it stands in its file, up to `most` bytes of it. */
  async raw(sourceId: number, { offset, length }: Location, most = length): Promise<string> {
    return new TextDecoder().decode(
      await this.content(sourceId).read(offset, offset + Math.min(length, most)),
    );
  }

  /** Gives every source its SHA-256. Findings need not wait for this, but an export does. */
  async hash(): Promise<void> {
    for (const source of this.table.sources) {
      const file = this.files.get(source.id);
      if (!file || source.sha256) continue;
      if (!this.hashes.has(file)) this.hashes.set(file, this.host.sha256(file.original));
      source.sha256 = await this.hashes.get(file);
    }
  }

  /** One reading at a time, since each builds on the table that the last one left. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.reading.then(work, work);
    this.reading = result;
    return result;
  }

  private async read(
    files: readonly { file: Unpacked; id: number }[],
    options: ReadOptions,
    control: LoadControl,
  ): Promise<Source[]> {
    const strings = this.table.size > 0 ? this.table.strings : new Dictionary();
    const loaded = await loadFiles(files, strings, this.host, options, control);
    this.table = assemble(strings, [...this.partsWithout(new Set(files.map(({ id }) => id))), ...loaded]);
    for (const { file, source } of loaded) this.files.set(source.id, file);
    return loaded.map(({ source }) => source);
  }

  private partsWithout(sourceIds: ReadonlySet<number>): Part[] {
    const { sources, rows, sourceStarts } = this.table;
    return sources.flatMap((source, index) =>
      sourceIds.has(source.id)
        ? []
        : [{ source, rows: sliceRows(rows, sourceStarts[index], sourceStarts[index + 1]) }],
    );
  }
}
