import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { asObject, asText, canonicalJson, tryParseJson } from '../../model/json';
import { ARGS_DIGEST_PREFIX } from '../../model/words';
import type { ImportedEvent } from '../format';

export type CallFields = Pick<
  ImportedEvent,
  | 'operation'
  | 'server'
  | 'target'
  | 'target_kind'
  | 'other_targets'
  | 'access'
  | 'privilege'
  | 'args_digest'
  | 'arguments'
  | 'withheld'
>;

const TARGET_KEYS = [
  ['command', ['command', 'cmd']],
  ['file', ['file_path', 'path']],
  ['url', ['url']],
] as const;

/**
 * The contract's view of a tool call, the same whichever log it was found in, so that witnesses compare.
 * `args` is an object or its JSON text; leave it out if the log withholds it.
 */
export function describeCall(name: string, args: unknown): CallFields {
  const [, server, operation = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (args === undefined) return { operation, server, withheld: ['args_digest', 'target'] };
  const value = typeof args === 'string' ? (tryParseJson(args) ?? args) : args;
  const text = canonicalJson(value);
  const fields: CallFields = {
    operation,
    server,
    arguments: text,
    args_digest: ARGS_DIGEST_PREFIX + bytesToHex(sha256(utf8ToBytes(text))),
  };
  for (const [kind, keys] of TARGET_KEYS) {
    const target = keys.map((key) => asText(asObject(value)[key])).find(Boolean);
    if (target) return { ...fields, target, target_kind: kind };
  }
  return fields;
}
