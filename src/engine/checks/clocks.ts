import { ensure } from '../model/arrays';
import type { EventTable } from '../model/table';
import { compareText } from '../model/text';
import type { Instant } from '../model/time';
import { EFFECT, NONE } from '../model/words';
import { type Folding, WITNESS } from '../reconstruct/folding';
import type { Linking, Links } from '../reconstruct/links';
import type { Scene } from '../reconstruct/scene';

/** Milliseconds to add to the times of a component, as the analyst has set them. */
export type Offsets = Readonly<Record<string, number>>;

/** One clock was seen behind another: some of its events are earlier than their causes. */
export interface Skew {
  readonly component: string;
  readonly against: string;
  /** The least that must be added to `component`'s times to put every cause first. */
  leastOffsetMs: number;
  links: number;
  /** The cause and the event that are furthest out of order. */
  rows: [number, number];
}

/** Audit and access logs often count whole seconds. */
const COARSE_CLOCK_MS = 1000;

export function shiftClocks(table: EventTable, offsets: Offsets): EventTable {
  const byCode = new Map(Object.entries(offsets).map(([name, offset]) => [table.strings.find(name), offset]));
  byCode.delete(0);
  if (byCode.size === 0) return table;
  const component = table.column('component');
  const ms = table.ms.slice();
  const ns = table.ns.slice();
  for (let row = 0; row < table.size; row++) {
    const offset = byCode.get(component[row]);
    if (!offset) continue;
    const nanos = ns[row] + Math.round((offset - Math.floor(offset)) * 1e6);
    ms[row] += Math.floor(offset) + Math.floor(nanos / 1e6);
    ns[row] = nanos % 1e6;
  }
  return table.with({ ms, ns });
}

/** What the links show of the clocks. */
export class Clocks {
  /** 1 for each event that is earlier than its cause. */
  readonly early: Uint8Array;
  private readonly byPair = new Map<string, Skew>();
  private readonly table: EventTable;
  private readonly folding: Folding;

  constructor(
    { table, folding, decisions, tools, effects }: Scene,
    linking: Linking,
    private readonly offsets: Offsets,
  ) {
    this.table = table;
    this.folding = folding;
    this.early = new Uint8Array(table.size);
    for (const rows of [decisions, tools, effects]) this.scan(rows, linking.cause);
    this.scan(tools, linking.prompt);
  }

  get skews(): Skew[] {
    return [...this.byPair.values()].sort(
      (a, b) => compareText(a.component, b.component) || compareText(a.against, b.against),
    );
  }

  /** The greatest offset seen between the clocks of two events, either way. */
  offsetBetween(a: number, b: number): number {
    const component = this.table.column('component');
    if (this.byPair.size === 0 || component[a] === component[b]) return 0;
    const seen = (x: number, y: number): number =>
      this.byPair.get(`${component[x]} ${component[y]}`)?.leastOffsetMs ?? 0;
    return Math.max(seen(a, b), seen(b, a));
  }

  /** A time that an event states, moved with that event's clock. */
  stated(column: 'expires_at' | 'memory_expires_at', row: number): Instant | undefined {
    const instant = this.table.instant(column, row);
    for (const name in this.offsets) {
      if (instant && name === this.table.text('component', row)) instant.ms += this.offsets[name];
    }
    return instant;
  }

  private scan(rows: Int32Array, links: Links): void {
    const { table } = this;
    const [component, format, stage] = (['component', 'source_format', 'stage'] as const).map((name) =>
      table.column(name),
    );
    for (const row of rows) {
      const cause = links.parent[row];
      const behind = cause === NONE ? 0 : table.gap(row, cause);
      if (!(behind > 0) || !links.isFirm(row)) continue;
      // Within one imported log, the time of a line is when it was written and not when the step took place.
      if (format[row] && format[row] === format[cause] && component[row] === component[cause]) continue;
      if (format[row] && stage[row] === EFFECT && behind <= COARSE_CLOCK_MS) continue;
      // A span or a proposal opens before the gate that it waits for.
      if (format[row] && links.basis(row) === 'call') continue;
      // So may the record that stands for a call, while the gate's own log has the two in order.
      const isInOrder = (witness: number): boolean => table.gap(witness, cause) <= 0;
      if (format[row] && this.folding.behind(row, WITNESS).some(isInOrder)) continue;
      this.early[row] = 1;
      const skew = ensure(this.byPair, `${component[row]} ${component[cause]}`, () => ({
        component: table.text('component', row) ?? '',
        against: table.text('component', cause) ?? '',
        leastOffsetMs: 0,
        links: 0,
        rows: [cause, row],
      }));
      skew.links++;
      if (behind > skew.leastOffsetMs) Object.assign(skew, { leastOffsetMs: behind, rows: [cause, row] });
    }
  }
}
