import { ensure, noRows } from '../model/arrays';
import { NONE } from '../model/words';

/** Sets of rows that can be united. */
export class Groups {
  private readonly parent: Int32Array;
  private readonly joined: number[] = [];

  constructor(rows: number) {
    this.parent = noRows(rows);
  }

  join(rows: readonly number[]): void {
    for (const row of rows) {
      const [a, b] = [this.root(rows[0]), this.root(row)];
      if (a === b) continue;
      this.parent[b] = a;
      this.joined.push(b);
    }
  }

  areOne(rows: readonly number[]): boolean {
    return rows.every((row) => this.root(row) === this.root(rows[0]));
  }

  all(): number[][] {
    const groups = new Map<number, number[]>();
    for (const row of this.joined) ensure(groups, this.root(row), (root) => [root]).push(row);
    return [...groups.values()];
  }

  root(row: number): number {
    let root = row;
    while (this.parent[root] !== NONE) root = this.parent[root];
    if (root !== row) this.parent[row] = root;
    return root;
  }
}

/** Gathers rows by a small integer. Most keys occur once, and cost no list. */
export class Sharing {
  readonly shared: [key: number, rows: number[]][] = [];
  /** By key: one more than its only row, or minus one more than its place in `shared`. */
  private readonly entries: Int32Array;

  constructor(keys: number) {
    this.entries = new Int32Array(keys);
  }

  add(key: number, row: number): void {
    const entry = this.entries[key];
    if (entry === 0) this.entries[key] = row + 1;
    else if (entry > 0) this.entries[key] = -this.shared.push([key, [entry - 1, row]]);
    else this.shared[-entry - 1][1].push(row);
  }
}
