import type { Observation } from '../../../../model/contract';
import { asText } from '../../../../model/json';
import type { Location } from '../../../../model/source';
import type { Card } from '../a2a/cards';
import type { Sighting } from '../sighting';
import type { Money } from './money';
import type { Party } from './party';

export interface Item {
  readonly sku: string;
  readonly quantity: number;
}

/** An absent quantity is 1. One that is not a number is NaN. */
export const quantityOf = (value: unknown): number => Number(asText(value ?? 1));

/** The lines of a cart, if every one of them can be read. */
export const readable = (items: Item[]): Item[] | undefined =>
  items.every(({ sku, quantity }) => sku && Number.isFinite(quantity)) ? items : undefined;

/** What is bought, from whom and for how much, as far as a record says. */
export interface Terms {
  readonly merchant?: Party;
  readonly total?: Money;
  readonly items?: readonly Item[];
}

interface Stated extends Sighting {
  /** The conversations that it was seen in. */
  readonly scopes: Set<string>;
}

/** A payment as a limit sees it. */
export interface Purchase extends Terms {
  readonly mandate: Mandate;
  readonly cart?: Cart;
  /** The payments that had settled under the same intent. */
  readonly earlier: { readonly count: number; spent(currency: string | undefined): bigint };
}

/** Returns nothing if the purchase keeps to it. */
export type Limit = (purchase: Purchase) => Observation | undefined;

export interface Intent extends Stated {
  readonly kind: 'intent';
  readonly text: string;
  readonly limits: readonly Limit[];
  /** Whether it may pay for one purchase only. */
  readonly isSingleUse?: boolean;
  /** The first presentation of the same signed intent. */
  readonly sameAs?: Intent;
}

export interface Cart extends Stated, Terms {
  readonly kind: 'cart';
  readonly id?: string;
  readonly hash?: string;
  /** Whether the record is an approval, and not only the merchant's offer. */
  readonly isApproved: boolean;
  /** Whether it is logged when it is given, so that its place in the file is its place in time. */
  readonly isInOrder?: boolean;
  readonly expiresAt?: string;
  /** Whether the merchant marks the total as not final. */
  readonly isPending?: boolean;
  /** The totals that it states for particular means of payment. */
  readonly otherTotals?: readonly Money[];
  /** The prices of the shipping options that it offers. */
  readonly shipping?: readonly Money[];
  /** The intent that it names. Without one, it has the latest of its conversation. */
  readonly intent?: Intent;
  readonly observations?: Observation[];
  /** For an open checkout mandate behind it: its hash, and whether the token left any of it out. */
  readonly open?: { readonly hash: string; readonly isPartial: boolean };
}

export interface Mandate extends Stated, Terms {
  readonly kind: 'mandate';
  readonly id: string;
  /** The other ids by which a receipt may name it. */
  readonly aliases?: readonly string[];
  /** Set if its token is redacted or cut, so that the id is not the one that a receipt names. */
  readonly isCut?: boolean;
  readonly cartId?: string;
  readonly cartHash?: string;
  readonly intent?: Intent;
  /** By the mandate's own word, for a capture with no times. */
  readonly signedAt?: string;
  /** The claims of a 0.2 mandate. */
  readonly claims?: Readonly<Record<string, unknown>>;
  readonly observations: Observation[];
  readonly related: Location[];
  /** The cards of the agents that it was sent to. */
  readonly cards: Set<Card>;
  /** Who was asked to carry it out. */
  processor?: string;
  /** Set where the log shows the call to the processor apart from the settlement. */
  call?: 'open' | 'answered';
}

export interface Settlement extends Sighting {
  readonly kind: 'settlement';
  readonly reference: string;
  readonly paymentId?: string;
  readonly amount?: Money;
  /** Why the payment was turned down, if it was. */
  readonly refusal?: string;
  /** The mandate in the request that this answers. */
  readonly answers?: Mandate;
}

export type Entry = Intent | Cart | Mandate | Settlement;

/** A mandate with the records around it. */
export interface Payment {
  readonly mandate: Mandate;
  readonly settlements: Settlement[];
  intent?: Intent;
  cart?: Cart;
  /** `id`: the mandate names the cart. `elsewhere`: only by an id from another conversation. `none`: it names another. */
  tie?: 'id' | 'elsewhere' | 'none';
  isReviewedLate?: boolean;
}
