import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { quote } from '../../../../model/text';
import { observe } from '../sighting';
import { itemsText } from './checks';
import { judgeAmount, judgeMerchant, judgeTime, outside, untestable } from './limits';
import { type Item, type Limit, quantityOf } from './model';
import { money } from './money';
import { type Party, partyOf } from './party';
import { judgeHash } from './sd-jwt';

const PRESETS = ['payee', 'payment_amount', 'payment_instrument', 'pisp', 'execution_date', 'risk_data'];
/** Every subset of a cart's SKUs is tried. */
const MOST_SKUS = 12;

const parties = (list: unknown): Party[] => asArray(list).flatMap((one) => partyOf(one) ?? []);

/** By Hall's theorem, the units can be shared out unless some set of SKUs has more than the entries that accept it. */
function fitsEntries(items: readonly Item[], entries: readonly JsonObject[]): boolean | undefined {
  const skus = [...new Set(items.map(({ sku }) => sku))];
  const accepted = entries.map(
    ({ acceptable_items: list }) => new Set(asArray(list).map((one) => asText(asObject(one).id))),
  );
  const fits = (set: readonly string[]): boolean => {
    const units = items.reduce((sum, { sku, quantity }) => sum + (set.includes(sku) ? quantity : 0), 0);
    const isOpenTo = (index: number): boolean =>
      accepted[index].size === 0 || set.some((sku) => accepted[index].has(sku));
    return (
      units <=
      entries.reduce((sum, { quantity }, index) => sum + (isOpenTo(index) ? quantityOf(quantity) : 0), 0)
    );
  };
  if (skus.length > MOST_SKUS) return skus.slice(0, 200).every((sku) => fits([sku])) ? undefined : false;
  for (let bits = 1; bits < 1 << skus.length; bits++)
    if (!fits(skus.filter((_, index) => bits & (1 << index)))) return false;
  return true;
}

const lineItems =
  (entries: readonly JsonObject[]): Limit =>
  (purchase) => {
    if (!purchase.items) return untestable('the items', 'the checkout is not in the capture');
    const isStated = entries.length > 0 && entries.every(({ quantity }) => quantityOf(quantity) >= 0);
    const fits = isStated ? fitsEntries(purchase.items, entries) : undefined;
    if (fits === undefined) return untestable('the items', 'they are withheld or too many to compare');
    if (fits) return undefined;
    const wanted = entries.map(
      ({ quantity, acceptable_items: list }) =>
        `${quantityOf(quantity)} × ${
          asArray(list)
            .map((one) => asText(asObject(one).id))
            .join(' or ') || 'anything'
        }`,
    );
    const held = itemsText(purchase) ?? '';
    return outside(
      `The cart holds ${quote(held)}, but the intent is for ${quote(wanted.join(', '))}.`,
      'items',
      wanted.join(', '),
      held,
    );
  };

const oneOf =
  (claim: string, noun: string, allowed: readonly unknown[], keyOf: (value: JsonObject) => string): Limit =>
  ({ mandate }) => {
    const used = mandate.claims?.[claim];
    if (used === undefined) return untestable(`the ${noun}`, 'the payment mandate names none');
    const [keys, key] = [allowed.map((one) => keyOf(asObject(one))), keyOf(asObject(used))];
    return keys.includes(key)
      ? undefined
      : outside(`The intent does not allow the ${noun} ${quote(key)}.`, claim, keys.join(', '), key);
  };

function limitOf(constraint: JsonObject): Limit {
  const { type, allowed, currency, max, min } = constraint;
  switch (type) {
    case 'checkout.allowed_merchants':
      return ({ cart }) => judgeMerchant(cart?.merchant, parties(allowed));
    case 'checkout.line_items':
      return lineItems(asArray(constraint.items).map(asObject));
    case 'payment.allowed_payees':
      return ({ mandate }) => judgeMerchant(mandate.merchant, parties(allowed));
    case 'payment.amount_range':
      // The schema counts minor units, but the prose shows a range with decimals.
      if ([max, min].some((bound) => typeof bound === 'number' && !Number.isInteger(bound)))
        return () => untestable('the amount', 'a range with decimals may be in either unit');
      return ({ total }) =>
        (max === undefined || max === null
          ? undefined
          : judgeAmount(total, money(max, currency, 'minor'), 'most')) ??
        (min === undefined || min === null
          ? undefined
          : judgeAmount(total, money(min, currency, 'minor'), 'least'));
    case 'payment.budget':
      return ({ total, earlier }) =>
        judgeAmount(total, money(max, currency), 'most', earlier.spent(total?.currency));
    case 'payment.allowed_payment_instruments':
      return oneOf('payment_instrument', 'instrument', asArray(allowed), ({ id }) => asText(id) ?? '');
    case 'payment.allowed_pisps':
      return oneOf('pisp', 'payment initiator', asArray(allowed), (one) =>
        [one.legal_name, one.brand_name, one.domain_name].map(asText).join(' / '),
      );
    case 'payment.execution_date':
      return ({ mandate }) => {
        const date = asText(mandate.claims?.execution_date) ?? mandate.time;
        const [from, until] = [asText(constraint.not_before), asText(constraint.not_after)];
        return (
          (from ? judgeTime(date, from, 'from') : undefined) ??
          (until ? judgeTime(date, until, 'until') : undefined)
        );
      };
    case 'payment.agent_recurrence':
      return ({ earlier: { count } }) => {
        const most = constraint.max_occurrences;
        if (typeof most !== 'number' || count < most) return undefined;
        return outside(
          `This is payment ${count + 1} under an intent that allows ${most}.`,
          'occurrences',
          String(most),
          String(count + 1),
        );
      };
    case 'payment.reference':
      return ({ cart }) => {
        const stated = asText(constraint.conditional_transaction_id);
        // A token that leaves disclosures out has another hash than the one that was issued.
        if (stated && cart?.open && (stated === cart.open.hash || !cart.open.isPartial)) {
          const found = judgeHash(
            'the open checkout mandate',
            'conditional_transaction_id',
            stated,
            cart.open.hash,
          );
          return found.answer === 'holds' ? undefined : found;
        }
        return observe(
          'ap2-hash-binding',
          'cannot_tell',
          'The open checkout mandate that the payment refers to is not in the capture in full.',
        );
      };
    default:
      return () => untestable(quote(asText(type)), 'that kind of constraint is not known');
  }
}

/** The limits of an open 0.2 mandate: its constraints, the values that it presets, and its expiry. */
export function limitsOf(open: JsonObject): Limit[] {
  const limits = asArray(open.constraints).map((constraint) => limitOf(asObject(constraint)));
  for (const claim of PRESETS.filter((name) => open[name] !== undefined && open[name] !== null)) {
    limits.push(({ mandate }) => {
      const used = mandate.claims?.[claim];
      if (used === undefined) return untestable(`the ${claim}`, 'the payment mandate does not show it');
      const [expected, actual] = [canonicalJson(open[claim]), canonicalJson(used)];
      return expected === actual
        ? undefined
        : outside(
            `The payment mandate changed the ${claim} that the intent had set.`,
            claim,
            expected,
            actual,
          );
    });
  }
  const { exp } = open;
  if (typeof exp === 'number')
    limits.push(({ mandate }) => judgeTime(mandate.time ?? asText(mandate.claims?.iat), exp, 'until'));
  return limits;
}
