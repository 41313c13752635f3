import type { Observation } from '../../../../model/contract';
import { quote } from '../../../../model/text';
import { elapsed, formatTime, parseTime } from '../../../../model/time';
import { observe } from '../sighting';
import type { Limit } from './model';
import { formatMoney, isSameCurrency, type Money } from './money';
import { isSameParty, type Party, partyName } from './party';

export const outside = (sentence: string, field: string, expected: string, actual: string): Observation =>
  observe('ap2-within-intent', 'violated', sentence, { field, expected, actual });

export const untestable = (what: string, why: string): Observation =>
  observe('ap2-within-intent', 'cannot_tell', `The intent limits ${what}, but ${why}.`);

/** `spent` counts against the bound as well. */
export function judgeAmount(
  total: Money | undefined,
  bound: Money | undefined,
  side: 'most' | 'least',
  spent = 0n,
): Observation | undefined {
  if (!bound) return untestable('the amount', 'the limit is not a number');
  if (!total) return untestable('the amount', 'the payment records none');
  const [limit, paid] = [
    formatMoney({ currency: total.currency, ...(bound.currency ? bound : { units: bound.units }) }),
    formatMoney(total),
  ];
  if (!isSameCurrency(total, bound))
    return outside(
      `The payment is for ${quote(paid)}, but the intent is in ${quote(bound.currency)}.`,
      'currency',
      limit,
      paid,
    );
  const units = total.units + spent;
  if (side === 'most' ? units <= bound.units : units >= bound.units) return undefined;
  const sum = formatMoney({ ...total, units });
  const what = spent === 0n ? `The payment is for ${paid}` : `With this payment ${sum} is spent`;
  return outside(`${what}, but the intent allows at ${side} ${limit}.`, 'amount', `at ${side} ${limit}`, sum);
}

export function judgeMerchant(
  merchant: Party | undefined,
  allowed: readonly Party[],
): Observation | undefined {
  const answers = allowed.map((party) => isSameParty(party, merchant));
  if (answers.includes(true)) return undefined;
  if (!merchant) return untestable('the merchant', 'the purchase names none');
  const name = partyName(merchant);
  if (answers.includes(undefined)) {
    const doubt = untestable('the merchant', `the purchase names it in another way, as ${quote(name)}`);
    return { ...doubt, field: 'merchant', expected: allowed.map(partyName).join(', '), actual: name };
  }
  return outside(
    `The intent does not allow the merchant ${quote(name)}.`,
    'merchant',
    allowed.map(partyName).join(', '),
    name,
  );
}

export const skuLimit =
  (skus: readonly string[]): Limit =>
  ({ items }) => {
    if (!items) return untestable('the items', 'the cart records no SKUs');
    const allowed = new Set(skus);
    const others = items.map(({ sku }) => sku).filter((sku) => !allowed.has(sku));
    if (others.length === 0) return undefined;
    return outside(
      `The intent does not allow the item ${quote(others.join(', '))}.`,
      'items',
      skus.join(', '),
      others.join(', '),
    );
  };

/** The clocks of two parties differ. This is the allowance of AP2's own SDK. */
const SKEW_MS = 300_000;

export function judgeTime(
  time: string | number | undefined,
  bound: string | number,
  side: 'until' | 'from',
): Observation | undefined {
  const [when, limit] = [time === undefined ? undefined : parseTime(time), parseTime(bound)];
  if (!when || !limit)
    return untestable('the time', when ? 'the limit cannot be read' : 'the payment has none');
  if ((side === 'until' ? elapsed(limit, when) : elapsed(when, limit)) <= SKEW_MS) return undefined;
  const [at, edge] = [formatTime(when), formatTime(limit)];
  return outside(
    `The payment is dated ${at}, but the intent holds ${side} ${edge}.`,
    'date',
    `${side} ${edge}`,
    at,
  );
}
