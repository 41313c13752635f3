import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';

export type Side = 'client' | 'server';

/** One HTTP request and its response. Every message in either has the same object. */
export interface Exchange {
  /** Set if the exchange has no session, so that its ids mean nothing outside it. */
  readonly scope?: string;
  readonly startedAt?: string;
  /** The `Authorization` header. It is compared in memory and never leaves the reader. */
  readonly credential?: string;
  readonly traceparent?: string;
  readonly requestId?: string;
  readonly idempotencyKey?: string;
  /** What the headers say of the body, by lower-case name without `mcp-`. */
  readonly mirrored?: ReadonlyMap<string, string>;
}

/** What a carrier knows about a message. MCP itself records no time, direction or session. */
export interface Envelope {
  readonly at: Location;
  readonly time?: string | number;
  readonly from?: Side;
  readonly exchange?: Exchange;
  /** The log shortened the message, so its values are not the ones that were sent. */
  readonly cut?: boolean;
}

/** MCP's own methods. `initialize`, `ping` and `tasks/*` are left out, as other protocols have them too. */
const OWN_METHOD =
  /^(?:tools\/(?:list|call)|resources\/(?:list|read|templates\/list|(?:un)?subscribe)|prompts\/(?:list|get)|completion\/complete|logging\/setLevel|server\/discover|subscriptions\/listen|sampling\/createMessage|elicitation\/create|roots\/list|notifications\/[a-z_/]+)$/;
const REVISION = /^\d{4}-\d\d-\d\d$/;

export const META = {
  revision: 'io.modelcontextprotocol/protocolVersion',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  client: 'io.modelcontextprotocol/clientInfo',
  server: 'io.modelcontextprotocol/serverInfo',
  task: 'io.modelcontextprotocol/related-task',
} as const;

/** The model's id for a call, which Claude Code and Codex pass on. Any client might use `callId` for something else. */
export function hostCallId(meta: JsonObject): string | undefined {
  const isCodex = 'x-codex-turn-metadata' in meta || 'threadId' in meta;
  return asText(
    meta['claudecode/toolUseId'] ?? (isCodex ? meta.callId : undefined) ?? asObject(meta._codex_apps).call_id,
  );
}

/** The thread that Codex names, also in the versions that pass on no call id. */
export function hostSession(meta: JsonObject): string | undefined {
  const turn = meta['x-codex-turn-metadata'];
  if (turn === undefined) return undefined;
  return asText(meta.threadId ?? asObject(turn).thread_id ?? asObject(turn).session_id);
}

export function isJsonRpc(value: unknown): value is JsonObject {
  if (!isObject(value)) return false;
  if (typeof value.method === 'string')
    return 'jsonrpc' in value || ('params' in value && OWN_METHOD.test(value.method));
  return 'jsonrpc' in value && ('result' in value || 'error' in value);
}

/** Whether a JSON-RPC message can only be MCP. */
export function isMcp({ method, params, result }: JsonObject): boolean {
  if (typeof method === 'string' && OWN_METHOD.test(method)) return true;
  const body = asObject(method === undefined ? result : params);
  if (typeof body.protocolVersion === 'string' && REVISION.test(body.protocolVersion)) return true;
  if (META.revision in asObject(body._meta)) return true;
  return method === undefined && Array.isArray(body.tools) && 'inputSchema' in asObject(body.tools[0]);
}

/** `1` and `"1"` are different ids. */
export function idKey(id: unknown): string | undefined {
  if (typeof id === 'number') return String(id);
  return typeof id === 'string' ? `"${id}"` : undefined;
}

/** With no direction on record a ping counts as the server's, so that it never takes the id of an open call. */
export function isServersRequest(method: string, from: Side | undefined): boolean {
  if (method === 'ping') return from !== 'client';
  if (method.startsWith('tasks/')) return from === 'server';
  return method === 'elicitation/create' || method === 'sampling/createMessage' || method === 'roots/list';
}

/**
 * Tells by its shape a client's answer from a server's. If the server too has a request open under the id, an
 * error or an empty result answers that one, since it was asked within the client's.
 */
export function isClientAnswer({ result }: JsonObject, isAsked: boolean): boolean {
  const body = asObject(result);
  if ('action' in body || 'roots' in body || ('model' in body && 'role' in body)) return true;
  return isAsked && Object.keys(body).length === 0;
}

/** A copy that does not keep the record's parsed value alive. */
export const locationOf = ({ line, offset, length }: Location): Location => ({ line, offset, length });

const TRACEPARENT = /^[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}/;

/** The ids in a W3C `traceparent`. */
export function traceOf(traceparent: string | undefined): [trace: string, span: string] | undefined {
  const ids = traceparent && TRACEPARENT.exec(traceparent.toLowerCase());
  return ids ? [ids[1], ids[2]] : undefined;
}
