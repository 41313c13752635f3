import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../model/json';
import { parseTime } from '../../../model/time';
import { utf8 } from './recipes';

/** One way to read what the analyst supplied. Nothing of it may reach an event, a notice or an error. */
export interface Key {
  readonly bytes: Uint8Array;
  /** A bare value of 32 bytes may be a shared secret or an SLH-DSA public key. */
  readonly kind: 'secret' | 'public' | 'either';
  readonly encoding: 'text' | 'hex' | 'base64';
  /** What a key file says of it. */
  readonly id?: string;
  readonly algorithm?: string;
  readonly notBefore?: number;
  readonly notAfter?: number;
}

const SLH_DSA_BYTES = 32;
const ML_DSA_BYTES = [1312, 1952, 2592];
/** A SubjectPublicKeyInfo is a header of fixed length and then the raw key. */
const RAW_BYTES_OF_SPKI = new Map([
  [SLH_DSA_BYTES + 18, SLH_DSA_BYTES],
  ...ML_DSA_BYTES.map((length) => [length + 22, length] as const),
]);

/** Standard or URL-safe, with or without padding. */
export function fromBase64(text: string): Uint8Array | undefined {
  // The decoder would skip it.
  if (/\s/.test(text)) return undefined;
  try {
    const bare = text.replace(/=+$/, '').replaceAll('-', '+').replaceAll('_', '/');
    return Uint8Array.fromBase64(bare.padEnd(Math.ceil(bare.length / 4) * 4, '='), {
      lastChunkHandling: 'strict',
    });
  } catch {
    return undefined;
  }
}

function decodings(text: string): Pick<Key, 'bytes' | 'encoding'>[] {
  const packed = text.replace(/\s/g, '');
  const hex = packed.replace(/^0x|:/gi, '');
  const base64 = fromBase64(packed);
  return [
    ...(/^(?:[\da-f]{2})+$/i.test(hex) ? [{ bytes: Uint8Array.fromHex(hex), encoding: 'hex' as const }] : []),
    ...(base64?.length ? [{ bytes: base64, encoding: 'base64' as const }] : []),
  ];
}

function publicKeys(text: string): Key[] {
  return decodings(text).flatMap(({ bytes, encoding }) => {
    const length = (bytes[0] === 0x30 && RAW_BYTES_OF_SPKI.get(bytes.length)) || bytes.length;
    const isKey = length === SLH_DSA_BYTES || ML_DSA_BYTES.includes(length);
    return isKey ? [{ bytes: bytes.subarray(-length), encoding, kind: 'public' as const }] : [];
  });
}

/** Implementations differ: some use a secret's text as it stands, and some decode it. */
function secrets(text: string): Key[] {
  const texts = [...new Set([text.trim(), text.trimEnd(), text])].filter(Boolean);
  return [
    ...texts.map((form): Key => ({ bytes: utf8(form), encoding: 'text', kind: 'secret' })),
    ...decodings(text).map((form): Key => ({ ...form, kind: 'secret' })),
  ];
}

/** What is plainly a public key is never tried as a secret: anyone could make an HMAC with it. */
function bareKeys(text: string): Key[] {
  const sure = publicKeys(text).filter(({ bytes }) => bytes.length !== SLH_DSA_BYTES);
  if (sure.length > 0) return sure;
  return secrets(text).map((key) =>
    key.encoding !== 'text' && key.bytes.length === SLH_DSA_BYTES ? { ...key, kind: 'either' } : key,
  );
}

const PUBLIC_MEMBERS = ['public_key', 'publicKey', 'pub'];
const SECRET_MEMBERS = ['k', 'secret', 'hmac_secret', 'ikm_hex', 'ikm', 'key'];
const PEM = /-----BEGIN ([A-Z\d ]+)-----([^-]*)-----END/g;

function pemKeys(text: string): Key[] {
  return [...text.matchAll(PEM)].flatMap(([, label, body]) =>
    label === 'PUBLIC KEY' ? publicKeys(body) : [],
  );
}

const time = (value: unknown): number | undefined => parseTime(asText(value) ?? '')?.ms;

/** A Guardian's key file, a JWK, a JWK set, or an object that names its secret. */
function keysInJson(file: JsonObject): Key[] {
  const entries = Array.isArray(file.keys) ? file.keys.map(asObject) : [file];
  return entries.flatMap((entry) => {
    const member = (names: readonly string[]): string | undefined =>
      names.map((name) => asText(entry[name])).find(Boolean);
    const published = member(PUBLIC_MEMBERS);
    if (!published) return secrets(member(SECRET_MEMBERS) ?? '');
    const id = member(['key_id', 'kid']);
    const revoked = asArray(file.revoked)
      .map(asObject)
      .find(({ key_id }) => key_id === id);
    const facts = {
      id,
      algorithm: member(['algorithm', 'alg']),
      notBefore: time(entry.not_before),
      notAfter: Math.min(
        time(entry.not_after) ?? Infinity,
        revoked ? (time(revoked.revoked_at) ?? 0) : Infinity,
      ),
    };
    return [...pemKeys(published), ...publicKeys(published)].map((key) => ({ ...key, ...facts }));
  });
}

const ASSIGNMENT =
  /^[ \t\uFEFF]*(?:export[ \t]+)?[A-Za-z_]\w*[ \t]*=[ \t]*(["']?)([^=\s](?:.*?\S)??)\1[ \t]*$/gm;

/** Every key that the text of a key file may stand for. The signatures decide between them. */
export function readKeys(file: string): Key[] {
  const text = file.replace(/^\uFEFF/, '');
  const json = tryParseJson(text);
  if (isObject(json)) return keysInJson(json);
  if (Array.isArray(json)) return keysInJson({ keys: json });
  if (text.includes('-----BEGIN')) return pemKeys(text);
  const assigned = [...text.matchAll(ASSIGNMENT)].map(([, , value]) => value);
  const unquoted = /^\s*(["'])(.+)\1\s*$/.exec(text)?.slice(2) ?? [];
  const inner = [...assigned, ...unquoted].flatMap(bareKeys);
  return [...bareKeys(text), ...inner];
}
