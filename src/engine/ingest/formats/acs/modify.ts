import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { requestIn } from './payload';
import type { Step } from './step';

const segments = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));

/** A copy with the value at a path replaced, or undefined if the path leads nowhere. */
function replaced(root: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof root !== 'object' || root === null || !Object.hasOwn(root, key)) return undefined;
  const inner = replaced((root as JsonObject)[key], rest, value);
  if (inner === undefined) return undefined;
  if (!Array.isArray(root)) return { ...root, [key]: inner };
  return root.map((item, index) => (String(index) === key ? inner : item));
}

/** Whether one path is another, or lies inside it. */
function overlap(paths: readonly string[][]): boolean {
  const sorted = paths.map((path) => JSON.stringify([...path, '']).slice(0, -3)).sort();
  return sorted.some((path, index) => index > 0 && path.startsWith(sorted[index - 1]));
}

/**
 * The arguments that a `modify` verdict approves. `invalid` is a verdict that the agent must treat as a denial, and
 * `unknown` one whose meaning for this call is not defined.
 */
export function modifiedArguments(step: Step, result: JsonObject): JsonObject | 'invalid' | 'unknown' {
  const { payload } = step;
  const args = requestIn(step)?.args;
  if (isObject(result.modifiedRequest)) {
    const replacement = result.modifiedRequest;
    const inner = requestIn(step, asObject(replacement.params))?.args;
    return inner ?? requestIn(step, replacement)?.args ?? 'unknown';
  }
  const changes = asObject(result.modifications);
  const overrides = asObject(changes.parameter_overrides);
  const redactions = asArray(changes.redactions).map(asObject);
  const isStructured = redactions.length + Object.keys(overrides).length > 0;
  if (isStructured && typeof changes.modified_content === 'string') return 'invalid';
  if (!args || !isStructured) return 'unknown';

  // The standard names no root for a pointer. Hosts use the payload or the unwrapped arguments.
  const paths = redactions.map(({ path }) => segments(asText(path) ?? ''));
  const redact = (root: JsonObject): unknown =>
    paths.reduce<unknown>(
      (value, path, index) => replaced(value, path, redactions[index].replacement ?? '[REDACTED]'),
      root,
    );
  const [inArgs, inPayload] = [redact(args), redact(payload)];
  if (paths.length > 0 && isObject(inArgs) === isObject(inPayload)) return 'unknown';
  const redacted = isObject(inArgs) ? inArgs : requestIn(step, asObject(inPayload))?.args;

  const inside = (path: string[]): string[] =>
    isObject(inArgs) || path[0] !== 'arguments' ? path : [...path.slice(1, 2), ...path.slice(3)];
  if (overlap([...paths.map(inside), ...Object.keys(overrides).map((name) => [name])])) return 'invalid';
  if (!redacted) return 'unknown';
  // Where MCP is wrapped field by field, an override replaces a member of the parameters and not an argument.
  if (!('mcp_params' in payload)) return { ...redacted, ...overrides };
  return isObject(overrides.arguments) ? overrides.arguments : redacted;
}
