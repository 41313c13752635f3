import { stringify } from 'safe-stable-stringify';
import { InputError, LIMITS } from './limits';

export type JsonObject = { [key: string]: unknown };

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_NUMBER = /^-?(?:\d{16,}|\d{10,13}\.\d{4,})$/;

function quoteIfInexact(token: string): string {
  if (token.charCodeAt(0) === 34 || !LONG_NUMBER.test(token)) return token;
  const exact = token.includes('.') ? String(Number(token)) === token : Number.isSafeInteger(Number(token));
  return exact ? token : `"${token}"`;
}

/** Whether a number in a parsed value may have lost digits. Walking the value is cheaper than searching its text. */
function mayBeInexact(value: unknown, levels: number): boolean {
  if (typeof value === 'number') {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    return value >= 1e9 && !Number.isInteger(value) && String(value).length > 16;
  }
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) throw new InputError(NESTED_TOO_DEEP);
  let found = false;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item !== 'string' && mayBeInexact(item, levels - 1)) found = true;
    return found;
  }
  for (const key in value) {
    const member = (value as JsonObject)[key];
    if (typeof member !== 'string' && mayBeInexact(member, levels - 1)) found = true;
  }
  return found;
}

export const NESTED_TOO_DEEP = `the record is nested deeper than the limit of ${LIMITS.nesting}`;

/**
 * `JSON.parse`, except that an id or epoch time with more digits than a double holds becomes a string, and that
 * nesting past the limit throws.
 */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  return mayBeInexact(value, LIMITS.nesting)
    ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteIfInexact))
    : value;
}

/** The value that a JSON string holds, or undefined if it holds none. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** JSON with sorted keys: RFC 8785 wherever that is defined, and still an answer for a lone surrogate. */
export function canonicalJson(value: unknown): string {
  return stringify(value) ?? 'null';
}

/** A string as it is, and any other value as canonical JSON. */
export function spelled(value: unknown): string {
  return typeof value === 'string' ? value : canonicalJson(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const EMPTY: JsonObject = Object.freeze({});

/** The value if it is an object, else an empty one, so that paths into a log can be followed safely. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : EMPTY;
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A non-empty string, or a number as text. */
export function asText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}
