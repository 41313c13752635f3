import { once } from '../model/arrays';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import { NONE, type Profile, VERDICTS, type Verdict } from '../model/words';
import { fold, reconstruct } from '../reconstruct';
import type { Chains } from '../reconstruct/chains';
import type { Folding } from '../reconstruct/folding';
import type { LinkJudgement } from '../reconstruct/judgements';
import type { Linking } from '../reconstruct/links';
import type { Scene } from '../reconstruct/scene';
import { RULES } from './catalogue';
import { Clocks, type Offsets, shiftClocks } from './clocks';
import { Judgement } from './judge';
import type { Rule, RuleContext, Settings } from './rule';

/** What the analyst adds to the evidence. Link judgements and own rules apply under `auto` alone. */
export interface Assumptions {
  readonly offsets?: Offsets;
  readonly judgements?: readonly LinkJudgement[];
  readonly settings?: Settings;
  readonly rules?: readonly Rule[];
}

/** One table under one profile: its chains and what the rules say of them. */
export class Analysis implements RuleContext {
  /** What the profile sees: masked, with witnesses merged and clock offsets applied. */
  readonly table: EventTable;
  /** Every field at its recorded time, with witnesses merged. For showing a chain whatever the profile. */
  readonly merged: EventTable;
  readonly scene: Scene;
  readonly folding: Folding;
  readonly linking: Linking;
  readonly chains: Chains;
  readonly clocks: Clocks;
  readonly settings: Settings;
  readonly judgement: Judgement;

  /** Every chain, in order. */
  readonly ordered: () => readonly number[] = once(() =>
    this.inOrder(Array.from(this.judgement.verdicts.keys())),
  );

  constructor(
    /** The events as they were read. */
    readonly recorded: EventTable,
    readonly profile: Profile = 'auto',
    readonly assumptions: Assumptions = {},
  ) {
    const { offsets = {}, judgements, settings = {}, rules = [] } = assumptions;
    const folded = fold(recorded);
    const shifted = { ...folded, table: shiftClocks(folded.table, offsets) };
    ({
      scene: this.scene,
      linking: this.linking,
      chains: this.chains,
    } = reconstruct(shifted, profile, judgements));
    this.merged = folded.table;
    this.table = this.scene.table;
    this.folding = folded.folding;
    this.settings = settings;
    this.clocks = new Clocks(this.scene, this.linking, offsets);
    const running = profile === 'auto' ? [...RULES, ...rules] : RULES.filter((rule) => rule.inEveryProfile);
    this.judgement = new Judgement(this, running);
  }

  /** Sorts chains in place, by the order of their anchor events. */
  inOrder(chains: number[]): number[] {
    const order = rowOrder(this.merged);
    return chains.sort((a, b) => order(this.chains.anchor(a), this.chains.anchor(b)));
  }

  verdict(chain: number): Verdict {
    return VERDICTS[this.judgement.verdicts[chain]];
  }

  /** A chain's id is its anchor event's key. */
  chainId(chain: number): string {
    return this.recorded.key(this.chains.anchor(chain));
  }

  /** The chain that holds an event, or `NONE`. So a chain's id finds the same action under any profile. */
  chainOfKey(key: string): number {
    const row = this.recorded.rowOfKey(key);
    return row === NONE ? NONE : this.chains.chainOf[this.folding.primaryOf(row)];
  }
}
