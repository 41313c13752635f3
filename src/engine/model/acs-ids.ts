import { sha1 } from '@noble/hashes/legacy.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SESSION_NAMESPACE = Uint8Array.fromHex('11c79ebd84694b4e8de072674add484c');
const URL_NAMESPACE = Uint8Array.fromHex('6ba7b8119dad11d180b400c04fd430c8');

function uuid5(namespace: Uint8Array, name: string): string {
  const bytes = sha1(concatBytes(namespace, utf8ToBytes(name))).subarray(0, 16);
  bytes[6] = (bytes[6] & 0x0f) | 0x50;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** An ACS request id is unique only within its session, so the two together name a call. */
export const acsCallId = (session: string, request: string): string => `${session}:${request}`;

/** The session id that ACS's TypeScript host sends for its own: a UUID as it is, and anything else as a UUIDv5. */
export function wireSessionId(hostId: string): string {
  return UUID.test(hostId) ? hostId.toLowerCase() : uuid5(SESSION_NAMESPACE, hostId);
}

/** The request id that ACS's Claude Code adapter makes of a `tool_use` id. */
export const claudeRequestId = (toolUseId: string): string =>
  uuid5(URL_NAMESPACE, `claude-code:tool_use:${toolUseId}`);
