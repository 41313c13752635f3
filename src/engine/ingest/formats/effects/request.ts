import { byName } from '../../../model/arrays';
import { hex32, mixHash } from '../../../model/dictionary';
import type { ImportedEvent } from '../../format';

const TRACEPARENT = /\b[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}\b/i;
const PAIR = /(?<![\w.-])([a-z][\w.-]{0,63})[=:] ?["']?([^\s"',;*]+)/gi;

type IdField = 'request_id' | 'idempotency_key' | 'call_id' | 'session_id' | 'trace_id' | 'parent_id';

const ID_NAMES: readonly (readonly [RegExp, IdField])[] = [
  [/^(?:(?:request|req|amznrequest|amzrequest)id|rid)$/, 'request_id'],
  [/^idem(?:potency)?(?:key)?$/, 'idempotency_key'],
  [/^(?:genai)?(?:toolcall|tooluse|call)id$/, 'call_id'],
  [/^agentsessionid$/, 'session_id'],
  [/^(?:otel|b3)?traceid$/, 'trace_id'],
  [/^(?:otel|b3)?(?:parent)?spanid$/, 'parent_id'],
];

/** `X-Request-Id`, `http_x_request_id` and `requestId` are one name. */
export function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:(?:sent_|upstream_)?http[_.])?(?:x[_-])?/, '')
    .replace(/[^a-z0-9]/g, '');
}

const idField = byName((name) => ID_NAMES.find(([names]) => names.test(plainName(name)))?.[1]);

/** Logs write a dash for a value that they do not have. */
export const stated = (value: string | undefined): string | undefined =>
  value === '-' || value === '' ? undefined : value;

export function takeTraceparent(event: ImportedEvent, text: string): void {
  const match = TRACEPARENT.exec(text);
  if (!match) return;
  event.trace_id = match[1].toLowerCase();
  event.parent_id = match[2].toLowerCase();
}

/** Keeps a value only if its name is that of an id, so that a logged cookie or token stays out of the event. */
export function takeId(event: ImportedEvent, name: string, value: string): void {
  const field = idField(name);
  if (field) event[field] ??= stated(value);
}

/** Finds the ids that can tie a record to a call in free text: further log columns, or an SQL comment. */
export function takeIds(event: ImportedEvent, text: string): void {
  takeTraceparent(event, text);
  PAIR.lastIndex = 0;
  for (let pair = PAIR.exec(text); pair; pair = PAIR.exec(text)) takeId(event, pair[1], pair[2]);
}

/** Tells two requests' contents apart without keeping either. It is no proof against a forger. */
export function fingerprint(content: string): string {
  let high = content.length;
  let low = 0x5bd1e995;
  for (let at = 0; at < content.length; at++) {
    const unit = content.charCodeAt(at);
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul((low << 5) ^ (low >>> 27) ^ unit, 0x1b873593);
  }
  return `content:${hex32(mixHash(high, 0))}${hex32(mixHash(low, 0))}`;
}

/** A timeout, a server error or a redirect after a form does not show that nothing changed. */
export function httpResult(status: number, access: ImportedEvent['access']): ImportedEvent['result'] {
  if (status >= 400) return status < 500 && status !== 408 && status !== 499 ? 'refused' : 'unknown';
  if (status >= 300 && access === 'write') return status === 302 || status === 303 ? 'unknown' : 'refused';
  return status >= 100 ? 'applied' : 'unknown';
}
