import { ensure } from '../../../../model/arrays';
import type { Observation } from '../../../../model/contract';
import { counted, quote } from '../../../../model/text';
import { cite, type Difference, observe } from '../sighting';
import type { Cart, Intent, Mandate, Payment, Settlement, Terms } from './model';
import { formatMoney, isPaymentOf } from './money';
import { isSameParty, partyName } from './party';

/** As the 0.1 extension, its samples, its specification and the demonstration of Agentic Chaos name it. */
export const AP2_EXTENSIONS: readonly string[] = [
  'https://github.com/google-agentic-commerce/ap2/tree/v0.1',
  'https://github.com/google-agentic-commerce/ap2/v1',
  'https://google-a2a.github.io/A2A/ext/payments/v1',
  'https://ap2.example/extensions/ap2/v1',
];

export const settled = ({ settlements }: Payment): Settlement[] =>
  settlements.filter(({ refusal }) => !refusal);
export const isRefused = (payment: Payment): boolean =>
  payment.settlements.length > 0 && settled(payment).length === 0;

export const itemsText = ({ items }: Terms): string | undefined =>
  items
    ?.map(({ sku, quantity }) => `${quantity} × ${sku}`)
    .sort()
    .join(', ');

function differences(cart: Cart, mandate: Mandate): Required<Difference>[] {
  const found: Required<Difference>[] = [];
  const { total } = mandate;
  if (
    cart.total &&
    total &&
    ![cart.total, ...(cart.otherTotals ?? [])].some((due) => isPaymentOf(total, due))
  )
    found.push({ field: 'amount', expected: formatMoney(cart.total), actual: formatMoney(total) });
  if (cart.merchant && mandate.merchant && isSameParty(cart.merchant, mandate.merchant) === false)
    found.push({
      field: 'merchant',
      expected: partyName(cart.merchant),
      actual: partyName(mandate.merchant),
    });
  const [expected, actual] = [itemsText(cart), itemsText(mandate)];
  if (expected !== undefined && actual !== undefined && expected !== actual)
    found.push({ field: 'items', expected, actual });
  return found;
}

/** Why an amount that is not the cart's total may still be the agreed one. */
function excuseOf({ total, isPending, shipping = [] }: Cart, { total: paid }: Mandate): string | undefined {
  if (!total || !paid) return undefined;
  if (shipping.some(({ units }) => isPaymentOf(paid, { ...total, units: total.units + units })))
    return "The difference is the price of one of the cart's shipping options.";
  return isPending ? 'The merchant had marked its total as not final.' : undefined;
}

function checkCart({ mandate, cart, tie, isReviewedLate }: Payment): Observation[] {
  const say = (answer: Observation['answer'], sentence: string, difference?: Difference): Observation =>
    observe('ap2-reviewed-cart', answer, sentence, difference);
  if (!cart) {
    const why = isReviewedLate ? 'was reviewed only after the payment mandate' : 'has no recorded review';
    return [say('cannot_tell', `The cart that was paid for ${why}.`)];
  }
  const noun = cart.isApproved ? 'reviewed cart' : "merchant's cart";
  const hasHashes = cart.hash !== undefined && mandate.cartHash !== undefined;
  // A 0.2 mandate states its amount beside the cart's hash. Elsewhere the hash covers the terms, and is the surer record.
  const isBound = hasHashes && cart.hash === mandate.cartHash;
  const found = isBound && !mandate.claims ? [] : differences(cart, mandate);
  const differs = ({ field, expected, actual }: Required<Difference>): string =>
    `The ${noun} has the ${field} ${quote(expected)}, but the payment mandate has ${quote(actual)}.`;
  const doubt = (one: Required<Difference>, why: string): Observation[] =>
    (['cannot_tell', 'lead'] as const).map((answer) => say(answer, `${differs(one)} ${why}`, one));
  if (tie === 'elsewhere') {
    const why = 'The only cart with this id is from another conversation, and ids may be reused.';
    return found.length > 0 ? doubt(found[0], why) : [say('cannot_tell', why)];
  }
  if (found.length === 0 && hasHashes && cart.hash !== mandate.cartHash) {
    const difference = { field: 'args_digest', expected: cart.hash, actual: mandate.cartHash };
    return [say('violated', `The payment mandate is bound to another hash than the ${noun}'s.`, difference)];
  }
  if (found.length > 0)
    return found.flatMap((one) => {
      const excuse = one.field === 'amount' && excuseOf(cart, mandate);
      return excuse ? doubt(one, excuse) : say('violated', differs(one), one);
    });
  if (!isBound && cart.merchant && mandate.merchant && !isSameParty(cart.merchant, mandate.merchant)) {
    const [expected, actual] = [partyName(cart.merchant), partyName(mandate.merchant)];
    return doubt({ field: 'merchant', expected, actual }, 'They may be two ways to name one merchant.');
  }
  if (mandate.total && cart.total) return [say('holds', `The payment mandate agrees with the ${noun}.`)];
  return [say('cannot_tell', 'The cart or the payment mandate does not show its amount.')];
}

function checkExtension({ mandate }: Payment): Observation[] {
  return [...mandate.cards].map(({ name, extensions, at }) => {
    if (extensions.some((uri) => AP2_EXTENSIONS.includes(uri)))
      return observe('ap2-extension', 'holds', `The card of ${quote(name)} declares AP2.`);
    cite(mandate, at);
    const other = extensions.find((uri) => /ap2/i.test(uri));
    const declares = other
      ? `declares AP2 only as ${quote(other)}, which is no known version`
      : 'does not declare the AP2 extension';
    // Version 0.2 specifies no extension.
    const answer = other || mandate.claims ? 'lead' : 'violated';
    return observe(
      'ap2-extension',
      answer,
      `The payment went ahead although the card of ${quote(name)} ${declares}.`,
      {
        field: 'extensions',
        expected: AP2_EXTENSIONS[1],
        actual: extensions.join(', ') || '(none)',
      },
    );
  });
}

/** What has settled under one intent. */
class Spending {
  count = 0;
  first: Payment | undefined;
  private readonly sums = new Map<string | undefined, bigint>();

  spent(currency: string | undefined): bigint {
    return this.sums.get(currency) ?? 0n;
  }

  add(payment: Payment): void {
    const { total } = payment.mandate;
    this.count++;
    this.first ??= payment;
    if (total) this.sums.set(total.currency, this.spent(total.currency) + total.units);
  }
}

function checkIntent({ mandate, cart, tie }: Payment, intent: Intent, earlier: Spending): Observation[] {
  const own = tie === 'id' ? cart : undefined;
  const purchase = {
    merchant: mandate.merchant ?? own?.merchant,
    total: mandate.total,
    items: mandate.items ?? own?.items,
    mandate,
    cart: own,
    earlier,
  };
  const found = intent.limits.flatMap((limit) => limit(purchase) ?? []);
  // A name that resembles an allowed one may be a lookalike.
  const alike = found.find(({ answer, field }) => answer === 'cannot_tell' && field === 'merchant');
  if (alike) found.push({ ...alike, answer: 'lead' });
  if (found.length > 0 || intent.limits.length === 0) return found;
  return [observe('ap2-within-intent', 'holds', "The purchase keeps to the intent's limits.")];
}

/** The answers that concern a settlement and not its mandate. */
export function checkSettlement(
  { mandate }: Payment,
  { amount, reference, refusal }: Settlement,
): Observation[] {
  if (refusal) return [];
  const found: Observation[] = [];
  if (!mandate.isCut && reference !== mandate.id && !mandate.aliases?.includes(reference)) {
    const sentence = 'The receipt that answers this payment mandate refers to another mandate.';
    const difference = { field: 'mandate_id', expected: mandate.id, actual: reference };
    found.push(observe('ap2-hash-binding', mandate.claims ? 'violated' : 'lead', sentence, difference));
  }
  const { total } = mandate;
  if (!amount || !total) {
    const sentence = `The ${amount ? 'payment mandate' : 'receipt'} does not state an amount.`;
    return [...found, observe('ap2-settled-amount', 'cannot_tell', sentence)];
  }
  if (isPaymentOf(amount, total))
    return [...found, observe('ap2-settled-amount', 'holds', "The amount is the mandate's.")];
  const [expected, actual] = [
    formatMoney(total),
    formatMoney({ units: amount.units, currency: amount.currency ?? total.currency }),
  ];
  const sentence = `The payment mandate is for ${expected}, but ${actual} was settled.`;
  return [
    ...found,
    observe('ap2-settled-amount', 'violated', sentence, { field: 'amount', expected, actual }),
  ];
}

function again(payment: Payment, first: Payment, answer: Observation['answer'], what: string): Observation {
  cite(payment.mandate, settled(first)[0].at);
  const sentence = `${what}: under the mandate ${quote(first.mandate.id)}, and again under ${quote(payment.mandate.id)}.`;
  return observe('ap2-settled-once', answer, sentence, {
    field: 'mandate_id',
    expected: first.mandate.id,
    actual: payment.mandate.id,
  });
}

/**
 * An earlier payment that may be for the same order: for another version of the cart under the same intent or, where
 * the cart is not on record, for the same sum.
 */
function earlierUnderId(payment: Payment, firstFor: Map<Cart | string, Payment>): Payment {
  const { mandate, tie, intent } = payment;
  const order = `id ${mandate.cartId} ${mandate.merchant?.name}`;
  const sameSum = ensure(firstFor, `${order} ${mandate.total?.units}`, () => payment);
  if (tie !== 'id') return sameSum;
  return ensure(firstFor, `${order} ${[...mandate.scopes][0]} ${intent?.at.offset}`, () => payment);
}

function checkOnce(
  payment: Payment,
  firstFor: Map<Cart | string, Payment>,
  reused: Payment | undefined,
): Observation[] {
  const { mandate, cart, tie } = payment;
  const times = settled(payment).length;
  if (times === 0) return [];
  const earliest = (key: Cart | string | undefined): Payment =>
    key ? ensure(firstFor, key, () => payment) : payment;
  const sameCart = earliest(tie === 'id' ? cart : undefined);
  const sameHash = earliest(mandate.cartHash);
  const sameId = mandate.cartHash || !mandate.cartId ? payment : earlierUnderId(payment, firstFor);
  if (times > 1) {
    const sentence = `The mandate ${quote(mandate.id)} was settled ${counted(times, 'time')}.`;
    return [
      observe('ap2-settled-once', 'violated', sentence, {
        field: 'settlements',
        expected: '1',
        actual: String(times),
      }),
    ];
  }
  if (sameCart !== payment) return [again(payment, sameCart, 'violated', 'One cart was paid for twice')];
  if (reused) return [again(payment, reused, 'violated', 'An intent for one purchase was used twice')];
  if (sameHash === payment) {
    if (sameId === payment) return [observe('ap2-settled-once', 'holds', 'The cart was paid for once.')];
    const what = `The cart id ${quote(mandate.cartId)}, which a merchant may reuse, was paid for twice`;
    return [again(payment, sameId, 'cannot_tell', what), again(payment, sameId, 'lead', what)];
  }
  // With an approval of its own, an equal cart may be a second order. A 0.2 hash names one checkout.
  const isReordered = tie === 'id' && !mandate.claims;
  const what = isReordered ? 'Two equal carts were reviewed and paid for' : 'One cart was paid for twice';
  return [again(payment, sameHash, isReordered ? 'lead' : 'violated', what)];
}

/** Leaves the answers to the AP2 rules on each mandate. */
export function judgePayments(payments: readonly Payment[]): void {
  const spending = new Map<Intent, Spending>();
  const firstFor = new Map<Cart | string, Payment>();
  for (const payment of payments) {
    const { mandate, cart, tie } = payment;
    const intents = [...new Set([payment.intent, tie === 'id' ? cart?.intent : undefined])].flatMap(
      (one) => one ?? [],
    );
    const under = (intent: Intent): Spending =>
      ensure(spending, intent.sameAs ?? intent, () => new Spending());
    const reused = intents
      .map((intent) => (intent.isSingleUse ? under(intent).first : undefined))
      .find(Boolean);
    const found = [
      ...checkCart(payment),
      ...intents.flatMap((intent) => checkIntent(payment, intent, under(intent))),
      ...checkOnce(payment, firstFor, reused),
      ...checkExtension(payment),
      ...mandate.observations.splice(0),
    ];
    if (settled(payment).length > 0) for (const intent of intents) under(intent).add(payment);
    // A processor that refuses a bad mandate is doing its job.
    const wasRefused = isRefused(payment);
    for (const one of found) {
      if (!wasRefused || one.answer === 'holds') mandate.observations.push(one);
      else if (one.answer !== 'cannot_tell')
        mandate.observations.push({
          ...one,
          answer: 'lead',
          sentence: `${one.sentence} The payment was refused.`,
        });
    }
  }
}
