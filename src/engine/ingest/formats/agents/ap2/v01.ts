import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import { formatTime, parseTime } from '../../../../model/time';
import type { Sighting } from '../sighting';
import { judgeMerchant, judgeTime, skuLimit } from './limits';
import type { Limit, Mandate, Settlement } from './model';
import { type Money, money } from './money';
import { partyOf } from './party';
import type { Purchases } from './purchases';
import type { Scoped } from './v02';

const amountOf = (amount: unknown): Money | undefined =>
  money(asObject(amount).value, asObject(amount).currency);

/** The limits that 0.1 and Agentic Chaos spell alike. An absent or empty list allows anything. */
export function listLimits({ merchants, skus }: JsonObject): Limit[] {
  const allowed = asArray(merchants).flatMap((one) => partyOf(one) ?? []);
  const items = asArray(skus).flatMap((one) => asText(one) ?? []);
  const limits: Limit[] = items.length > 0 ? [skuLimit(items)] : [];
  return allowed.length > 0 ? [({ merchant }) => judgeMerchant(merchant, allowed), ...limits] : limits;
}

/** A record is passed on and repeated in a task's history, but another conversation may hold an equal one. */
const keyIn = ({ scopes }: Scoped, record: JsonObject): string => `${[...scopes]} ${canonicalJson(record)}`;

export function readIntentMandate(intent: JsonObject, seen: Scoped, book: Purchases): void {
  const limits = listLimits(intent);
  const expiry = asText(intent.intent_expiry);
  if (expiry) limits.push(({ mandate }) => judgeTime(mandate.time ?? mandate.signedAt, expiry, 'until'));
  book.add(
    { kind: 'intent', ...seen, text: asText(intent.natural_language_description) ?? '', limits },
    keyIn(seen, intent),
  );
}

export function readCartMandate(cart: JsonObject, seen: Scoped, book: Purchases): void {
  const contents = asObject(cart.contents ?? cart);
  const details = asObject(asObject(contents.payment_request).details);
  const expiry = parseTime(asText(contents.cart_expiry) ?? '');
  const terms = {
    merchant: partyOf(contents.merchant_name),
    total: amountOf(asObject(details.total).amount),
  };
  book.add(
    {
      kind: 'cart',
      ...seen,
      ...terms,
      id: asText(details.id),
      isApproved: false,
      isPending: asObject(details.total).pending === true,
      otherTotals: asArray(details.modifiers).flatMap(
        (one) => amountOf(asObject(asObject(one).total).amount) ?? [],
      ),
      shipping: asArray(details.shipping_options).flatMap((one) => amountOf(asObject(one).amount) ?? []),
      expiresAt: expiry && formatTime(expiry),
    },
    keyIn(seen, cart),
  );
}

/** Takes the shape of the SDK's types, and that of the examples in the extension's document. */
export function readPaymentMandate(body: JsonObject, seen: Scoped, book: Purchases): Mandate {
  const contents = asObject(body.payment_mandate_contents ?? body.payment_details);
  const cartId = asText(
    contents.payment_details_id ??
      contents.payment_request_id ??
      asObject(contents.payment_response).request_id,
  );
  const id = asText(contents.payment_mandate_id) ?? cartId;
  if (id === undefined) throw new InputError('it has no id');
  const merchant = partyOf(contents.merchant_agent ?? asObject(contents.merchant_agent_card).name);
  const amount = asObject(contents.payment_details_total).amount ?? contents.amount;
  const signedAt = asText(contents.timestamp ?? body.creation_time);
  const mandate: Mandate = {
    kind: 'mandate',
    ...seen,
    id,
    cartId,
    merchant,
    total: amountOf(amount),
    signedAt,
    observations: [],
    related: [],
    cards: new Set(),
  };
  return book.add(
    mandate,
    `${id} ${cartId} ${merchant?.name} ${mandate.total?.units} ${mandate.total?.currency}`,
  );
}

const SUCCESS = /^(?:succe(?:ss(?:ful)?|eded)|completed?|settled|captured|paid|approved|confirmed)$/i;
const REFUSAL = /^(?:error|fail(?:ed|ure)|declined|rejected|denied|refused|cancell?ed)$/i;

/**
 * Why a payment was turned down, or nothing if it went through. Only Python leaves out the members of the other
 * outcomes: other ports write them empty, nest each outcome under its name, or give a word.
 */
function refusalIn(receipt: JsonObject): string | undefined {
  const stated = receipt.payment_status ?? receipt.status;
  const status = asObject(stated);
  const members = {
    ...status,
    ...asObject(status.success),
    ...asObject(status.failure),
    ...asObject(status.error),
  };
  const reason = asText(members.error_message) || asText(members.failure_message);
  if (reason) return reason;
  const word = [stated, status.status, status.state, status.kind, status.type].map(asText).find(Boolean);
  if (word && REFUSAL.test(word)) return word;
  const isConfirmed = Object.entries(members).some(([key, id]) => key.endsWith('confirmation_id') && id);
  if (word ? SUCCESS.test(word) : isConfirmed) return undefined;
  if (!word && typeof (members.error_message ?? members.failure_message) === 'string') return 'error';
  throw new InputError('its status shows neither a success nor a failure');
}

export function paymentReceiptOf(receipt: JsonObject, reference: string, seen: Sighting): Settlement {
  const refusal = refusalIn(receipt);
  return {
    kind: 'settlement',
    ...seen,
    reference,
    paymentId: asText(receipt.payment_id),
    amount: amountOf(receipt.amount),
    refusal,
  };
}
