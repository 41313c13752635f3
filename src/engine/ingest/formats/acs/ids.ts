import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex, concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { utf8 } from './recipes';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SESSION_NAMESPACE = hexToBytes('11c79ebd84694b4e8de072674add484c');

/** The session id that the TypeScript host sends for its own: a UUID as it is, and anything else as a UUIDv5. */
export function wireSessionId(hostId: string): string {
  if (UUID.test(hostId)) return hostId.toLowerCase();
  const bytes = sha1(concatBytes(SESSION_NAMESPACE, utf8(hostId))).subarray(0, 16);
  bytes[6] = (bytes[6] & 0x0f) | 0x50;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytesToHex(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
