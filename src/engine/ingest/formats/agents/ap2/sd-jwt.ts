import { sha384, sha512 } from '@noble/hashes/sha2.js';
import { ensure } from '../../../../model/arrays';
import type { Observation } from '../../../../model/contract';
import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../../model/json';
import { decodeUtf8 } from '../../../bytes';
import { digests } from '../../../digests';
import { observe } from '../sighting';

const HASHES = new Map<unknown, (bytes: Uint8Array) => Uint8Array>([
  ['sha-384', sha384],
  ['sha-512', sha512],
]);
const encoder = new TextEncoder();
const DEEPEST = 64;
const BASE64URL = /^[\w-]*={0,2}$/;
const RECENT_HOPS = 64;

/** Unpadded base64url of the hash of a text exactly as it was captured. */
export function hashOf(text: string, algorithm?: unknown): string {
  const bytes = HASHES.get(algorithm)?.(encoder.encode(text)) ?? Uint8Array.fromHex(digests.sha256(text));
  return bytes.toBase64({ alphabet: 'base64url', omitPadding: true });
}

/** The JSON in a base64url segment, or undefined. */
export function decodeSegment(segment: string): unknown {
  try {
    if (!BASE64URL.test(segment)) return undefined;
    return tryParseJson(decodeUtf8(Uint8Array.fromBase64(segment, { alphabet: 'base64url' })) ?? '');
  } catch {
    return undefined;
  }
}

/** The claims of a JWT. Its signature is not looked at. */
export function claimsOf(jwt: string): JsonObject | undefined {
  const segments = jwt.split('.');
  const claims = segments.length === 3 ? decodeSegment(segments[1]) : undefined;
  return isObject(claims) ? claims : undefined;
}

/** One SD-JWT of a delegation chain. */
export interface TokenHop {
  /** With its disclosures and the final `~`. */
  readonly text: string;
  readonly jwt: string;
  /** Absent if the JWT is redacted or cut. */
  readonly claims: JsonObject | undefined;
  readonly mandates: readonly JsonObject[];
  /** Whether some digest has no disclosure. */
  readonly isPartial: boolean;
  /** How many disclosures no digest points to. */
  readonly uncovered: number;
  readonly isCut: boolean;
}

function readHop(captured: string): TokenHop {
  const [jwt, ...rest] = captured.split('~');
  // What follows the last `~` is empty, a key-binding JWT, or the stump of a cut token.
  const tail = rest.pop() ?? '';
  const claims = claimsOf(jwt);
  const disclosures = new Map(rest.map((one) => [hashOf(one, claims?._sd_alg), asArray(decodeSegment(one))]));
  const unused = new Set(disclosures.keys());
  let isPartial = false;
  // Each disclosure is used once, so that a token cannot unfold to more than its size.
  const take = (digest: unknown): readonly unknown[] | undefined => {
    if (unused.delete(digest as string)) return disclosures.get(digest as string);
    isPartial = true;
    return undefined;
  };
  const unfold = (value: unknown, depth: number): unknown => {
    if (depth > DEEPEST || typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const shown = value.flatMap((item) =>
        isObject(item) && '...' in item ? (take(item['...'])?.slice(1, 2) ?? []) : [item],
      );
      return shown.map((item) => unfold(item, depth + 1));
    }
    const { _sd, ...plain } = value as JsonObject;
    const members = [...Object.entries(plain), ...asArray(_sd).map((digest) => take(digest)?.slice(1) ?? [])];
    return Object.fromEntries(
      members
        .filter((member) => member.length === 2 && typeof member[0] === 'string')
        .map(([name, member]) => [name, unfold(member, depth + 1)]),
    );
  };
  const payload = asObject(unfold(claims, 0));
  const isMandate = (value: unknown): value is JsonObject =>
    asText(asObject(value).vct)?.startsWith('mandate.') === true;
  const uncovered = claims ? unused.size : 0;
  let mandates = [...asArray(payload.delegate_payload), payload].filter(isMandate);
  // Disclosures outlast the redaction of their JWT, and one that was altered still says what was presented.
  if (mandates.length === 0)
    mandates = [...disclosures.values()]
      .map((one) => one.at(-1))
      .filter(isMandate)
      .map((one) => asObject(unfold(one, 0)));
  const isCut =
    !claims ||
    !captured.includes('~') ||
    (tail !== '' && !claimsOf(tail)) ||
    [...disclosures.values()].some(({ length }) => length === 0);
  return {
    text: captured.slice(0, captured.length - tail.length),
    jwt,
    claims,
    mandates,
    isPartial,
    uncovered,
    isCut,
  };
}

/** A token is passed from agent to agent, and an open mandate stands before many closed ones, so `recent` keeps hops. */
export function readToken(token: string, recent: Map<string, TokenHop>): TokenHop[] {
  if (recent.size > RECENT_HOPS) recent.clear();
  return token
    .split('~~')
    .map((hop, index, all) => ensure(recent, index < all.length - 1 ? `${hop}~` : hop, readHop));
}

export function judgeHash(what: string, field: string, stated: string, computed: string): Observation {
  if (stated === computed)
    return observe('ap2-hash-binding', 'holds', `The ${field} is the hash of ${what}.`);
  return observe('ap2-hash-binding', 'violated', `The mandate's ${field} is not the hash of ${what}.`, {
    field,
    expected: computed,
    actual: stated,
  });
}

/** Whether each hop covers its disclosures and is bound to the hop before it. */
export function judgeChain(hops: readonly TokenHop[]): Observation[] {
  if (hops.some(({ isCut }) => isCut))
    return [
      observe(
        'ap2-hash-binding',
        'cannot_tell',
        'The token is redacted or cut, so its hashes cannot be checked.',
      ),
    ];
  return hops.flatMap(({ claims = {}, uncovered }, index) => {
    const sentence = 'The token holds a disclosure that no signed digest points to: it was altered or added.';
    const found = uncovered > 0 ? [observe('ap2-hash-binding', 'violated', sentence)] : [];
    const before = hops[index - 1];
    if (!before) return found;
    const field = claims.sd_hash === undefined ? 'issuer_jwt_hash' : 'sd_hash';
    const stated = asText(claims[field]);
    if (!stated)
      return [
        ...found,
        observe('ap2-hash-binding', 'cannot_tell', 'A hop of the token names no hash of the one before it.'),
      ];
    const bound = field === 'sd_hash' ? before.text : before.jwt;
    const algorithms = new Set([before.claims?._sd_alg, claims._sd_alg]);
    const computed = [...algorithms].map((algorithm) => hashOf(bound, algorithm));
    return [
      ...found,
      judgeHash(
        'the open mandate before it',
        field,
        stated,
        computed.includes(stated) ? stated : computed[0],
      ),
    ];
  });
}
