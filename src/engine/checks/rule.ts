import type { Field } from '../model/contract';
import type { EventTable } from '../model/table';
import type { Origin, Profile, Stage } from '../model/words';
import type { Chains } from '../reconstruct/chains';
import type { Folding } from '../reconstruct/folding';
import type { Linking } from '../reconstruct/links';
import type { Scene } from '../reconstruct/scene';
import type { Clocks } from './clocks';
import type { Threat } from './threats';

/** A rule as the page, the report and the docs describe it. */
export interface RuleInfo {
  readonly id: string;
  readonly title: string;
  /** A `rule` can violate a chain. A `lead` only points at a pattern. */
  readonly kind: 'rule' | 'lead';
  /** The heading that it is listed under. */
  readonly group: string;
  /** Completes "Violated when …" or, for a lead, "Raised when …". */
  readonly when: string;
  /** Where it can go wrong. */
  readonly stages: readonly Stage[];
  /** What must have been recorded for it to give an answer. */
  readonly needs: Partial<Record<Stage, readonly Field[]>>;
  /** What an answer does not prove. */
  readonly limits?: string;
  readonly threat: Threat;
  /** One of the six rules of the experiment, which P0 to P3 run too. */
  readonly inEveryProfile?: boolean;
}

export interface Rule extends RuleInfo {
  /** Returns the check for each chain, or nothing if this evidence has nothing for the rule. */
  prepare(context: RuleContext): Check | undefined;
}

export type Check = (chain: ChainView, say: Say) => void;

/** The check of a rule that has looked through the evidence already, and has nothing to say of any chain. */
export const SILENT: Check = () => {};

/** What the analyst's rules file may set. */
export interface Settings {
  /** In place of `user_input` and `system`. */
  readonly trustedOrigins?: readonly Origin[];
  /** Sets of targets that are one target. */
  readonly aliases?: readonly (readonly string[])[];
}

export interface RuleContext {
  readonly profile: Profile;
  /** Masked by the profile. */
  readonly table: EventTable;
  readonly scene: Scene;
  readonly folding: Folding;
  readonly linking: Linking;
  readonly chains: Chains;
  readonly clocks: Clocks;
  readonly settings: Settings;
}

/** Whether a call ran. It is `unknown` if no result was recorded. */
export type Run = 'ran' | 'blocked' | 'unknown';

/** One chain, as rows. An absent prompt or decision is `NONE`. */
export interface ChainView {
  readonly index: number;
  readonly prompt: number;
  readonly decision: number;
  /** Several if the action had several attempts. */
  readonly tools: readonly number[];
  readonly effects: readonly number[];
  /** The effects that are applied writes. */
  readonly writes: readonly number[];
  /** `ran` if any attempt did. A denial with no tool event is `blocked`. */
  readonly run: Run;
}

/** What a rule has to say. Sentences are plain, and put log values through `quote`. */
export interface Claim {
  readonly sentence: string;
  /** The rows that it rests on. For a mismatch: the expected value's row, then the actual value's. */
  readonly rows: readonly number[];
  readonly field?: string;
  readonly expected?: string;
  readonly actual?: string;
}

/** Is called only when a chain is shown, so that judging a million events makes no strings. */
export type Explain = () => Claim;

/** A rule that says nothing does not apply. If it says several things, the gravest is its answer. */
export interface Say {
  holds(): void;
  unsure(explain: Explain): void;
  violated(stage: Stage, explain: Explain): void;
  lead(explain: Explain): void;
  /** A violation if the call ran, and a lead if it did not. If that is unknown, the rule cannot tell. */
  breach(run: Run, stage: Stage, explain: Explain): void;
}
