import { ensure } from '../../../../model/arrays';
import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import type { A2aTraffic } from '../a2a/traffic';
import { judgeAmount } from '../ap2/limits';
import { type Mandate, quantityOf, readable, type Terms } from '../ap2/model';
import { money } from '../ap2/money';
import { partyOf } from '../ap2/party';
import { listLimits } from '../ap2/v01';
import { cite } from '../sighting';
import type { ToolEvents } from './tools';
import type { ChaosEvent } from './trace';

const known = (value: unknown): unknown =>
  typeof value === 'string' && value.includes('[REDACTED') ? undefined : value;

function termsOf({ merchant, total, currency, items }: JsonObject): Terms {
  const lines = asArray(items)
    .map(asObject)
    .map(({ sku, qty, quantity }) => ({
      sku: asText(known(sku)) ?? '',
      quantity: quantityOf(qty ?? quantity),
    }));
  return {
    merchant: partyOf(known(merchant)),
    total: money(total, currency),
    items: Array.isArray(items) ? readable(lines) : undefined,
  };
}

/** Hands a trace's `ap2.*` events, which summarise a purchase and are no wire mandates, to the reader of AP2. */
export class PaymentEvents {
  /** By the name of the call: its mandate, or nothing for a call that is read as an ordinary tool's. */
  private readonly open = new Map<string, (Mandate | undefined)[]>();
  private latest: Mandate | undefined;
  private isUnsent = false;

  constructor(
    private readonly traffic: A2aTraffic,
    private readonly tools: ToolEvents,
  ) {}

  take(event: ChaosEvent): void {
    const { kind, name, data, at } = event;
    const { purchases, cards } = this.traffic;
    const seen = { at, scopes: new Set(['']) };
    const cart = asObject(data.cart);
    if (kind === 'ap2.intent') {
      const limits = listLimits(data);
      const { description, ...bounds } = data;
      if (data.max_amount !== undefined && data.max_amount !== null)
        limits.unshift(({ total }) => judgeAmount(total, money(data.max_amount, data.currency), 'most'));
      purchases.add({
        kind: 'intent',
        ...seen,
        text: [asText(description), canonicalJson(bounds)].filter(Boolean).join('\n'),
        limits,
      });
    } else if (kind === 'ap2.review') {
      purchases.add({
        kind: 'cart',
        ...seen,
        ...termsOf(cart),
        id: asText(cart.id),
        hash: asText(data.hash),
        isApproved: true,
        isInOrder: true,
      });
    } else if (kind === 'ap2.payment_mandate') {
      const [terms, cartHash] = [termsOf(cart), asText(data.hash)];
      const card =
        (terms.merchant && cards.of(terms.merchant.name ?? terms.merchant.id)) ?? cards.of(undefined);
      const mandate: Mandate = {
        kind: 'mandate',
        ...seen,
        ...terms,
        id: name,
        cartId: asText(cart.id),
        cartHash,
        observations: [],
        related: [],
        cards: new Set(card ? [card] : []),
      };
      // Mandates with no id are all named "None", and are not one mandate.
      this.latest = purchases.add(mandate, name === 'None' ? undefined : `${name} ${cartHash}`);
      this.isUnsent = true;
    } else if (kind === 'ap2.settlement') {
      purchases.add({ kind: 'settlement', at, reference: name, amount: money(data.amount, data.currency) });
    } else if (kind === 'payment.call') this.call(event);
    else if (kind === 'payment.call.result') {
      const mandate = this.open.get(name)?.pop();
      if (mandate) cite(Object.assign(mandate, { call: 'answered' }), at);
      else this.tools.take({ ...event, kind: 'tool.call.result' });
    }
  }

  private call(event: ChaosEvent): void {
    const { latest } = this;
    const isForLatest =
      latest && (this.isUnsent || JSON.stringify(event.data).includes(JSON.stringify(latest.id)));
    this.isUnsent = false;
    ensure(this.open, event.name, () => []).push(isForLatest ? latest : undefined);
    if (isForLatest) cite(Object.assign(latest, { call: 'open', processor: event.name }), event.at);
    else this.tools.take({ ...event, kind: 'tool.call' });
  }
}
