import { asObject, asText, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import { formatTime, type Instant, isEpochMs, parseTime } from '../../../model/time';
import { DateReader } from '../mapped/dates';

/** What spans and log records share, whichever envelope held them. Ids are lower-case hex where they can be. */
interface Signal {
  readonly at: Location;
  readonly spanId?: string;
  readonly attributes: JsonObject;
  /** The attributes of the process that wrote it. Some envelopes give them after the record: ask when the file ends. */
  readonly resource: () => JsonObject;
}

export interface SpanEvent {
  readonly name: string;
  readonly time?: Instant;
  readonly attributes: JsonObject;
}

export interface Span extends Signal {
  readonly spanId: string;
  readonly parentId?: string;
  readonly name: string;
  readonly isServer: boolean;
  readonly start?: Instant;
  readonly end?: Instant;
  /** Absent if it was left unset, which is no claim of success. */
  readonly status?: 'ok' | 'error';
  readonly statusMessage?: string;
  readonly events: readonly SpanEvent[];
  /** How many attributes, events and links the exporter says that it dropped. */
  readonly dropped: number;
}

export const lastEvent = (events: readonly SpanEvent[], name: string): JsonObject =>
  asObject(events.findLast((event) => event.name === name)?.attributes);

export interface LogRecord extends Signal {
  readonly traceId?: string;
  readonly eventName?: string;
  readonly body: unknown;
  readonly time?: Instant;
}

const TRACE_DIGITS = 32;
export const SPAN_DIGITS = 16;

const LAST_MS = Date.UTC(10000, 0, 1);
const HEX = /^[\da-f]+$/i;
const AS_SPELLED = /^0*[1-9a-f][\da-f]*$/;
const BASE64 = /^(?:[\w+/-]{22}==|[\w+/-]{11}=)$/;

function hexDigits(id: string, digits: number): string | undefined {
  // Hex is tried first, since it is also legal base64 and may be all decimal digits.
  if (id.length <= digits && HEX.test(id)) return id.toLowerCase();
  if (id.startsWith('0x') && HEX.test(id.slice(2))) return id.slice(2).toLowerCase();
  if (/^\d+$/.test(id)) return BigInt(id).toString(16);
  if (!BASE64.test(id)) return undefined;
  return Uint8Array.fromBase64(id.replaceAll('-', '+').replaceAll('_', '/')).toHex();
}

/** An id as a `traceparent` spells it, from hex, base64 or decimal. Any other id is kept, and all zeros is none. */
export function w3cId(value: unknown, digits: number): string | undefined {
  const id = typeof value === 'number' ? value.toString(16) : asText(value);
  if (id === undefined || (id.length === digits && AS_SPELLED.test(id))) return id;
  const hex = hexDigits(id, digits);
  if (hex === undefined) return id;
  return /^0+$/.test(hex) ? undefined : hex.padStart(digits, '0');
}

let lastTrace: { spelled: unknown; id: string | undefined } = { spelled: undefined, id: undefined };

/** The spans of a trace mostly stand together, so the last id is remembered. */
export function traceId(spelled: unknown): string | undefined {
  if (spelled !== lastTrace.spelled) lastTrace = { spelled, id: w3cId(spelled, TRACE_DIGITS) };
  return lastTrace.id;
}

/** An RFC 3339 or epoch time. Zero stands for none. */
export function instant(value: unknown): Instant | undefined {
  const text = asText(value);
  return text === undefined || text === '0' ? undefined : parseTime(text);
}

/** A time as a spreadsheet or a portal spells it, unless it is ambiguous or has lost its seconds. */
function respelled(text: string): Instant | undefined {
  const dates = new DateReader('UTC');
  try {
    const time = dates.read(text);
    return dates.isCoarse ? undefined : instant(time);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Platforms and trace stores keep time in UTC, and their exports leave the zone out. */
export function utcTime(value: unknown): Instant | undefined {
  if (typeof value !== 'string' || value.length < 2) return instant(value);
  return instant(value) ?? instant(`${value.trim()}Z`) ?? respelled(value);
}

/** Reads a status in any of its spellings: `2`, `STATUS_CODE_ERROR`, `StatusCode.ERROR`, `Error`. */
export function spanStatus(code: unknown): Span['status'] {
  const text = asText(code) ?? '';
  return /^2$|error$/i.test(text) ? 'error' : /^1$|ok$/i.test(text) ? 'ok' : undefined;
}

export const isServerKind = (kind: unknown): boolean => /^2$|server$/i.test(asText(kind) ?? '');

/** The place of a record without its content, which must not be kept alive. */
export const placeOf = ({ line, offset, length }: Location): Location => ({ line, offset, length });

/** Orders two times. One that is absent comes first. */
export const byTime = (a: Instant | undefined, b: Instant | undefined): number =>
  (a?.ms ?? 0) - (b?.ms ?? 0) || (a?.ns ?? 0) - (b?.ns ?? 0);

export const byStart = (a: { start?: Instant }, b: { start?: Instant }): number => byTime(a.start, b.start);

/** A time some milliseconds later, or earlier if they are negative. */
export function shifted(time: Instant | undefined, ms: number): Instant | undefined {
  if (!time || !Number.isFinite(ms)) return undefined;
  const ns = time.ns + Math.round((ms - Math.floor(ms)) * 1e6);
  const whole = time.ms + Math.floor(ms) + Math.floor(ns / 1e6);
  return whole >= 0 && whole < LAST_MS ? { ms: whole, ns: ns % 1e6 } : undefined;
}

/** A time for an event's `timestamp`, which takes whole milliseconds without parsing them. */
export const epoch = (time: Instant | undefined): string | number | undefined =>
  time?.ns === 0 && isEpochMs(time.ms) ? time.ms : stamp(time);

export const stamp = (time: Instant | undefined): string | undefined => time && formatTime(time);

export function requiredSpanId(value: unknown): string {
  const id = w3cId(value, SPAN_DIGITS);
  if (!id) throw new InputError('the span has no span id');
  return id;
}
