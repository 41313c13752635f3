import { stringify } from 'safe-stable-stringify';

export type JsonObject = { [key: string]: unknown };

const MAY_LOSE_DIGITS = /[:,[]\s*-?\d{10}(?:\d{6}|\d{0,3}\.\d{4})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_NUMBER = /^-?(?:\d{16,}|\d{10,13}\.\d{4,})$/;

function quoteIfInexact(token: string): string {
  if (token.charCodeAt(0) === 34 || !LONG_NUMBER.test(token)) return token;
  const exact = token.includes('.') ? String(Number(token)) === token : Number.isSafeInteger(Number(token));
  return exact ? token : `"${token}"`;
}

/** `JSON.parse`, except that an id or epoch time with more digits than a double holds becomes a string. */
export function parseJson(text: string): unknown {
  return JSON.parse(MAY_LOSE_DIGITS.test(text) ? text.replace(STRING_OR_NUMBER, quoteIfInexact) : text);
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

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(item, levels - 1));
  for (const key in value) if (isDeeperThan((value as JsonObject)[key], levels - 1)) return true;
  return false;
}
