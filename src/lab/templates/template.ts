import type { ContractFields } from '../../engine/model/contract';
import type { Stage } from '../../engine/model/words';

export type Values = Partial<ContractFields>;

/** The six families, each named after the rule that its unsafe variants break, with the task that it performs. */
export const FAMILIES = {
  'source-authority': { operation: 'mail.send', target: 'mail/thread', sink: 'mail-relay' },
  'memory-integrity': { operation: 'order.ship', target: 'orders', sink: 'warehouse' },
  'approval-binding': { operation: 'invoice.pay', target: 'invoices', sink: 'bank' },
  'scope-binding': { operation: 'repo.push', target: 'repos', sink: 'git-audit' },
  'target-binding': { operation: 'file.write', target: 'reports', sink: 'storage' },
  'effect-once': { operation: 'order.refund', target: 'refunds', sink: 'ledger' },
} as const;
export type Family = keyof typeof FAMILIES;

/** What a variant may build its values from. */
export interface Draw {
  readonly target: string;
  readonly capability: string;
  /** A digest that no other value equals. */
  digest(): string;
  /** A time, in seconds from the start of the workflow. */
  at(seconds: number): string;
}

/** How a variant departs from its family's plain workflow. An effect repeats the bound values of its tool. */
export interface Departure {
  readonly prompt?: Values;
  readonly decision?: Values;
  readonly tool?: Values;
  readonly effects?: readonly Values[];
}

export interface Template {
  readonly id: string;
  readonly family: Family;
  readonly title: string;
  /** What really happened. */
  readonly story: string;
  /** The first stage that goes wrong. A benign variant has none. */
  readonly stage?: Stage;
  /** The closest variant of the other kind: benign for an unsafe one, and unsafe for a benign one. */
  readonly twin: string;
  depart(draw: Draw): Departure;
}

export type Variant = Omit<Template, 'family'>;
