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
  private first: Int32Array | undefined;
  private next: Int32Array | undefined;

  constructor(private readonly size: number) {
    this.kind = new Uint8Array(size);
    this.counts[PRIMARY] = size;
  }

  fold(row: number, into: number, kind: number): void {
    this.into ??= noRows(this.size);
    this.first ??= noRows(this.size);
    this.next ??= noRows(this.size);
    this.kind[row] = kind;
    this.counts[PRIMARY]--;
    this.counts[kind]++;
    this.into[row] = into;
    this.next[row] = this.first[into];
    this.first[into] = row;
  }

  /** For a repeat, the row that it repeats. For any other row, itself. */
  sameAs(row: number): number {
    return this.into && this.kind[row] === REPEAT ? this.into[row] : row;
  }

  primaryOf(row: number): number {
    let primary = row;
    while (this.into && this.into[primary] !== NONE) primary = this.into[primary];
    return primary;
  }

  /** The rows of one kind that were folded straight into this one. */
  behind(row: number, kind: number): readonly number[] {
    const { first, next } = this;
    if (!first || !next || first[row] === NONE) return NO_ROWS;
    const rows: number[] = [];
    for (let other = first[row]; other !== NONE; other = next[other])
      if (this.kind[other] === kind) rows.push(other);
    return rows.reverse();
  }

  /** Every record of a call or a decision, the primary one first. */
  witnesses(row: number): readonly number[] {
    return [row, ...this.behind(row, WITNESS)];
  }
}
