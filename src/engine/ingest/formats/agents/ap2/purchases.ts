import type { Output } from '../../../format';
import { cite } from '../sighting';
import { judgePayments } from './checks';
import { emitPayments } from './events';
import type { Cart, Entry, Intent, Mandate, Payment, Settlement } from './model';
import { formatMoney } from './money';
import type { TokenHop } from './sd-jwt';

const termsKey = ({ total, merchant }: Cart | Mandate): string =>
  `${total && formatMoney(total)} ${merchant?.name}`;

/** An id with a random part names one cart, in whichever conversation it turns up. */
const isUnique = (id = ''): boolean =>
  id.match(/[\da-f]{8,}/gi)?.some((run) => /\d/.test(run) && /\D/.test(run)) ?? false;

function inScope<T>(latest: ReadonlyMap<string, T>, { scopes }: Cart | Mandate, key: string): T | undefined {
  for (const scope of scopes) if (latest.has(`${scope} ${key}`)) return latest.get(`${scope} ${key}`);
  return undefined;
}

/** The intents, carts, mandates and settlements of a capture, in any version of AP2, and how they belong together. */
export class Purchases {
  readonly recentHops = new Map<string, TokenHop>();
  private readonly entries: Entry[] = [];
  private readonly known = new Map<string, Entry>();

  /** Adds a record. One with a `key` that was seen before is the same one passed on, and the first stands for both. */
  add<T extends Entry>(entry: T, key?: string): T {
    const first = key === undefined ? undefined : (this.known.get(`${entry.kind} ${key}`) as T | undefined);
    if (!first) {
      if (key !== undefined) this.known.set(`${entry.kind} ${key}`, entry);
      this.entries.push(entry);
      return entry;
    }
    if ('scopes' in first && 'scopes' in entry) for (const scope of entry.scopes) first.scopes.add(scope);
    if (first.kind === 'mandate') cite(first, entry.at);
    return first;
  }

  emit(out: Output, session: string): void {
    if (this.entries.length === 0) return;
    const { payments, intentOf } = this.tieCarts();
    const strays = this.tieSettlements(payments);
    judgePayments(payments);
    emitPayments(out, session, { entries: this.entries, payments, intentOf, strays });
  }

  private tieCarts(): { payments: Payment[]; intentOf: Map<Cart, Intent | undefined> } {
    const payments: Payment[] = [];
    const intentOf = new Map<Cart, Intent | undefined>();
    const intents = new Map<string, Intent>();
    const carts = new Map<string, Cart>();
    const lastApproved = new Map<Payment, Cart | undefined>();
    const byHash = ({ cartHash }: Mandate): Cart | undefined =>
      cartHash === undefined
        ? undefined
        : (carts.get(`approved ${cartHash}`) ?? carts.get(`hash ${cartHash}`));

    for (const entry of this.entries) {
      if (entry.kind === 'intent') for (const scope of entry.scopes) intents.set(`${scope} `, entry);
      else if (entry.kind === 'cart') {
        const offer = entry.isApproved && entry.hash ? carts.get(`hash ${entry.hash}`) : undefined;
        // An approval may withhold the checkout that it is bound to.
        if (offer && !entry.total)
          Object.assign(entry, { total: offer.total, merchant: offer.merchant, items: offer.items });
        if (offer) entry.observations?.push(...(offer.observations ?? []));
        intentOf.set(entry, entry.intent ?? inScope(intents, entry, ''));
        if (entry.hash) carts.set(`${entry.isApproved ? 'approved' : 'hash'} ${entry.hash}`, entry);
        if (entry.id) carts.set(`id ${entry.id}`, entry);
        if (isUnique(entry.id)) carts.set(`unique id ${entry.id} ${termsKey(entry)}`, entry);
        for (const scope of entry.scopes) {
          if (entry.id)
            carts
              .set(`${scope} id ${entry.id}`, entry)
              .set(`${scope} id ${entry.id} ${termsKey(entry)}`, entry);
          if (entry.isApproved) carts.set(`${scope} approved`, entry);
        }
      } else if (entry.kind === 'mandate') {
        const id = `id ${entry.cartId}`;
        // A merchant reissues a cart under its id, as when shipping is added, and any version may be the one shown.
        const version = entry.cartHash ? undefined : inScope(carts, entry, `${id} ${termsKey(entry)}`);
        const named =
          byHash(entry) ??
          version ??
          inScope(carts, entry, id) ??
          (isUnique(entry.cartId)
            ? (carts.get(`unique ${id} ${termsKey(entry)}`) ?? carts.get(id))
            : undefined);
        const cart = named ?? carts.get(id);
        const payment: Payment = {
          mandate: entry,
          settlements: [],
          cart,
          tie: cart && (named ? 'id' : 'elsewhere'),
        };
        // A merchant's cart answers one intent, whatever the user has asked for since.
        const answered = named && !named.isApproved ? intentOf.get(named) : undefined;
        payment.intent = entry.intent ?? answered ?? inScope(intents, entry, '');
        lastApproved.set(payment, inScope(carts, entry, 'approved'));
        payments.push(payment);
      }
    }

    for (const payment of payments) {
      const later = payment.cart?.isApproved ? undefined : byHash(payment.mandate);
      if (later?.isInOrder) payment.isReviewedLate = true;
      else if (later) Object.assign(payment, { cart: later, tie: 'id' });
    }
    const paid = new Set(payments.map(({ cart }) => cart));
    for (const payment of payments) {
      // An approval that was used for its own payment says nothing of another, whose approval may be unrecorded.
      const sent = payment.mandate.claims && inScope(carts, payment.mandate, 'approved');
      const unpaid = lastApproved.get(payment) ?? sent;
      if (!payment.cart?.isApproved && !payment.isReviewedLate && unpaid && !paid.has(unpaid))
        Object.assign(payment, { cart: unpaid, tie: 'none' });
      payment.intent ??= payment.cart && payment.tie === 'id' ? intentOf.get(payment.cart) : undefined;
    }
    return { payments, intentOf };
  }

  /** Gives each settlement to the latest mandate that it names, and returns those that name none. */
  private tieSettlements(payments: readonly Payment[]): Settlement[] {
    const paymentOf = new Map(payments.map((payment) => [payment.mandate, payment]));
    const named = new Map<string, Mandate>();
    const name = (mandate: Mandate): void => {
      for (const id of [mandate.id, ...(mandate.aliases ?? [])]) named.set(id, mandate);
    };
    // A HAR file lists an answer before the requests that were made while it was awaited.
    for (const { mandate } of payments.toReversed()) name(mandate);
    const unnamed: Settlement[] = [];
    for (const entry of this.entries) {
      if (entry.kind === 'mandate') name(entry);
      if (entry.kind !== 'settlement') continue;
      const mandate = entry.answers?.id === entry.reference ? entry.answers : named.get(entry.reference);
      (mandate ? (paymentOf.get(mandate) as Payment).settlements : unnamed).push(entry);
    }
    // A task repeats its older receipts, so one that names no mandate is the answer only for want of another.
    return unnamed.filter((settlement) => {
      const own = settlement.answers && paymentOf.get(settlement.answers)?.settlements;
      if (own?.length !== 0) return true;
      own.push(settlement);
      return false;
    });
  }
}
