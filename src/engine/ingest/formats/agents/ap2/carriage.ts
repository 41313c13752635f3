import {
  asObject,
  asText,
  canonicalJson,
  isObject,
  type JsonObject,
  tryParseJson,
} from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import { quote } from '../../../../model/text';
import type { Output } from '../../../format';
import type { Handoff } from '../a2a/handoff';
import type { Sighting } from '../sighting';
import type { Mandate } from './model';
import type { Purchases } from './purchases';
import { claimsOf } from './sd-jwt';
import { paymentReceiptOf, readCartMandate, readIntentMandate, readPaymentMandate } from './v01';
import { readCheckout, readMandateToken, receiptOf, type Scoped } from './v02';

/** A data part of an A2A message or artifact that holds something of AP2's. */
export interface Carried extends Sighting {
  readonly data: JsonObject;
  readonly handoff: Handoff | undefined;
  /** Whether it is in the request of the hand-off, and not in an answer. */
  readonly isSent: boolean;
}

const MOST_NOTICES = 20;
const DEEPEST = 8;

export function holdsMandate(data: JsonObject): boolean {
  for (const key in data) if (key.startsWith('ap2.')) return true;
  return false;
}

/** Ports of the types to other languages write their keys in camel case. */
function inSnakeCase(value: unknown, depth: number): unknown {
  if (depth > DEEPEST || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => inSnakeCase(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      inSnakeCase(member, depth + 1),
    ]),
  );
}

function objectIn(value: unknown): JsonObject {
  const object = typeof value === 'string' ? (claimsOf(value) ?? tryParseJson(value)) : value;
  if (!isObject(object)) throw new InputError('it is redacted, cut or not an object');
  return Object.keys(object).some((key) => /[A-Z]/.test(key)) || 'paymentRequest' in asObject(object.contents)
    ? (inSnakeCase(object, 0) as JsonObject)
    : object;
}

function readOne(
  key: string,
  value: unknown,
  seen: Scoped,
  book: Purchases,
  answers: Mandate | undefined,
): Mandate | undefined {
  if (key.endsWith('MandateSdJwt')) return readMandateToken(asText(value) ?? '', seen, book);
  if (key === 'ap2.mandates.PaymentMandate') return readPaymentMandate(objectIn(value), seen, book);
  if (key === 'ap2.mandates.IntentMandate') readIntentMandate(objectIn(value), seen, book);
  else if (key === 'ap2.mandates.CartMandate') readCartMandate(objectIn(value), seen, book);
  else if (key === 'ap2.checkout') readCheckout(asObject(value), seen, book);
  else if (key === 'ap2.PaymentReceipt') {
    const receipt = objectIn(value);
    const [id, when] = [asText(receipt.payment_mandate_id), { at: seen.at, time: seen.time }];
    const settlement = id ? paymentReceiptOf(receipt, id, when) : receiptOf(receipt, when);
    // One payment id seen twice is one charge.
    const identity = settlement?.paymentId
      ? `${settlement.paymentId} ${settlement.reference} ${!settlement.refusal} ${settlement.amount?.units}`
      : canonicalJson(receipt);
    if (settlement) book.add({ ...settlement, answers }, identity);
  }
  return undefined;
}

/** Reads the mandates of either version out of the data parts that carried them. */
export function readMandates(carried: readonly Carried[], book: Purchases, out: Output): void {
  const sentIn = new Map<Handoff | undefined, Mandate>();
  let unread = 0;
  for (const { data, at, time, handoff, isSent } of carried) {
    for (const [key, value] of Object.entries(data)) {
      const seen = { at, time, scopes: new Set([handoff?.contextId ?? handoff?.hop.trace?.[0] ?? '']) };
      try {
        const mandate = readOne(key, value, seen, book, isSent ? undefined : sentIn.get(handoff));
        if (!mandate || !handoff || !isSent) continue;
        sentIn.set(handoff, mandate);
        mandate.processor = handoff.hop.agent ?? mandate.processor;
        // Where the log names no agent, the card may be another's.
        if (handoff.card && handoff.hop.agent) mandate.cards.add(handoff.card);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (unread++ < MOST_NOTICES)
          out.notice({ sentence: `${quote(key)} cannot be checked: ${error.message}.`, at });
      }
    }
  }
}
