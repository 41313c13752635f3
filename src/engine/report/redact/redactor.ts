import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { ensure } from '../../model/arrays';
import { credentialsIn, type Span } from '../../model/credentials';
import { replaceSpans } from '../../model/credentials/replace';
import { EXTRAS, type Extra } from '../../model/extras';
import type { NameKind, Treatment } from './allowlist';
import { Glossary, LONGEST } from './glossary';

export interface Policy {
  readonly include: readonly Extra[];
  /** Set if names are to be replaced. */
  readonly pseudonymKey?: string;
}

interface Hit extends Span {
  readonly value: string;
  readonly kind: NameKind | 'secret' | 'omission';
}

const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi;
/** Unlike a word or a path, so that it can be masked where nothing says that it is a secret. */
const DISTINCTIVE = /^(?![a-z\d._-]+(?:\/[a-z\d._-]+)+$)(?:(?=.*\d)(?=.*[A-Za-z])\S{6,}|\S{16,})$/;
const ORDINARY_WORD = /^(?:[a-z]+|\d{1,4})$/i;

const numbered = (numbers: Map<string, number>, text: string): number =>
  ensure(numbers, text, () => numbers.size + 1);

export const isExtra = (treatment: Treatment): treatment is Extra => EXTRAS.includes(treatment as Extra);

/**
 * Decides what becomes of each piece of text in one output. Secrets and text that is left out are numbered as they
 * are met: a number shows that two of them differ and, unlike a hash, gives nothing to guess against.
 */
export class Redactor {
  private readonly secretNumbers = new Map<string, number>();
  private readonly omissionNumbers = new Map<string, number>();
  private readonly digests = new Map<string, string>();
  private readonly secrets = new Glossary<string>();
  private readonly names = new Glossary<{ value: string; kind: NameKind }>();
  private readonly mac: ReturnType<typeof hmac.create> | undefined;

  constructor(readonly policy: Policy) {
    const key = policy.pseudonymKey;
    this.mac = key === undefined ? undefined : hmac.create(sha256, utf8ToBytes(key));
  }

  get hasPseudonyms(): boolean {
    return this.mac !== undefined;
  }

  allows(treatment: Treatment): boolean {
    return !isExtra(treatment) || this.policy.include.includes(treatment);
  }

  /**
   * Takes note of the secrets in a value, and of the name that it is, so that they are known in any other text.
   * Returns whether it holds a secret.
   */
  learn(value: string, treatment: Treatment = 'plain'): boolean {
    const secrets = credentialsIn(value);
    for (const { start, end } of secrets) this.learnSecret(value.slice(start, end));
    if (this.mac && treatment !== 'plain' && !isExtra(treatment) && !/^\d{1,4}$|^.$/.test(value))
      this.names.add(value, { value, kind: treatment });
    return secrets.length > 0;
  }

  /** With `isCertain`, even one that looks like a word. */
  protected learnSecret(secret: string, isCertain = false): void {
    if (secret.length > LONGEST || !(isCertain ? secret.length >= 4 : DISTINCTIVE.test(secret))) return;
    this.secrets.add(secret, secret);
    this.secrets.add(encodeURIComponent(secret.toWellFormed()), secret);
  }

  /** A whole value of a field. */
  value(text: string, treatment: Treatment): string {
    if (text === '') return text;
    return this.excerpt(text, text, 0, treatment);
  }

  /** The analyst's own words. */
  text(text: string): string {
    return this.replaced(text, 0, [...this.secretsIn(text), ...this.namesIn(text)]);
  }

  /** Tracebind's own words, where a component called "tool" must not take the word with it, except in `a → b`. */
  prose(text: string): string {
    const isInRoute = ({ start, end }: Span): boolean =>
      text.startsWith(' →', end) || text.endsWith('→ ', start);
    const names = this.namesIn(text).filter((name) => !ORDINARY_WORD.test(name.value) || isInRoute(name));
    return this.replaced(text, 0, [...this.secretsIn(text), ...names]);
  }

  /** The part of a value that starts at `at`. Secrets are sought in the whole, since the cut may have taken their name. */
  excerpt(part: string, whole: string, at: number, treatment: Treatment): string {
    if (!this.allows(treatment)) return this.leftOut(whole);
    if (this.mac && treatment !== 'plain' && !isExtra(treatment)) return this.pseudonym(whole, treatment);
    const secrets = this.secretsIn(whole);
    if (!this.mac && secrets.length === 0 && !whole.includes('\n')) return part;
    const names = this.namesIn(whole).filter(({ value }) => isExtra(treatment) || !ORDINARY_WORD.test(value));
    // The later lines of a command are mostly a script or a file's content.
    const start = treatment === 'target' && !this.allows('arguments') ? whole.trimEnd().indexOf('\n') : -1;
    const body: Hit[] = start < 0 ? [] : [{ start, end: whole.length, value: whole, kind: 'omission' }];
    return this.replaced(part, at, [...secrets, ...names, ...body]);
  }

  leftOut(text: string): string {
    return `[left out #${numbered(this.omissionNumbers, text)}]`;
  }

  private pseudonym(value: string, kind: NameKind): string {
    const mac = this.mac as NonNullable<typeof this.mac>;
    const digest = (): string => mac.clone().update(utf8ToBytes(value)).digest().subarray(0, 4).toHex();
    return `${kind}-${ensure(this.digests, value, digest)}`;
  }

  private secretsIn(text: string): Hit[] {
    return [
      ...this.secrets.find(text).map(({ start, end, entry }): Hit => {
        // The glossary ignores letter case, and two secrets may differ in nothing else.
        const found = text.slice(start, end);
        return { start, end, value: found.length === entry.length ? found : entry, kind: 'secret' };
      }),
      ...credentialsIn(text).map(
        (span): Hit => ({ ...span, value: text.slice(span.start, span.end), kind: 'secret' }),
      ),
    ];
  }

  private namesIn(text: string): Hit[] {
    if (!this.mac) return [];
    const addresses = [...text.matchAll(EMAIL)].map(({ 0: value, index }) => ({
      start: index,
      end: index + value.length,
      value,
      kind: 'name' as const,
    }));
    return [...this.names.find(text).map(({ entry, ...span }) => ({ ...span, ...entry })), ...addresses];
  }

  /** Hits count from `at` characters before the text. */
  private replaced(text: string, at: number, hits: readonly Hit[]): string {
    return replaceSpans(text, hits, (hit) => this.standIn(hit), at);
  }

  private standIn({ value, kind }: Hit): string {
    if (kind === 'secret') return `[secret #${numbered(this.secretNumbers, value)}]`;
    return kind === 'omission' ? ` ${this.leftOut(value)}` : this.pseudonym(value, kind);
  }
}

/** Masks the credentials in each text that it is given, and changes nothing else. */
export function credentialMask(): (text: string) => string {
  const redactor = new Redactor({ include: EXTRAS });
  return (text) => redactor.text(text);
}
