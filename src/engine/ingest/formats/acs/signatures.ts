import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import {
  slh_dsa_sha2_128f,
  slh_dsa_sha2_128s,
  slh_dsa_shake_128f,
  slh_dsa_shake_128s,
} from '@noble/post-quantum/slh-dsa.js';
import { ensure } from '../../../model/arrays';
import { asObject, asText, type JsonObject } from '../../../model/json';
import { quote } from '../../../model/text';
import { parseTime } from '../../../model/time';
import { textDigest } from '../../calls/describe';
import { digests } from '../../digests';
import type { Output } from '../../format';
import { type Check, SIGNATURE_RULE } from './integrity';
import { fromBase64, type Key, readKeys } from './keys';
import { bodyName, NO_CANONICAL_FORM, readings, sessionKey, signedInput, utf8 } from './recipes';
import type { Message } from './step';

const HMAC = 'HMAC-SHA256';

/** The standard does not name SLH-DSA's hash family, so both are tried. */
const SCHEMES = new Map([
  ['ML-DSA-44', [ml_dsa44]],
  ['ML-DSA-65', [ml_dsa65]],
  ['ML-DSA-87', [ml_dsa87]],
  ['SLH-DSA-128S', [slh_dsa_sha2_128s, slh_dsa_shake_128s]],
  ['SLH-DSA-128F', [slh_dsa_sha2_128f, slh_dsa_shake_128f]],
] as [string, Pick<typeof ml_dsa65 | typeof slh_dsa_sha2_128s, 'verify' | 'lengths'>[]][]);

const schemeName = (algorithm: string): string => algorithm.toUpperCase().replace(/-(?:SHA2|SHAKE)-/, '-');

const check = (state: Check['state'], sentence: string, isSuspect?: boolean): Check => ({
  rule: SIGNATURE_RULE,
  state,
  sentence,
  isSuspect,
});
const VALID = check('valid', 'The signature is valid.');
const NO_KEY = check('unchecked', 'A signature is present but not checked: no key of its kind was supplied.');
const WRONG_KEY = check(
  'unchecked',
  'A signature is present but not checked: no supplied key verifies anything signed under its key id, so the key is probably another one.',
);
const NO_SESSION = check(
  'unchecked',
  'A signature is present but not checked: its key depends on the session, and no request in the file names that.',
);

/** What a signature is judged by, beside its message. */
export interface Signing {
  readonly session?: string;
  /** The request's time. */
  readonly timestamp?: string;
  /** Names the message in a sentence. */
  readonly subject: () => string;
}

interface Miss {
  readonly message: Message;
  readonly label: string;
  readonly sentence: string;
  readonly otherwise?: Check;
}

/**
 * Verifies the signatures of one file. A signature that fails is broken only if the key is known to be the right
 * one: it verifies another message under the same key id, or a key file lists it under that id.
 */
export class Verifier {
  private readonly keys: Key[];
  private readonly suitable = new Map<string, Key[]>();
  private readonly unusable: number;
  /** The key that verified, by algorithm and key id. */
  private readonly proven = new Map<string, Key | undefined>();
  private readonly sessionKeys = new Map<Key, Map<string, Uint8Array>>();
  private readonly misses: Miss[] = [];

  constructor(files: readonly string[] = []) {
    const read = files.map(readKeys);
    this.keys = read.flat();
    this.unusable = read.filter((keys) => keys.length === 0).length;
  }

  /** Returns whether the message is signed. */
  verify(envelope: JsonObject, message: Message, signing: Signing): boolean {
    const { signature } = asObject(envelope[bodyName(envelope)]);
    if (signature === undefined || signature === null) return false;
    const outcome = this.judge(envelope, asObject(signature), message, signing);
    // A list that is pushed to takes room for 17, and every message is held until the file ends.
    if (outcome) message.checks = message.checks.concat(outcome);
    return true;
  }

  /** A response may carry the hash of the request that it answers. Once one fits, the recipe is known. */
  bind(request: JsonObject, stated: string, message: Message, subject: string): void {
    const { texts, complete } = readings(signedInput(request));
    const label = 'request binding';
    if (texts.some((text) => textDigest(text) === stated)) this.proven.set(label, undefined);
    else if (complete) {
      const sentence = `The answer to ${subject} names the hash of another request than the one in the log.`;
      this.misses.push({ message, label, sentence });
    }
  }

  finish(out: Output): void {
    const notice = (sentence: string): void => out.notice({ rule: SIGNATURE_RULE, sentence });
    for (const { message, label, sentence, otherwise } of this.misses) {
      if (!this.proven.has(label)) {
        if (otherwise) message.checks.push(otherwise);
      } else message.checks.push(check('broken', sentence));
    }
    for (const [label, key] of this.proven) {
      if (key) notice(`A supplied key, read as ${key.encoding}, is the one for ${label}.`);
    }
    const unmatched = this.misses.filter(({ label, otherwise }) => otherwise && !this.proven.has(label));
    for (const label of new Set(unmatched.map(({ label }) => label))) {
      notice(
        `No supplied key verifies anything signed with ${label}. That points to a wrong key, not to tampering.`,
      );
    }
    if (this.unusable > 0) {
      notice('A supplied key file holds neither a shared secret nor an ML-DSA or SLH-DSA public key.');
    }
  }

  private judge(
    envelope: JsonObject,
    signature: JsonObject,
    message: Message,
    signing: Signing,
  ): Check | undefined {
    const algorithm = asText(signature.algorithm);
    const name = algorithm === HMAC ? HMAC : schemeName(algorithm ?? '');
    if (name !== HMAC && !SCHEMES.has(name)) {
      return check('unknown', `A signature uses ${quote(algorithm)}, for which no recipe is known.`);
    }
    const keys = ensure(this.suitable, name, () => this.keys.filter((key) => suits(key, name)));
    if (keys.length === 0) return NO_KEY;
    if (name === HMAC && signing.session === undefined) return NO_SESSION;

    const id = asText(signature.key_id);
    const label = `${name}${id ? ` and key id ${quote(id)}` : ''}`;
    const value = asText(signature.value) ?? '';
    const { texts, complete } = readings(signedInput(envelope));
    const fits = (key: Key): boolean =>
      texts.some((text) =>
        name === HMAC
          ? digests.hmac(this.derived(key, signing.session ?? ''), text) === value
          : verifiesPublicly(name, key, value, utf8(text)),
      );
    const known = this.proven.get(label);
    const key = known && fits(known) ? known : keys.find((other) => other !== known && fits(other));
    if (key) {
      this.proven.set(label, key);
      if (isInForce(key, signing.timestamp)) return VALID;
      return check(
        'unchecked',
        `The signature on ${signing.subject()} fits a key that was expired, revoked or not yet valid.`,
        true,
      );
    }
    if (!complete) {
      return check(
        'unchecked',
        `The signature cannot be checked: ${signing.subject()} ${NO_CANONICAL_FORM}.`,
        true,
      );
    }
    const listed = id === undefined ? undefined : keys.find((other) => other.id === id);
    if (listed && !known) this.proven.set(label, listed);
    const sentence = `The signature on ${signing.subject()} does not fit its content, although the key is the one for its key id: the message was changed after it was signed, or forged.`;
    this.misses.push({ message, label, sentence, otherwise: WRONG_KEY });
    return undefined;
  }

  private derived(key: Key, session: string): Uint8Array {
    const bySession = ensure(this.sessionKeys, key, () => new Map());
    return ensure(bySession, session, () => sessionKey(key.bytes, session));
  }
}

/** Where a key file names the algorithm, the message cannot choose another. */
function suits({ kind, algorithm, bytes }: Key, name: string): boolean {
  if (name === HMAC) return kind !== 'public';
  if (kind === 'secret' || (algorithm && schemeName(algorithm) !== name)) return false;
  return SCHEMES.get(name)?.[0].lengths.publicKey === bytes.length;
}

function verifiesPublicly(name: string, key: Key, value: string, input: Uint8Array): boolean {
  const signature = fromBase64(value);
  return (SCHEMES.get(name) ?? []).some(
    (scheme) =>
      signature &&
      signature.length === scheme.lengths.signature &&
      scheme.verify(signature, input, key.bytes),
  );
}

function isInForce({ notBefore, notAfter }: Key, timestamp = ''): boolean {
  if (notBefore === undefined && notAfter === undefined) return true;
  const ms = parseTime(timestamp)?.ms;
  return ms === undefined || (ms >= (notBefore ?? 0) && ms < (notAfter ?? Infinity));
}

/** For a message without a signature, from a side that signs the rest of its session. */
export function unsigned(subject: string): Check {
  return check(
    'absent',
    `There is no signature on ${subject}, although the same side signs its other messages.`,
    true,
  );
}
