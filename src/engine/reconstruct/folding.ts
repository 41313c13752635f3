import { noRows } from '../model/arrays';
import { NONE } from '../model/words';

/** Why a row stands behind another. */
export const PRIMARY = 0;
/** The same event, delivered again. */
export const REPEAT = 1;
/** The same event with other values. */
export const VERSION = 2;
/** Another source's record of the same call or decision. */
export const WITNESS = 3;

const NO_ROWS: readonly number[] = [];

/** Which rows are the same event or the same call. Only primary rows are linked and judged. */
export class Folding {
  readonly kind: Uint8Array;
  /** For each row that shares its event id with a different event, one such event. */
  readonly conflicts = new Map<number, number>();
  /** How many rows there are of each kind. */
  readonly counts = [0, 0, 0, 0];
  private into: Int32Array | undefined;
  /** For each kind, by row, the head of a list that `next` continues. */
  private readonly first: (Int32Array | undefined)[] = [];
  private next: Int32Array | undefined;

  constructor(private readonly size: number) {
    this.kind = new Uint8Array(size);
    this.counts[PRIMARY] = size;
  }

  fold(row: number, into: number, kind: number): void {
    this.into ??= noRows(this.size);
    const first = this.first[kind] ?? noRows(this.size);
    this.first[kind] = first;
    this.next ??= noRows(this.size);
    this.kind[row] = kind;
    this.counts[PRIMARY]--;
    this.counts[kind]++;
    this.into[row] = into;
    this.next[row] = first[into];
    first[into] = row;
  }

  /** For a repeat, the row that it repeats. For any other row, itself. */
  sameAs(row: number): number {
    let first = row;
    while (this.into && this.kind[first] === REPEAT) first = this.into[first];
    return first;
  }

  primaryOf(row: number): number {
    let primary = row;
    while (this.into && this.into[primary] !== NONE) primary = this.into[primary];
    return primary;
  }

  /** One of the rows of a kind that were folded straight into this one, or `NONE`. */
  anyBehind(row: number, kind: number): number {
    return this.first[kind]?.[row] ?? NONE;
  }

  /** All of them. */
  behind(row: number, kind: number): readonly number[] {
    const { next } = this;
    if (!next || this.anyBehind(row, kind) === NONE) return NO_ROWS;
    const rows: number[] = [];
    for (let other = this.anyBehind(row, kind); other !== NONE; other = next[other]) rows.push(other);
    return rows.reverse();
  }

  /** Every record of a call or a decision, the primary one first. */
  witnesses(row: number): readonly number[] {
    return [row, ...this.behind(row, WITNESS)];
  }
}
