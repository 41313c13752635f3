/** A point in time: whole milliseconds since the epoch, and the nanoseconds within that millisecond. */
export interface Instant {
  ms: number;
  ns: number;
}

const FIRST_MS = new Date(0).setUTCFullYear(1);
const LAST_MS = Date.UTC(10000, 0, 1);
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const ZONE = /^ ?(?:(?:z|utc|gmt)|(?:utc|gmt)?([+-])([01]\d|2[0-3])(?::?([0-5]\d))?(?: utc)?)$/i;

const decoder = new TextDecoder();
const scratch = new Uint8Array(64);

/** An offset can move a time out of the years 1 to 9999, and then it could not be written and read again. */
export const isWritable = (ms: number): boolean => ms >= FIRST_MS && ms < LAST_MS;

/** Two decimal digits, or a number so negative that any sum with it is out of range. */
function pair(bytes: Uint8Array, at: number): number {
  const high = bytes[at] - 48;
  const low = bytes[at + 1] - 48;
  return high >= 0 && high <= 9 && low >= 0 && low <= 9 ? high * 10 + low : -1e6;
}

let lastDay = -1;
let lastMidnight = Number.NaN;

/** Logs stay on one day for many records, so the last day is remembered. */
function midnight(year: number, month: number, day: number): number {
  const key = year * 10000 + month * 100 + day;
  if (key !== lastDay) {
    const leap = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    const valid = year >= 1 && day >= 1 && day <= DAYS_IN_MONTH[month - 1] + (leap ? 1 : 0);
    lastDay = key;
    lastMidnight = valid ? new Date(0).setUTCFullYear(year, month - 1, day) : Number.NaN;
  }
  return lastMidnight;
}

let lastZone = new Uint8Array(0);
let lastOffset = Number.NaN;

function zoneOffset(bytes: Uint8Array, start: number, end: number): number {
  if (end - start === 1 && bytes[start] === 90) return 0;
  let same = lastZone.length === end - start;
  for (let at = start; same && at < end; at++) same = lastZone[at - start] === bytes[at];
  if (!same) {
    lastZone = Uint8Array.from(bytes.subarray(start, end));
    const match = ZONE.exec(decoder.decode(lastZone));
    const minutes = match ? Number(match[2] ?? 0) * 60 + Number(match[3] ?? 0) : Number.NaN;
    lastOffset = minutes * (match?.[1] === '-' ? -60000 : 60000);
  }
  return lastOffset;
}

function digitsEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && bytes[at] >= 48 && bytes[at] <= 57) at++;
  return at;
}

/** 9 to 19 digits, and any fraction. The unit is told by their number, which is unambiguous from 1973 to 5138. */
function readEpoch(bytes: Uint8Array, start: number, end: number, into: Instant): boolean {
  const point = digitsEnd(bytes, start, end);
  const digits = point - start;
  if (digits < 9 || digits > 19) return false;
  if (point < end && (bytes[point] !== 46 || point + 1 === end || digitsEnd(bytes, point + 1, end) < end))
    return false;
  const msDigits = 12 + (digits % 3);
  let ms = 0;
  let ns = 0;
  for (let place = 0, at = start; place < msDigits + 6; place++, at++) {
    if (at === point) at++;
    const digit = at < end ? bytes[at] - 48 : 0;
    if (place < msDigits) ms = ms * 10 + digit;
    else ns = ns * 10 + digit;
  }
  into.ms = ms;
  into.ns = ns;
  return true;
}

/** Reads RFC 3339 (a space may stand for the T) or an epoch time from bytes, without making a string. */
export function readTime(bytes: Uint8Array, start: number, end: number, into: Instant): boolean {
  if (end - start > scratch.length) return false;
  if (bytes[start + 4] !== 45) return readEpoch(bytes, start, end, into);
  const separator = bytes[start + 10] | 32;
  if (end - start < 20 || bytes[start + 7] !== 45 || (separator !== 116 && bytes[start + 10] !== 32))
    return false;
  if (bytes[start + 13] !== 58 || bytes[start + 16] !== 58) return false;
  const year = pair(bytes, start) * 100 + pair(bytes, start + 2);
  const hour = pair(bytes, start + 11);
  const minute = pair(bytes, start + 14);
  const second = pair(bytes, start + 17);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) return false;

  let at = start + 19;
  let nanos = 0;
  if (bytes[at] === 46 || bytes[at] === 44) {
    const first = ++at;
    for (; at < end && bytes[at] >= 48 && bytes[at] <= 57; at++) {
      if (at - first < 9) nanos = nanos * 10 + bytes[at] - 48;
    }
    if (at === first) return false;
    for (let digits = at - first; digits < 9; digits++) nanos *= 10;
  }
  const day = midnight(year, pair(bytes, start + 5), pair(bytes, start + 8));
  const millis = (nanos / 1e6) | 0;
  into.ms = day + ((hour * 60 + minute) * 60 + second) * 1000 + millis - zoneOffset(bytes, at, end);
  into.ns = nanos - millis * 1e6;
  return isWritable(into.ms);
}

/** Whether a number is one that `readEpoch` takes as whole milliseconds. */
export const isEpochMs = (value: number): boolean => Number.isInteger(value) && value >= 1e11 && value < 1e14;

export function parseTime(value: string | number): Instant | undefined {
  if (typeof value === 'number' && isEpochMs(value)) return { ms: value, ns: 0 };
  const text = String(value).trim();
  if (text === '' || text.length > scratch.length) return undefined;
  // No time has a character above ASCII, so any byte that is not ASCII can stand for one.
  for (let at = 0; at < text.length; at++) scratch[at] = Math.min(text.charCodeAt(at), 255);
  const instant = { ms: 0, ns: 0 };
  return readTime(scratch, 0, text.length, instant) ? instant : undefined;
}

/** Says why `parseTime` refused a value. */
export function timeProblem(value: string | number): string {
  const shown = JSON.stringify(String(value).slice(0, 64));
  return parseTime(`${String(value).trim()}Z`)
    ? `${shown} has no UTC offset, so its zone is unknown; end it in Z or an offset such as +02:00`
    : `${shown} is neither an RFC 3339 time nor an epoch time`;
}

const DIGITS = Array.from({ length: 1000 }, (_, number) => String(number).padStart(3, '0'));
let lastMinute = Number.NaN;
let lastMinuteText = '';

/** RFC 3339 in UTC, with as many digits as the instant needs. */
export function formatTime({ ms, ns }: Instant): string {
  const minute = Math.floor(ms / 60000);
  if (minute !== lastMinute) {
    lastMinuteText = new Date(ms).toISOString().slice(0, -7);
    lastMinute = minute;
  }
  const rest = Math.floor(ms - minute * 60000);
  const fraction = ns === 0 ? '' : DIGITS[Math.floor(ns / 1000)] + (ns % 1000 === 0 ? '' : DIGITS[ns % 1000]);
  return `${lastMinuteText}${DIGITS[Math.floor(rest / 1000)].slice(1)}.${DIGITS[rest % 1000]}${fraction}Z`;
}

/** `later` minus `earlier`, in milliseconds. */
export function elapsed(earlier: Instant, later: Instant): number {
  return later.ms - earlier.ms + (later.ns - earlier.ns) / 1e6;
}

export function formatDuration(ms: number): string {
  const units = [
    [86400000, 'd'],
    [3600000, 'h'],
    [60000, 'min'],
    [1000, 's'],
  ] as const;
  const [size, unit] = units.find(([size]) => Math.abs(ms) >= size) ?? [1, 'ms'];
  return `${Number((ms / size).toPrecision(4))} ${unit}`;
}
