import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import { quote } from '../../../../model/text';
import { observe, type Sighting } from '../sighting';
import { limitsOf } from './constraints';
import {
  type Cart,
  type Intent,
  type Mandate,
  quantityOf,
  readable,
  type Settlement,
  type Terms,
} from './model';
import { formatMoney, isSameMoney, money } from './money';
import { partyOf } from './party';
import type { Purchases } from './purchases';
import { claimsOf, hashOf, judgeChain, judgeHash, readToken, type TokenHop } from './sd-jwt';

export interface Scoped extends Sighting {
  readonly scopes: Set<string>;
}

function checkoutTerms(claims: JsonObject = {}): Terms {
  const { merchant, totals, currency, line_items: lines } = claims;
  const total = asArray(totals)
    .map(asObject)
    .find(({ type }) => type === 'total');
  const items = asArray(lines)
    .map(asObject)
    .map(({ item, quantity }) => ({ sku: asText(asObject(item).id) ?? '', quantity: quantityOf(quantity) }));
  return {
    merchant: partyOf(merchant),
    total: money(total?.amount, currency, 'minor'),
    items: items.length > 0 ? readable(items) : undefined,
  };
}

const isType = ({ vct }: JsonObject, type: string): boolean =>
  vct === `mandate.${type}.1` || vct === `mandate.${type}`;

/** A redacted JWT is like any other, so the hop's whole text has to tell it apart. */
const identity = ({ claims, jwt, text }: TokenHop): string => hashOf(claims ? jwt : text);

/** The open mandates of a chain as one intent. Every hop that delegates adds its limits. */
function readIntent(
  hops: readonly TokenHop[],
  type: string,
  seen: Scoped,
  book: Purchases,
): Intent | undefined {
  const open = hops.flatMap(({ mandates }) => mandates.filter((one) => isType(one, `${type}.open`)));
  if (open.length === 0) return undefined;
  const constraints = open.flatMap((one) => asArray(one.constraints).map(asObject));
  const intent: Intent = {
    kind: 'intent',
    at: seen.at,
    // A mandate names its intent by hash, so none is to be found by its conversation.
    scopes: new Set(),
    text: constraints.map(({ type: name, ...rest }) => `${name} ${canonicalJson(rest)}`).join('\n'),
    limits: open.flatMap(limitsOf),
    isSingleUse: type === 'payment' && !constraints.some((one) => one.type === 'payment.agent_recurrence'),
  };
  // Each presentation discloses only what its purchase needs, so it is judged by its own limits and counted with the rest.
  const first = book.add(intent, identity(hops[0]));
  return first === intent ? first : { ...intent, sameAs: first };
}

/** Reads a checkout or a payment token, and returns the payment mandate if it closes one. */
export function readMandateToken(token: string, seen: Scoped, book: Purchases): Mandate | undefined {
  const hops = readToken(token, book.recentHops);
  const last = hops.at(-1) as TokenHop;
  if (last.mandates.length === 0) throw new InputError('it is redacted, cut or not an SD-JWT');
  const checkout = last.mandates.find((one) => isType(one, 'checkout'));
  const payment = last.mandates.find((one) => isType(one, 'payment'));
  if (checkout) {
    const [jwt, hash] = [asText(checkout.checkout_jwt), asText(checkout.checkout_hash)];
    const claims = claimsOf(jwt ?? '');
    const isWhole = jwt && hash && claims;
    const intent = readIntent(hops, 'checkout', seen, book);
    const cart: Cart = {
      kind: 'cart',
      ...seen,
      ...checkoutTerms(claims),
      hash,
      isApproved: true,
      intent,
      open: intent && {
        hash: hashOf(hops[0].text, hops[0].claims?._sd_alg),
        isPartial: hops[0].isPartial || hops[0].isCut,
      },
      observations: [
        ...judgeChain(hops),
        ...(isWhole
          ? [judgeHash("the merchant's checkout", 'checkout_hash', hash, hashOf(jwt, last.claims?._sd_alg))]
          : []),
      ],
    };
    book.add(cart, hashOf(token));
  }
  if (!payment) return undefined;
  const { amount, currency } = asObject(payment.payment_amount);
  const mandate: Mandate = {
    kind: 'mandate',
    ...seen,
    // The SDK's receipts hash the last JWT alone, and the specification's the whole hop.
    id: identity(last),
    aliases: [last.text, last.jwt].map((text) => hashOf(text, last.claims?._sd_alg)),
    isCut: last.isCut,
    merchant: partyOf(payment.payee),
    total: money(amount, currency, 'minor'),
    cartHash: asText(payment.transaction_id),
    intent: readIntent(hops, 'payment', seen, book),
    claims: { iat: last.claims?.iat, ...payment },
    observations: judgeChain(hops),
    related: [],
    cards: new Set(),
  };
  return book.add(mandate, `${mandate.id} ${canonicalJson(payment)}`);
}

/** The merchant's signed checkout, and the unsigned amount beside it that a user may be shown. */
export function readCheckout(offer: JsonObject, seen: Scoped, book: Purchases): void {
  const jwt = asText(offer.checkout_jwt);
  const claims = claimsOf(jwt ?? '');
  if (!jwt || !claims) return;
  const terms = checkoutTerms(claims);
  const shown = [money(offer.amount, offer.currency), money(offer.amount_cents, offer.currency, 'minor')];
  const other = shown.find((one) => one && terms.total && !isSameMoney(one, terms.total));
  const [expected, actual] = [terms.total, other].map((one) => one && formatMoney(one));
  const sentence = `The merchant showed ${quote(actual)} beside a checkout that is signed for ${quote(expected)}.`;
  const observations = other
    ? [observe('ap2-reviewed-cart', 'lead', sentence, { field: 'amount', expected, actual })]
    : [];
  book.add({ kind: 'cart', ...seen, ...terms, hash: hashOf(jwt), isApproved: false, observations }, jwt);
}

/** A 0.2 receipt states no amount and no payee. One for a checkout settles nothing. */
export function receiptOf(receipt: JsonObject, seen: Sighting): Settlement | undefined {
  const [reference, paymentId] = [asText(receipt.reference), asText(receipt.payment_id)];
  const outcome = asText(receipt.status ?? receipt.result)?.toLowerCase();
  if (!reference || (receipt.order_id && !paymentId)) return undefined;
  if (outcome !== 'success' && outcome !== 'error')
    throw new InputError('its status is neither Success nor Error');
  const refusal =
    outcome === 'error' ? (asText(receipt.error_description ?? receipt.error) ?? 'error') : undefined;
  return { kind: 'settlement', ...seen, reference, paymentId, refusal };
}
