import type { Column } from '../../model/contract';
import { Dictionary } from '../../model/dictionary';
import { EFFECT, PROMPT, TOOL, WORD } from '../../model/words';
import type { Batch } from '../batch';

/** Fields by which events can be joined. Those in one group name the same things. */
const JOINS: readonly (readonly Column[])[] = [
  ['trace_id'],
  ['span_id', 'parent_id'],
  ['event_id', 'witness_of'],
  ['action_id'],
  ['idempotency_key'],
  ['mandate_id'],
  ['call_id'],
  ['request_id'],
];
const SPAN = 1;
const [SESSION, DIGEST, LOOSE_DIGEST, MOMENT] = [0, 1, 2, 3].map((index) => JOINS.length + index);

const MOMENT_MS = 5 * 60_000;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** A value in a group. `code` is its place in the batch's dictionary, or, if `text` is given, nothing. */
export type KeyVisitor = (group: number, code: number, text?: string) => void;

/** The keys of the events of one batch. An event is kept if it answers to a key that a kept event offers. */
export class BatchKeys {
  private readonly joins: { group: number; codes: Int32Array }[];

  constructor(private readonly batch: Batch) {
    this.joins = JOINS.flatMap((names, group) =>
      names.flatMap((name) => (batch.columns[name] ? [{ group, codes: batch.columns[name] }] : [])),
    );
  }

  text(code: number): string {
    const { pool, starts } = this.batch.strings;
    return decoder.decode(pool.subarray(starts[code], starts[code + 1]));
  }

  answers(row: number, visit: KeyVisitor): void {
    this.shared(row, visit);
    const { columns } = this.batch;
    const digest = columns.args_digest?.[row];
    if (digest && !columns.source_format?.[row]) {
      visit(LOOSE_DIGEST, digest);
      if (this.isLoose(row)) visit(DIGEST, digest);
    }
  }

  /**
   * An imported effect with no id may be tied to a call by likeness, so those of about the call's time come along.
   * They offer nothing in turn, or one busy minute would lead to the next through the whole archive.
   */
  accompanies(row: number, visit: KeyVisitor): void {
    const { columns, ms } = this.batch;
    if (columns.stage?.[row] === EFFECT && columns.source_format?.[row] && this.isLoose(row))
      visit(MOMENT, 0, String(Math.floor(ms[row] / MOMENT_MS)));
  }

  offers(row: number, visit: KeyVisitor): void {
    this.shared(row, visit);
    const { columns, ms } = this.batch;
    const digest = columns.args_digest?.[row];
    if (digest && !columns.source_format?.[row]) {
      visit(DIGEST, digest);
      if (this.isLoose(row)) visit(LOOSE_DIGEST, digest);
    }
    if (columns.stage?.[row] !== TOOL) return;
    for (const step of [-1, 0, 1]) visit(MOMENT, 0, String(Math.floor(ms[row] / MOMENT_MS) + step));
  }

  /** Unrelated actions share digests, so one is followed only to or from an event with no better key. */
  private isLoose(row: number): boolean {
    const { parent_id: parent, action_id: action } = this.batch.columns;
    return !parent?.[row] && !action?.[row];
  }

  private shared(row: number, visit: KeyVisitor): void {
    for (const { group, codes } of this.joins) if (codes[row]) visit(group, codes[row]);
    const { spans, child_session: child, session_id: session, stage, origin } = this.batch.columns;
    if (spans?.[row]) for (const span of JSON.parse(this.text(spans[row]))) visit(SPAN, 0, span);
    if (child?.[row]) visit(SESSION, child[row]);
    if (session?.[row] && stage?.[row] === PROMPT && origin?.[row] !== WORD.user_input)
      visit(SESSION, session[row]);
  }
}

/** The keys that the events kept so far offer. */
export class WantedKeys {
  private readonly strings = new Dictionary();
  /** By code, a bit for each group in which the value is wanted. */
  private readonly groups: number[] = [];
  /** Rules out nearly every value by its hash, before any text is made. */
  private readonly maybe = new Uint8Array(1 << 24);
  /** By hash, the `version` at which a value with it was last added. */
  private readonly addedAt = new Map<number, number>();
  version = 0;

  /** Says whether the key is new. */
  add(group: number, text: string): boolean {
    const code = this.strings.intern(text);
    if (this.groups[code] & (1 << group)) return false;
    const hash = this.strings.hashes[code];
    this.groups[code] |= 1 << group;
    this.maybe[hash >>> 8] = 1;
    this.addedAt.set(hash, ++this.version);
    return true;
  }

  mayHave(hash: number): boolean {
    return this.maybe[hash >>> 8] === 1;
  }

  has(group: number, text: string): boolean {
    return (this.groups[this.strings.find(text)] & (1 << group)) !== 0;
  }

  anyAddedSince(version: number, hashes: Int32Array): boolean {
    if (version === this.version) return false;
    return hashes.some((hash) => this.mayHave(hash) && (this.addedAt.get(hash) ?? 0) > version);
  }
}
