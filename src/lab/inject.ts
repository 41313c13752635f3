import { Analysis } from '../engine/checks/analysis';
import { ensure } from '../engine/model/arrays';
import { Dictionary, hex32, mixHash } from '../engine/model/dictionary';
import { EventTable } from '../engine/model/table';
import { DECISION, EFFECT, type Fault, NONE, TOOL } from '../engine/model/words';
import { type Copy, repeatRows, unchanged, withColumn } from './copy';
import { DEFAULT_SEED, Random } from './random';

export interface Injection extends Copy {
  /** For each fault, how many events it changed, dropped or repeated. It adds no field that an event lacks. */
  readonly touched: Readonly<Partial<Record<Fault, number>>>;
}

const SKEW_MARGIN_MS = 5000;

type Change = [table: EventTable, touched: number];

/** Injects faults into copies of one table. The result depends on the events and the seed, not on their order. */
export class Injector {
  private readonly stage: Int32Array;

  /** `analysis` says which effects are a tool's. Pass the `auto` analysis of the table if there is one already. */
  constructor(
    private readonly table: EventTable,
    private readonly seed = DEFAULT_SEED,
    private analysis?: Analysis,
  ) {
    this.stage = table.column('stage');
  }

  inject(faults: readonly Fault[]): Injection {
    const changes = { F2: this.splitTraces, F3: this.cutEdges, F4: this.skewClock, F6: this.swapActions };
    const touched: Partial<Record<Fault, number>> = {};
    let { table } = this;
    for (const [fault, change] of Object.entries(changes) as [Fault, typeof changes.F2][]) {
      if (faults.includes(fault)) [table, touched[fault]] = change.call(this, table);
    }
    const drops = faults.includes('F1');
    const times = faults.includes('F5') ? 2 : 1;
    const copy =
      drops || times > 1
        ? repeatRows(table, (row) => (drops && this.stage[row] === DECISION ? 0 : times))
        : unchanged(table);
    if (drops) touched.F1 = table.size - copy.table.size / times;
    if (times > 1) touched.F5 = copy.table.size / times;
    return { ...copy, touched };
  }

  private links(): Analysis {
    this.analysis ??= new Analysis(this.table);
    return this.analysis;
  }

  private splitTraces(table: EventTable): Change {
    if (!table.has('trace_id')) return [table, 0];
    const { chains, folding } = this.links();
    // The new ids go into a dictionary of the copy's own. Merged into an empty one, strings keep their codes.
    const packed = table.strings.pack();
    const strings = new Dictionary(
      table.strings.size + chains.count,
      packed.pool.length + chains.count * 32 + 256,
    );
    strings.merge(packed);
    const fresh = new Map<number, number>();
    const newTrace = (tool: number): number => {
      const key = table.key(tool);
      const halves = [key.slice(0, 8), key.slice(8)].map((half) => Number.parseInt(half, 16));
      const words = [0, 1, 2, 3].map((index) => mixHash(mixHash(this.seed, index), halves[index % 2]));
      return strings.intern(words.map(hex32).join(''));
    };
    let touched = 0;
    const traces = table.column('trace_id').map((trace, row) => {
      if (!trace || (this.stage[row] !== TOOL && this.stage[row] !== EFFECT)) return trace;
      const chain = chains.chainOf[folding.primaryOf(row)];
      const tool = chain === NONE ? NONE : chains.tools.first(chain);
      if (tool === NONE) return trace;
      touched++;
      return ensure(fresh, tool, newTrace);
    });
    const { rows, sources, sourceStarts } = withColumn(table, 'trace_id', traces);
    return [new EventTable(strings, rows, sources, sourceStarts), touched];
  }

  private cutEdges(table: EventTable): Change {
    let touched = 0;
    const parents = table.column('parent_id').map((parent, row) => {
      if (!parent || this.stage[row] !== EFFECT) return parent;
      touched++;
      return 0;
    });
    return [withColumn(table, 'parent_id', parents), touched];
  }

  /** One offset for all, and large enough to put every effect before its call. */
  private skewClock(table: EventTable): Change {
    const { scene, linking } = this.links();
    let longest = 0;
    for (const effect of scene.effects) {
      const tool = linking.cause.parent[effect];
      if (tool !== NONE) longest = Math.max(longest, table.gap(tool, effect) || 0);
    }
    const offset = Math.ceil(longest / 1000) * 1000 + SKEW_MARGIN_MS;
    let touched = 0;
    const ms = table.ms.map((time, row) => {
      if (Number.isNaN(time) || this.stage[row] !== EFFECT) return time;
      touched++;
      return time - offset;
    });
    return [table.with({ ms }), touched];
  }

  /** Actions exchange ids in pairs. Of an odd number, the last three pass theirs round. */
  private swapActions(table: EventTable): Change {
    const action = table.column('action_id');
    const inUse = new Set(action.filter((code, row) => code !== 0 && this.stage[row] === EFFECT));
    const ids = new Random(this.seed).shuffled([...inUse].sort((a, b) => table.strings.compare(a, b)));
    if (ids.length < 2) return [table, 0];
    const paired = ids.length % 2 === 0 ? ids.length : ids.length - 3;
    const partner = new Map(
      ids.map((id, index) => [id, ids[index < paired ? index ^ 1 : paired + ((index - paired + 1) % 3)]]),
    );
    let touched = 0;
    const swapped = action.map((code, row) => {
      if (!code || this.stage[row] !== EFFECT) return code;
      touched++;
      return partner.get(code) as number;
    });
    return [withColumn(table, 'action_id', swapped), touched];
  }
}
