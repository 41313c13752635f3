import { grown } from '../model/arrays';
import type { Dictionary } from '../model/dictionary';
import { LIMITS } from '../model/limits';
import { RowJoiner, type Rows } from '../model/rows';
import type { Source, Tally } from '../model/source';
import { type Batch, DERIVED } from './batch';
import type { JobResult } from './job';
import { joinRemarks } from './shards';

const HEADROOM = 1.25;
const MOST_EXPECTED_ROWS = 1 << 24;

function recode(column: Int32Array, codes: Int32Array): void {
  for (let row = 0; row < column.length; row++) column[row] = codes[column[row]];
}

/** Joins the slices or the shards of one file, in order: into the case's dictionary, line numbers and counts. */
export class SourceMerger {
  private readonly joiner = new RowJoiner();
  private readonly shards: Tally[] = [];
  private lines = 0;
  /** The dictionary's size when the file's first slice came. */
  private firstCode = 0;
  /** How often each derived id has been seen in this file: by code from `firstCode`, and the few before. */
  private occurrences = new Int32Array(0);
  private readonly earlier = new Map<number, number>();

  constructor(
    private readonly strings: Dictionary,
    private readonly source: Source,
  ) {}

  /** Takes the file's next slice. */
  add(result: JobResult): void {
    const { source, lines } = this;
    const { tally } = result;
    this.addEvents(result);
    for (const problem of tally.problems.slice(0, LIMITS.listedProblems - source.problems.length)) {
      source.problems.push({ ...problem, line: problem.line + lines });
    }
    for (const { at, ...notice } of tally.notices) {
      const isRepeat = !at && source.notices.some(({ sentence }) => sentence === notice.sentence);
      if (!isRepeat) source.notices.push({ ...notice, at: at && { ...at, line: at.line + lines } });
    }
    this.lines += result.lineEnds;
  }

  /** Takes one shard of the whole file. */
  addShard(result: JobResult): void {
    this.addEvents(result);
    this.shards.push(result.tally);
    Object.assign(this.source, joinRemarks(this.shards));
  }

  /** Makes room for a file of this many times its first slice. */
  expect({ size, strings }: Batch, times: number): void {
    this.strings.reserve(strings.hashes.length * (times - 1), strings.pool.length * (times - 1));
    this.joiner.reserve(Math.min(Math.ceil(size * times * HEADROOM), MOST_EXPECTED_ROWS));
  }

  rows(): Rows {
    return this.joiner.finish();
  }

  private addEvents({ format, batch, tally, error }: JobResult): void {
    const { source, lines } = this;
    source.format = format ?? source.format;
    const { strings: packed, derived: _derived, ...rows } = batch;
    this.firstCode ||= this.strings.size;
    if (!this.strings.adopt(packed)) {
      const codes = this.strings.merge(packed);
      for (const column of Object.values(rows.columns)) recode(column, codes);
    }
    for (let row = 0; row < rows.size; row++) rows.line[row] += lines;
    for (let at = 1; at < rows.related.length; at += 4) rows.related[at] += lines;
    this.numberOccurrences(batch);
    if (rows.size > 0) this.joiner.add(rows);

    for (const count of ['records', 'used', 'rejected', 'events'] as const) source[count] += tally[count];
    for (const [reason, count] of Object.entries(tally.ignored)) {
      source.ignored[reason] = count + (Object.hasOwn(source.ignored, reason) ? source.ignored[reason] : 0);
    }
    source.error ??= error;
  }

  /** Adds to the count of a derived id, and returns it. */
  private count(id: number, more: number): number {
    const index = id - this.firstCode;
    if (index < 0) {
      const count = (this.earlier.get(id) ?? 0) + more;
      this.earlier.set(id, count);
      return count;
    }
    if (index >= this.occurrences.length) this.occurrences = grown(this.occurrences, 2 * index + 64);
    this.occurrences[index] += more;
    return this.occurrences[index];
  }

  private numbered(id: number, more: number): number {
    const occurrence = this.count(id, more);
    return occurrence < 2 ? id : this.strings.intern(`${this.strings.text(id)}-${occurrence}`);
  }

  /** Two identical log lines may be two real writes, so each gets ids of its own. A parent is the latest of its name. */
  private numberOccurrences({ size, derived, columns }: Batch): void {
    const { event_id: ids, span_id: spans, parent_id: parents, witness_of: witnessOf } = columns;
    for (let row = 0; row < size; row++) {
      if (spans && derived[row] & DERIVED.span_id) spans[row] = this.numbered(spans[row], 1);
      if (parents && derived[row] & DERIVED.parent_id) parents[row] = this.numbered(parents[row], 0);
      if (!ids || !(derived[row] & DERIVED.event_id)) continue;
      const id = ids[row];
      ids[row] = this.numbered(id, 1);
      for (let next = row + 1; witnessOf?.[next] === id; next++) witnessOf[next] = ids[row];
    }
  }
}
