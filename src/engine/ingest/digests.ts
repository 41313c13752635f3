import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';

/** Digests of single records, which a reader needs at once. Text is hashed as UTF-8. */
export interface Digests {
  /** SHA-256, in hex. */
  sha256(data: string | Uint8Array): string;
  /** HMAC-SHA-256, in base64. */
  hmac(key: Uint8Array, text: string): string;
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 16);
const digest = new Uint8Array(32);
const hasher = sha256.create();
const fresh = sha256.create();

/** Good until the next call. */
function bytesOf(text: string): Uint8Array {
  const fits = text.length * 3 <= scratch.length;
  return fits ? scratch.subarray(0, encoder.encodeInto(text, scratch).written) : encoder.encode(text);
}

/** In JavaScript, since a browser's own digests are asynchronous. */
export const portableDigests: Digests = {
  sha256(data): string {
    fresh
      ._cloneInto(hasher)
      .update(typeof data === 'string' ? bytesOf(data) : data)
      .digestInto(digest);
    return digest.toHex();
  },
  hmac: (key, text) => hmac(sha256, key, bytesOf(text)).toBase64(),
};

export let digests = portableDigests;

/** For a host that has quicker ones. It holds for the calling thread. */
export function supplyDigests(own: Digests): void {
  digests = own;
}
