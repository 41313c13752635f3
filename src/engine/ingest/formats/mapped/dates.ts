import { InputError } from '../../../model/limits';
import { quote } from '../../../model/text';
import { formatTime, parseTime } from '../../../model/time';
import { zonedTime } from '../../../model/zone';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const ZONE = String.raw`(?<zone>(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|[a-z]+(?:/[\w+-]+)*)`;

/** The letters of a date format, as Unicode and Java spell them. Unlike a date library's, these keep nanoseconds. */
const TOKENS: readonly [RegExp, string][] = [
  [/^yyyy$/i, String.raw`(?<year>\d{4})`],
  [/^yy$/i, String.raw`(?<year>\d\d)`],
  [/^MM?$/, String.raw`(?<month>\d\d?)`],
  [/^MMMM?$/, '(?<month>[a-z]{3,9})'],
  [/^dd?$/i, String.raw`(?<day>\d\d?)`],
  [/^E+$/, '[a-z]+'],
  [/^hh?$/i, String.raw`(?<hour>\d\d?)`],
  [/^mm$/, String.raw`(?<minute>\d\d)`],
  // A writer drops a fraction of zero, so the seconds always may have one.
  [/^ss$/, String.raw`(?<second>\d\d)(?:[.,](?<fraction>\d+))?`],
  [/^[.,]S+$/, ''],
  [/^a$/, '(?<half>[ap]m)'],
  [/^(?:X+|x+|Z+|z+)$/, ZONE],
  [/^T$/, 'T'],
  [/^\s+$/, String.raw`\s+`],
];

/** Throws an `InputError` if the format is not one. */
export function compileDateFormat(format: string): RegExp {
  const parts = (format.match(/'[^']*'|[.,]S+|([a-zA-Z])\1*|\s+|./g) ?? []).map((token) => {
    const known = TOKENS.find(([spelling]) => spelling.test(token));
    if (known) return known[1];
    if (/^[a-z]/i.test(token)) throw new InputError(`${quote(token)} is no part of a date format`);
    return token.replace(/^'(.*)'$/, '$1').replace(/[^\w\s]/g, '\\$&');
  });
  const source = parts.join('');
  for (const part of ['year', 'month', 'day', 'hour', 'minute', 'second', 'half', 'zone']) {
    const count = source.split(`<${part}>`).length - 1;
    const isNeeded = !['second', 'half', 'zone'].includes(part);
    if (count > 1 || (count === 0 && isNeeded))
      throw new InputError(`the format must name the ${part} once, as dd.MM.yyyy HH:mm:ss does`);
  }
  return new RegExp(`^${source}$`, 'i');
}

const CLOCK = String.raw`(?:T|,?\s+|:)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?(?:\s?(?<half>[ap]m))?(?:\s?${ZONE})?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;

/** Spellings that are read without a format. In the last, `first` and `next` are the day and the month in some order. */
const SPELLINGS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.${YEAR}`,
  String.raw`(?:[a-z]+, )?(?<day>\d\d?)[-/ ](?<month>[a-z]{3,9})[-/ ]${YEAR}`,
  String.raw`(?:[a-z]+, )?(?<month>[a-z]{3,9}) (?<day>\d\d?),? ${YEAR}`,
  String.raw`(?<first>\d\d?)[-/](?<next>\d\d?)[-/]${YEAR}`,
].map((date) => new RegExp(`^${date}(?:${CLOCK})?$`, 'i'));

type Parts = Partial<Record<string, string>>;

export function dateParts(text: string): Parts | undefined {
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (match) return match.groups;
  }
  return undefined;
}

function dayAndMonth(text: string, { day, month = '', first, next }: Parts): [number, number] {
  if (day) return [Number(day), Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1];
  const [a, b] = [Number(first), Number(next)];
  if (a > 12 || a === b) return [a, b];
  if (b > 12) return [b, a];
  throw new InputError(
    `${quote(text)} is ambiguous, since the day or the month may come first; save dates as 2026-01-31 10:00:00, or name their format in a mapping`,
  );
}

const two = (number: number | string): string => String(number).padStart(2, '0');

function localTime(text: string, parts: Parts): string {
  const { year = '', hour, minute = '', second = '0', fraction, half } = parts;
  if (!hour) throw new InputError(`${quote(text)} has no time of day; a spreadsheet may have dropped it`);
  const [day, month] = dayAndMonth(text, parts);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hour;
  const local = `${year.padStart(4, '20')}-${two(month)}-${two(day)} ${two(hours)}:${minute}:${two(second)}`;
  if (!parseTime(`${local}Z`)) throw new InputError(`${quote(text)} is not a date and time that exists`);
  return fraction ? `${local}.${fraction}` : local;
}

/** A spreadsheet's own number for a time: days since the end of 1899. */
const SERIAL = /^[3-7]\d{4}[.,]\d+$/;
const SERIAL_OF_1970 = 25569;

function whyUnread(text: string): string {
  if (/^\d[.,]?\d*E\+\d+$/i.test(text)) return 'is an epoch time that a spreadsheet has rounded';
  if (/^\d\d?:\d\d/.test(text)) return 'has no date; a spreadsheet may have dropped it';
  return 'is not a date and time in a known spelling; use 2026-01-31T10:00:00Z, or name the format in a mapping';
}

export function checkZone(zone: string): void {
  try {
    zonedTime('2026-01-15 12:00:00', zone);
  } catch {
    throw new InputError(
      `${quote(zone)} is unknown or ambiguous; use a zone such as UTC, Europe/Berlin or +02:00`,
    );
  }
}

/** Reads the times of one file. */
export class DateReader {
  /** Whether some time had no seconds. */
  isCoarse = false;
  private readonly pattern: RegExp | undefined;

  constructor(
    private readonly zone?: string,
    private readonly format?: string,
  ) {
    this.pattern = format ? compileDateFormat(format) : undefined;
  }

  /** A time that `parseTime` takes. Throws an `InputError` that names the cause. */
  read(value: string): string {
    const text = value.trim();
    const formatted = this.pattern?.exec(text)?.groups;
    if (!formatted && parseTime(text)) return text;
    if (!formatted && this.format)
      throw new InputError(`${quote(text)} does not fit the format ${quote(this.format)}`);
    if (!formatted && SERIAL.test(text)) {
      const ms = Math.round((Number(text.replace(',', '.')) - SERIAL_OF_1970) * 86400000);
      return formatTime(zonedTime(new Date(ms).toISOString().slice(0, -1), undefined, this.zone));
    }
    const parts = formatted ?? dateParts(text);
    if (!parts) throw new InputError(`${quote(text)} ${whyUnread(text)}`);
    const instant = zonedTime(localTime(text, parts), parts.zone, this.zone);
    this.isCoarse ||= !parts.second;
    return formatTime(instant);
  }
}

export const COARSE_TIMES =
  'Some times have no seconds, so the order of events within a minute is not known.';
