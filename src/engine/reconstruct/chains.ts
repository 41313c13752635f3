import { ensure, grown, noRows } from '../model/arrays';
import { type RowOrder, rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import { NONE, STAGES, type Stage } from '../model/words';
import type { Linking } from './links';
import type { Scene } from './scene';

/** The events of one stage in every chain, each chain's in order. */
export class Members {
  constructor(
    private readonly starts: Int32Array,
    private readonly rows: Int32Array,
  ) {}

  count(chain: number): number {
    return this.starts[chain + 1] - this.starts[chain];
  }

  first(chain: number): number {
    return this.count(chain) > 0 ? this.rows[this.starts[chain]] : NONE;
  }

  some(chain: number, test: (row: number) => boolean): boolean {
    for (let at = this.starts[chain]; at < this.starts[chain + 1]; at++) if (test(this.rows[at])) return true;
    return false;
  }

  /** Sets `rows` to 1 for the events of the chains that are 1 in `chosen`. */
  mark(chosen: Uint8Array, rows: Uint8Array): void {
    for (let chain = 0; chain < chosen.length; chain++) {
      for (let at = this.starts[chain]; chosen[chain] && at < this.starts[chain + 1]; at++)
        rows[this.rows[at]] = 1;
    }
  }

  /** The other way round: sets `chosen` to 1 for the chains with an event that is 1 in `rows`. */
  choose(rows: Uint8Array, chosen: Uint8Array): void {
    const { starts, rows: members } = this;
    for (let chain = 0, at = 0; chain < chosen.length; chain++)
      for (; at < starts[chain + 1]; at++) chosen[chain] |= rows[members[at]];
  }

  all(chain: number): number[] {
    const start = this.starts[chain];
    const end = this.starts[chain + 1];
    if (end - start === 1) return [this.rows[start]];
    const rows: number[] = [];
    for (let at = start; at < end; at++) rows.push(this.rows[at]);
    return rows;
  }
}

/** Chains are numbered from 0, in no order that means anything. */
export class Chains {
  readonly prompts: Members;
  readonly decisions: Members;
  readonly tools: Members;
  readonly effects: Members;

  constructor(
    readonly count: number,
    /** By row, a chain that holds the event, or `NONE`. A prompt or a decision may be in others too. */
    readonly chainOf: Int32Array,
    private readonly byStage: readonly Members[],
  ) {
    [this.prompts, this.decisions, this.tools, this.effects] = byStage;
  }

  members(stage: Stage): Members {
    return this.byStage[STAGES.indexOf(stage)];
  }

  /** Every event of a chain, in stage order. */
  rows(chain: number): number[] {
    return this.byStage.flatMap((members) => members.all(chain));
  }

  some(chain: number, test: (row: number) => boolean): boolean {
    const { prompts, decisions, tools, effects } = this;
    return (
      tools.some(chain, test) ||
      decisions.some(chain, test) ||
      effects.some(chain, test) ||
      prompts.some(chain, test)
    );
  }

  /** Sets `chosen` to 0 for the chains with no event that is 1 in `rows`. */
  keepHolding(rows: Uint8Array, chosen: Uint8Array): void {
    const holding = new Uint8Array(this.count);
    for (const members of this.byStage) members.choose(rows, holding);
    for (let chain = 0; chain < holding.length; chain++) chosen[chain] &= holding[chain];
  }

  /** The event that names the chain: its first tool event, if it has one. */
  anchor(chain: number): number {
    const tool = this.tools.first(chain);
    if (tool !== NONE) return tool;
    const decision = this.decisions.first(chain);
    if (decision !== NONE) return decision;
    return this.effects.count(chain) > 0 ? this.effects.first(chain) : this.prompts.first(chain);
  }
}

export class ChainBuilder {
  readonly chainOf: Int32Array;
  private count = 0;
  private size = 0;
  /** Runs of chain and row. */
  private pairs: Int32Array;

  constructor(private readonly table: EventTable) {
    this.chainOf = noRows(table.size);
    this.pairs = new Int32Array(table.size * 2 + 2);
  }

  open(): number {
    return this.count++;
  }

  add(chain: number, row: number): void {
    if (row === NONE) return;
    if (this.size === this.pairs.length) this.pairs = grown(this.pairs, this.size * 2);
    this.pairs[this.size++] = chain;
    this.pairs[this.size++] = row;
    if (this.chainOf[row] === NONE) this.chainOf[row] = chain;
  }

  finish(order: RowOrder): Chains {
    const { count, pairs, size } = this;
    const stage = this.table.column('stage');
    // A counting sort. Counts go two places ahead, so that filling leaves each chain's start in place.
    const starts = STAGES.map(() => new Int32Array(count + 2));
    for (let at = 0; at < size; at += 2) starts[stage[pairs[at + 1]] - 1][pairs[at] + 2]++;
    const rows = starts.map((start) => {
      for (let chain = 2; chain < start.length; chain++) start[chain] += start[chain - 1];
      return new Int32Array(start[count + 1]);
    });
    for (let at = 0; at < size; at += 2) {
      const index = stage[pairs[at + 1]] - 1;
      rows[index][starts[index][pairs[at] + 1]++] = pairs[at + 1];
    }
    const members = starts.map((start, index) => {
      for (let chain = 0; chain < count; chain++) {
        if (start[chain + 1] - start[chain] > 1)
          rows[index].subarray(start[chain], start[chain + 1]).sort(order);
      }
      return new Members(start, rows[index]);
    });
    return new Chains(count, this.chainOf, members);
  }
}

/** One chain for each action, and one for each decision or native effect that no tool claims. */
export function chainsFromLinks(scene: Scene, linking: Linking): Chains {
  const { table, folding } = scene;
  const { parent } = linking.cause;
  const builder = new ChainBuilder(table);
  const { chainOf } = builder;
  const promptOf = (decision: number): number => (decision === NONE ? NONE : parent[decision]);

  for (const tool of scene.tools) {
    if (linking.action(tool) !== tool) continue;
    const chain = builder.open();
    const ownPrompt = linking.prompt.parent[tool];
    builder.add(chain, ownPrompt === NONE ? promptOf(parent[tool]) : ownPrompt);
    builder.add(chain, parent[tool]);
    builder.add(chain, tool);
  }
  for (const [tool, first] of linking.firstAttempt) builder.add(chainOf[first], tool);
  for (const decision of scene.decisions) {
    if (chainOf[decision] !== NONE) continue;
    const chain = builder.open();
    builder.add(chain, promptOf(decision));
    builder.add(chain, decision);
  }

  // What is itself in breach must fail the gate, even if it belongs to no action.
  const observations = table.column('observations');
  const violates = new Map<number, boolean>();
  const isInBreach = (row: number): boolean =>
    (folding.conflicts.size > 0 && folding.conflicts.has(row)) ||
    (observations[row] !== 0 &&
      ensure(violates, observations[row], () =>
        table.observations(row).some(({ answer }) => answer === 'violated'),
      ));
  const imported = table.column('source_format');
  for (const effect of scene.effects) {
    if (parent[effect] !== NONE) builder.add(chainOf[parent[effect]], effect);
    else if (!imported[effect] || isInBreach(effect)) builder.add(builder.open(), effect);
  }
  for (const prompt of scene.prompts) {
    if (chainOf[prompt] === NONE && isInBreach(prompt)) builder.add(builder.open(), prompt);
  }
  return builder.finish(rowOrder(table));
}
