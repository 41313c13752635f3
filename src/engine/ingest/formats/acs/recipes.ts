import { hkdf } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { asObject, canonicalJson, type JsonObject } from '../../../model/json';
import { digests } from '../../digests';

const encoder = new TextEncoder();
const scratch = new Uint8Array(4096);
export const utf8 = (text: string): Uint8Array => encoder.encode(text);

export const isHash = (text: string): boolean => /^[\da-f]{64}$/.test(text);

/** Stands for the previous hash of a session's first entry, which adds no bytes. */
export const GENESIS = '';

/** An entry's hash: its canonical content, then the raw bytes of the hash before it. */
export function entryHash(content: string, previous: string): string {
  const room = content.length * 3 + previous.length / 2;
  const bytes = room <= scratch.length ? scratch : new Uint8Array(room);
  const { written } = encoder.encodeInto(content, bytes);
  bytes.set(Uint8Array.fromHex(previous), written);
  return digests.sha256(bytes.subarray(0, written + previous.length / 2));
}

export function sessionKey(secret: Uint8Array, sessionId: string): Uint8Array {
  return hkdf(sha256, secret, undefined, utf8(sessionId), 32);
}

/** The member of a JSON-RPC message that holds its signature. */
export function bodyName(message: JsonObject): string {
  return 'params' in message ? 'params' : 'result' in message ? 'result' : 'error';
}

/** What a signature covers: the whole message, without the signature. */
export function signedInput(message: JsonObject): string {
  const name = bodyName(message);
  return canonicalJson({ ...message, [name]: { ...asObject(message[name]), signature: undefined } });
}

const MAY_BE_NUMBER = /"-?\d{10}/;
const LONG_NUMBER = /(?<=[:,[])"(-?(?:\d{16,}|\d{10,13}\.\d{4,}))"(?=[,}\]])/;
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;
const MOST_NUMBERS = 3;

/** The texts that a producer may have hashed. If they are not `complete`, a mismatch proves nothing. */
export interface Readings {
  readonly texts: readonly string[];
  readonly complete: boolean;
}

/**
 * A number too long for a double reaches a reader as a string, and RFC 8785 gives it no dependable form. So each
 * string that looks like one may have been hashed as a string, as its digits, or rounded.
 */
export function readings(canonical: string): Readings {
  const isWellFormed = !canonical.includes('\\ud') || !LONE_SURROGATE.test(canonical);
  const parts = MAY_BE_NUMBER.test(canonical) ? canonical.split(LONG_NUMBER) : [canonical];
  if (parts.length === 1) return { texts: parts, complete: isWellFormed };
  const forms = [(digits: string) => `"${digits}"`, String, (digits: string) => String(Number(digits))];
  if (parts.length > 2 * MOST_NUMBERS + 1) {
    const texts = forms.map((form) => parts.map((part, index) => (index % 2 ? form(part) : part)).join(''));
    return { texts, complete: false };
  }
  let texts = [parts[0]];
  for (let at = 1; at < parts.length; at += 2) {
    texts = texts.flatMap((text) => forms.map((form) => text + form(parts[at]) + parts[at + 1]));
  }
  return { texts: [...new Set(texts)], complete: isWellFormed };
}

export const NO_CANONICAL_FORM =
  'holds very long numbers or broken Unicode, which have no dependable canonical form';
