import { asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { textDigest } from '../../calls/describe';
import type { ImportedEvent } from '../../format';

/** What a Guardian says that it approved. */
export type Receipt = Pick<
  ImportedEvent,
  | 'principal'
  | 'target'
  | 'target_aliases'
  | 'args_digest'
  | 'expires_at'
  | 'idempotency_key'
  | 'capabilities'
  | 'delegation_depth'
  | 'policy_version'
>;

const texts = (value: unknown): string[] | undefined =>
  Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;

/**
 * ACS defines no keys for `policy_data`. A receipt is read by the contract's field names and their usual variants,
 * from a member with "receipt" in its name or else from the top.
 */
export function receiptIn(policyData: unknown): Receipt | undefined {
  if (!isObject(policyData)) return undefined;
  const holder = Object.keys(policyData).find((name) => /receipt/i.test(name) && isObject(policyData[name]));
  const stated = new Map(
    Object.entries(holder ? asObject(policyData[holder]) : policyData).map(([name, value]) => [
      name.replaceAll('_', '').toLowerCase(),
      value,
    ]),
  );
  const get = (...names: string[]): unknown =>
    names.map((name) => stated.get(name)).find((value) => value != null);
  const depth = get('maxdelegationdepth', 'delegationdepth');
  const receipt: Receipt = {
    principal: asText(get('principal')),
    target: asText(get('target', 'approvedtarget')),
    target_aliases: texts(get('targetaliases')),
    args_digest: asText(get('argsdigest', 'argumentdigest', 'argumentsdigest', 'argshash')),
    expires_at: asText(get('expiresat', 'expiry')),
    idempotency_key: asText(get('idempotencykey')),
    capabilities: texts(get('capabilities', 'grantedcapabilities')),
    delegation_depth: Number.isSafeInteger(depth) && Number(depth) >= 0 ? Number(depth) : undefined,
    policy_version: asText(get('policyversion')),
  };
  const present = Object.entries(receipt).filter(([, value]) => value !== undefined);
  return present.length > 0 ? Object.fromEntries(present) : undefined;
}

/** The scheme of a URI, or the slash of an absolute path. Targets without one cannot be told to be alike. */
const notation = (target: string): string | undefined =>
  /^(?:[a-z][a-z\d+.-]*:|\/)/i.exec(target)?.[0].toLowerCase().replace('https', 'http');

/** Lays a receipt over the values worked out from the request, so that only like is compared with like. */
export function applyReceipt(
  receipt: Receipt,
  decision: ImportedEvent,
  tool: ImportedEvent,
  args: JsonObject,
): void {
  const { target, args_digest: digest } = receipt;
  const own = decision.args_digest;
  const isOwnRecipe = decision.arguments && digest?.toLowerCase().endsWith(textDigest(decision.arguments));
  Object.assign(decision, receipt, { vocabulary: 'mapped' }, isOwnRecipe ? { args_digest: own } : {});
  decision.withheld = decision.withheld?.filter((field) => !(field in receipt));
  if (!target || tool.withheld?.includes('target')) return;
  const approved = [target, ...(receipt.target_aliases ?? [])];
  if (!tool.target) tool.target = approved.find((name) => Object.values(args).includes(name));
  else if (!notation(target) || notation(target) !== notation(tool.target)) {
    // The Guardian may have its own name for the same thing.
    decision.withheld = [...(decision.withheld ?? []), 'target_aliases'];
  }
}
