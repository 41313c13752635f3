import { byName } from '../../../../model/arrays';
import { asArray, asText, isObject, type JsonObject, tryParseJson } from '../../../../model/json';
import { isJsonRpc, type Side } from '../protocol/message';
import { sseEvents } from './sse';
import { bareAnswer, summarised } from './summaries';

/** The JSON-RPC messages of a line, and what the line says about them. Proxies share no names for any of this. */
export interface Unwrapped {
  readonly messages: readonly JsonObject[];
  readonly time?: string | number;
  readonly from?: Side;
  readonly server?: string;
  readonly session?: string;
  /** The parties, where the line names them and not just their sides. */
  readonly sender?: string;
  readonly recipient?: string;
  readonly url?: string;
  readonly traceparent?: string;
  /** The message was put together from the line's own fields, so its values are unknown. */
  readonly cut?: boolean;
}

type Role = 'time' | 'from' | 'server' | 'session' | 'recipient' | 'url' | 'traceparent';

const ROLES: readonly (readonly [Role, RegExp])[] = [
  ['time', /^(?:time|timestamp|ts|t|date|datetime|at|loggedat|timems|timestampms)$/],
  ['from', /^(?:from|direction|dir|sender|source|src|side|origin|caller|(?:from|source)agent)$/],
  ['server', /^(?:mcp)?(?:server|servername|serverid|upstream)$/],
  ['session', /^(?:mcp)?(?:session|connection|conn)(?:id)?$/],
  ['recipient', /^(?:to|recipient|receiver|dst|dest|destination|callee|peer|(?:to|target|remote)agent)$/],
  ['url', /^(?:url|uri|endpoint|agenturl)$/],
  ['traceparent', /^traceparent$/],
];
const DEEPEST = 3;

const roleOf = byName((key): Role | undefined => {
  const plain = key.toLowerCase().replace(/[^a-z]/g, '');
  return ROLES.find(([, pattern]) => pattern.test(plain))?.[0];
});

const FROM_CLIENT = /^(?:from.?)?(?:client|host|c)(?:\W*(?:_?to_?|2|>|→)\W*(?:server|s))?$/i;
const FROM_SERVER = /^(?:from.?)?(?:server|s)(?:\W*(?:_?to_?|2|>|→)\W*(?:client|host|c))?$/i;

const DIRECTION_KEY = /^(?:dir|direction|side)$/i;
const DIRECTION = /^(?:in|out|(?:in|out)bound|std(?:in|out)|send|sent|recv|received?|request|response)$/i;

/** Words such as "in" and "send" depend on where the logger stood, so they name no side. */
function sideOf(text: string): Side | undefined {
  if (text.length > 24) return undefined;
  return FROM_CLIENT.test(text) ? 'client' : FROM_SERVER.test(text) ? 'server' : undefined;
}

/** The JSON values in a body that was logged as text: one, one a line, or the events of a stream. */
function valuesIn(text: string): unknown[] {
  if (/^\s*[[{]/.test(text)) {
    const whole = tryParseJson(text);
    return whole === undefined && text.includes('\n')
      ? text.split('\n').map((line) => tryParseJson(line))
      : [whole];
  }
  return /^(?:event|data|id):/.test(text) ? sseEvents(text).map(({ data }) => tryParseJson(data)) : [];
}

function collect(value: unknown, depth: number, into: JsonObject[]): void {
  if (typeof value === 'string') {
    if (value.includes('jsonrpc')) for (const part of valuesIn(value)) collect(part, depth, into);
  } else if (isJsonRpc(value)) into.push(value);
  else if (depth < DEEPEST && typeof value === 'object' && value !== null)
    for (const member of Object.values(value)) collect(member, depth + 1, into);
}

/** Finds the messages in a JSON record: the record itself, or objects and JSON strings nested in it. */
export function unwrapRecord(record: JsonObject): Unwrapped {
  const messages: JsonObject[] = [];
  collect(record, 0, messages);
  const found: { -readonly [K in keyof Unwrapped]: Unwrapped[K] } = { messages };
  if (messages[0] !== record && messages.length < 2) {
    found.cut = messages.length === 0;
    const implied = found.cut ? summarised(record) : bareAnswer(record, messages[0]);
    if (implied) messages.push(implied);
  }
  for (const key in record) {
    const value = key === 'server' && isObject(record.server) ? record.server.name : record[key];
    const role = typeof value === 'object' ? undefined : roleOf(key);
    const text = role && asText(value);
    if (!role || !text) continue;
    if (role === 'time') found.time ??= value as string | number;
    else if (role === 'from') {
      const side = sideOf(text);
      // One record with a request and its answer has no one side.
      if (messages.length === 1) found.from ??= side;
      if (!side && !DIRECTION_KEY.test(key) && !DIRECTION.test(text)) found.sender ??= text;
    } else if (role !== 'recipient' || !sideOf(text)) found[role] ??= text;
  }
  if (isObject(record.headers)) found.traceparent ??= asText(record.headers.traceparent);
  return found;
}

/** A brace with no key after it, as in `serve{service=fs}`, is the logger's. */
const JSON_START = /(?:\[\s*)?\{\s*"/g;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"?/g;
/** How many JSON values of a logger's own may stand before the message. */
const MOST_SKIPPED = 8;
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/;

/** The JSON value that a text starts with, whatever a logger wrote after it. */
export function leadingJson(text: string): unknown {
  if (!text.endsWith(' }')) {
    const whole = tryParseJson(text);
    if (whole !== undefined) return whole;
  }
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/g)) {
    if (token === '{' || token === '[') depth++;
    else if (token[0] !== '"' && --depth === 0) return tryParseJson(text.slice(0, index + 1));
  }
  return undefined;
}

/** Finds the messages in a line of text, such as `--> {…}`, `data: {…}` or `<time> client: {…}`. */
export function unwrapText(line: string): Unwrapped {
  let skipped = 0;
  for (const { index } of line.includes('"jsonrpc"') ? line.matchAll(JSON_START) : []) {
    const value = leadingJson(line.slice(index));
    const time = TIME.exec(line.slice(0, index))?.[0];
    const found = isObject(value) ? unwrapRecord(value) : { messages: asArray(value).filter(isJsonRpc) };
    // What lies inside a value that is cut off must not pass for the whole line.
    if (found.messages.length > 0 || value === undefined || skipped++ === MOST_SKIPPED)
      return { time, ...found };
  }
  return line.includes('\\"jsonrpc\\"') ? unwrapQuoted(line) : { messages: [] };
}

/** Finds the messages that a logger has quoted, as in `data="{\"jsonrpc\":…}"`. */
function unwrapQuoted(line: string): Unwrapped {
  const messages: JsonObject[] = [];
  for (const [quoted] of line.matchAll(QUOTED)) {
    const text = asText(tryParseJson(quoted)) ?? '';
    collect(text.replace(/^[^{]{1,200}: (?=\{)/, ''), 0, messages);
  }
  return { messages, time: TIME.exec(line.split('{', 1)[0])?.[0] };
}
