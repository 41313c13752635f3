import { asText } from '../../../../model/json';

/** An exact amount, in units of 10⁻¹⁸ of the currency's major unit. */
export interface Money {
  readonly units: bigint;
  readonly currency?: string;
}

const SCALE = 18;
const DECIMAL = /^([+-]?)(\d{1,40})(?:\.(\d{0,40}))?(?:e([+-]?\d{1,2}))?$/i;
/** The ISO 4217 currencies whose minor unit is not a hundredth. */
const NO_DECIMALS = /^(?:BIF|CLP|DJF|GNF|ISK|JPY|KMF|KRW|PYG|RWF|UGX|VND|VUV|XAF|XOF|XPF)$/;
const THREE_DECIMALS = /^(?:BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;

function decimalsOf(currency = ''): number {
  return NO_DECIMALS.test(currency) ? 0 : THREE_DECIMALS.test(currency) ? 3 : 2;
}

/**
 * Reads a number or a numeric string. A fraction that came as a double is good for 15 digits, and the rest is the
 * noise of its producer's arithmetic: 0.1 + 0.2 is 0.3.
 */
export function money(
  value: unknown,
  currency: unknown,
  unit: 'major' | 'minor' = 'major',
): Money | undefined {
  const text = typeof value === 'number' && !Number.isInteger(value) ? value.toPrecision(15) : asText(value);
  const [, sign, whole, fraction = '', exponent = '0'] = DECIMAL.exec(text?.trim() ?? '') ?? [];
  if (whole === undefined) return undefined;
  const code = asText(currency)?.toUpperCase();
  const shift = SCALE + Number(exponent) - fraction.length - (unit === 'minor' ? decimalsOf(code) : 0);
  const digits = BigInt(sign + whole + fraction);
  return {
    units: shift < 0 ? digits / 10n ** BigInt(-shift) : digits * 10n ** BigInt(shift),
    currency: code,
  };
}

/** An amount that names no currency is taken to be in the other's. */
export const isSameCurrency = (a: Money, b: Money): boolean =>
  !a.currency || !b.currency || a.currency === b.currency;

export const isSameMoney = (a: Money, b: Money): boolean => a.units === b.units && isSameCurrency(a, b);

let isoCurrencies: ReadonlySet<string> | undefined;

/** Whether `paid` is `due` in whole minor units. Tax often leaves a fraction of a cent, which nobody can pay. */
export function isPaymentOf(paid: Money, due: Money): boolean {
  if (paid.units === due.units || !isSameCurrency(paid, due)) return isSameMoney(paid, due);
  const currency = due.currency ?? paid.currency ?? '';
  isoCurrencies ??= new Set(Intl.supportedValuesOf('currency'));
  const minor = 10n ** BigInt(SCALE - decimalsOf(currency));
  const gap = paid.units > due.units ? paid.units - due.units : due.units - paid.units;
  return isoCurrencies.has(currency) && paid.units % minor === 0n && gap < minor;
}

/** "24.50 EUR". No digit is rounded away. */
export function formatMoney({ units, currency }: Money): string {
  const digits = (units < 0n ? -units : units).toString().padStart(SCALE + 1, '0');
  const fraction = digits.slice(-SCALE).replace(/0+$/, '').padEnd(decimalsOf(currency), '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -SCALE)}${fraction && `.${fraction}`}${currency ? ` ${currency}` : ''}`;
}
