import type { ContractEvent } from '../model/contract';
import type { JsonObject } from '../model/json';
import { InputError, LIMITS } from '../model/limits';
import { emptyTally, type Location, type Notice, type Tally } from '../model/source';
import { clip } from '../model/text';
import { type BatchBuilder, DERIVED, EXTRA, SOURCE_FORMAT, VOCABULARY, WITNESS_OF } from './batch';
import { DetailCodes } from './details';
import type { Ignored, ImportedEvent, Inherited, Output } from './format';
import { parseReceipt, unknownFields } from './receipt';
import { isInShard, SOLE_SHARD } from './shards';

const MOST_REASONS = 64;

const excerpt = (text: string | null | undefined): string | undefined =>
  text ? clip(text, LIMITS.excerptChars) : undefined;

function shortened(fields: Inherited): Inherited {
  const { text, arguments: args, output } = fields;
  const isLong = Math.max(text?.length ?? 0, args?.length ?? 0, output?.length ?? 0) > LIMITS.excerptChars;
  return isLong
    ? { ...fields, text: excerpt(text), arguments: excerpt(args), output: excerpt(output) }
    : fields;
}

/** Takes what a reader makes of its records, and keeps the count of every one of them. */
export class Collector implements Output {
  readonly tally: Tally = emptyTally();
  private reasons = 0;
  /** Whether the record in hand is this shard's to count. One of no group is the first shard's. */
  private isOwn = true;
  private readonly details: DetailCodes;

  constructor(
    private readonly builder: BatchBuilder,
    private readonly formatId: string,
    private readonly shard = SOLE_SHARD,
  ) {
    this.details = new DetailCodes(builder.strings);
  }

  /** Hands a record to a reader, and books it as used, ignored or rejected. */
  offer<R extends Location>(record: R, read: (record: R) => Ignored): void {
    let reason: Ignored;
    this.isOwn = this.shard.index === 0;
    try {
      reason = read(record);
    } catch (error) {
      this.builder.discard();
      const { message } = error as Error;
      if (this.isOwn)
        this.bookRejection(
          record,
          error instanceof InputError ? message : `the record has an unexpected shape (${message})`,
        );
      return;
    }
    if (!this.isOwn) return;
    const { tally } = this;
    tally.records++;
    if (reason === undefined) {
      tally.used++;
      return;
    }
    if (!Object.hasOwn(tally.ignored, reason)) {
      if (++this.reasons > MOST_REASONS || reason === '__proto__') reason = 'other';
      if (!Object.hasOwn(tally.ignored, reason)) tally.ignored[reason] = 0;
    }
    tally.ignored[reason]++;
  }

  owns(group: string | undefined): boolean {
    this.isOwn = isInShard(this.shard, group);
    return this.isOwn;
  }

  /** Books a record that never reached the reader. */
  reject(at: Location, cause: string): void {
    if (this.shard.index === 0) this.bookRejection(at, cause);
  }

  private bookRejection({ line, offset, length }: Location, cause: string): void {
    const { tally } = this;
    tally.records++;
    if (tally.rejected++ < LIMITS.listedProblems) tally.problems.push({ line, offset, length, cause });
  }

  notice({ at, ...notice }: Notice): void {
    if (this.tally.notices.length >= LIMITS.listedProblems) return;
    this.tally.notices.push({
      ...notice,
      at: at && { line: at.line, offset: at.offset, length: at.length },
    });
  }

  receipt(at: Location, value: JsonObject): void {
    const event = parseReceipt(value);
    this.checkedReceipt(at, event);
    for (const witness of event.witnesses ?? [])
      this.checkedReceipt(at, { ...witness, witness_of: event.event_id });
  }

  emit(at: Location, event: ImportedEvent, related?: readonly Location[]): void {
    if (related) for (const location of related) this.builder.relate(location);
    const id = this.addImported(at, event);
    if (!event.witnesses) return;
    for (const witness of event.witnesses) {
      this.builder.column(WITNESS_OF)[this.builder.size] = id;
      this.addImported(witness.at, witness.event);
    }
  }

  checkedReceipt(at: Location, event: ContractEvent): void {
    const extra = this.builder.write(event) && unknownFields(event);
    if (extra) this.builder.writeExtra(extra);
    this.builder.commit(at.line, at.offset, at.length);
  }

  /** Returns the code of the event's id. */
  private addImported(at: Location, event: ImportedEvent): number {
    const { builder, formatId } = this;
    const { inherits, timestamp } = event;
    builder.set(SOURCE_FORMAT, formatId);
    builder.set(VOCABULARY, event.stage === 'effect' ? formatId : 'agent');
    if (inherits) for (const fields of inherits) builder.write(shortened(fields));
    builder.write(shortened(event));
    // A time that cannot be read must not cost the event.
    const unread = timestamp && Number.isNaN(builder.ms[builder.size]);
    // A spread with a further member would give each object a shape of its own, which is slow.
    const details = unread
      ? Object.assign({}, event.details, { unread_timestamp: timestamp })
      : event.details;
    if (details) builder.column(EXTRA)[builder.size] = this.details.of(details);
    if (event.derivedSpan) builder.derived[builder.size] |= DERIVED.span_id;
    if (event.derivedParent) builder.derived[builder.size] |= DERIVED.parent_id;
    const id = builder.ensureId();
    builder.commit(at.line, at.offset, at.length);
    return id;
  }
}
