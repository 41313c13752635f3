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
  /** How often each derived event id has been seen in this file: by code from `firstCode`, and the few before. */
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

  private addEvents({ batch, tally, error }: JobResult): void {
    const { source, lines } = this;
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

  private count(id: number): number {
    const index = id - this.firstCode;
    if (index < 0) {
      const count = (this.earlier.get(id) ?? 0) + 1;
      this.earlier.set(id, count);
      return count;
    }
    if (index >= this.occurrences.length) this.occurrences = grown(this.occurrences, 2 * index + 64);
    return ++this.occurrences[index];
  }

  /** Two identical log lines may be two real writes, so each gets an id of its own. */
  private numberOccurrences({ size, derived, columns }: Batch): void {
    const { event_id: ids, witness_of: witnessOf } = columns;
    for (let row = 0; ids && row < size; row++) {
      if (!derived[row]) continue;
      const id = ids[row];
      const occurrence = this.count(id);
      if (occurrence === 1) continue;
      for (const [name, bit] of Object.entries(DERIVED)) {
        const column = columns[name as keyof typeof DERIVED];
        if (column && derived[row] & bit)
          column[row] = this.strings.intern(`${this.strings.text(column[row])}-${occurrence}`);
      }
      for (let next = row + 1; witnessOf?.[next] === id; next++) witnessOf[next] = ids[row];
    }
  }
}
