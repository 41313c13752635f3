/** A point in time: whole milliseconds since the epoch, and the nanoseconds within that millisecond. */
export interface Instant {
  ms: number;
  ns: number;
}

const FIRST_MS = new Date(0).setUTCFullYear(1);
const LAST_MS = Date.UTC(10000, 0, 1);
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const EPOCH = /^(\d{9,19})(?:\.(\d+))?$/;
const ZONE = /^ ?(?:(?:z|utc|gmt)|(?:utc|gmt)?([+-])([01]\d|2[0-3])(?::?([0-5]\d))?(?: utc)?)$/i;

const encoder = new TextEncoder();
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

/** The unit is told by the number of digits, which is unambiguous from 1973 to 5138. */
function readEpoch(text: string, into: Instant): boolean {
  const match = EPOCH.exec(text);
  if (!match) return false;
  const msDigits = match[1].length + 3 - 3 * Math.floor((match[1].length - 9) / 3);
  const digits = (match[1] + (match[2] ?? '')).padEnd(msDigits + 6, '0');
  into.ms = Number(digits.slice(0, msDigits));
  into.ns = Number(digits.slice(msDigits, msDigits + 6));
  return true;
}

/** Reads RFC 3339 (a space may stand for the T) or an epoch time from bytes, without making a string. */
export function readTime(bytes: Uint8Array, start: number, end: number, into: Instant): boolean {
  if (end - start > scratch.length) return false;
  if (bytes[start + 4] !== 45) return readEpoch(decoder.decode(bytes.subarray(start, end)), into);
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

export function parseTime(value: string | number): Instant | undefined {
  const text = String(value).trim();
  const { read, written } = encoder.encodeInto(text, scratch);
  const instant = { ms: 0, ns: 0 };
  return written > 0 && read === text.length && readTime(scratch, 0, written, instant) ? instant : undefined;
}

/** Says why `parseTime` refused a value. */
export function timeProblem(value: string | number): string {
  const shown = JSON.stringify(String(value).slice(0, 64));
  return parseTime(`${String(value).trim()}Z`)
    ? `${shown} has no UTC offset, so its zone is unknown; end it in Z or an offset such as +02:00`
    : `${shown} is neither an RFC 3339 time nor an epoch time`;
}

/** RFC 3339 in UTC, with as many digits as the instant needs. */
export function formatTime({ ms, ns }: Instant): string {
  const iso = new Date(ms).toISOString();
  if (ns === 0) return iso;
  return `${iso.slice(0, -1)}${String(ns).padStart(6, '0').replace(/000$/, '')}Z`;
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
