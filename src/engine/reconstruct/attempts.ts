import { ensure } from '../model/arrays';
import type { Column } from '../model/contract';
import { isMasked } from '../model/masks';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import type { Linking } from './links';
import type { Scene } from './scene';

/**
 * Calls that share their decision, digest and idempotency key or mandate are attempts of one action. With no such
 * key, the action id says so. Where the decision is lost, the id that they give for it stands in.
 */
export function groupAttempts({ table, tools }: Scene, linking: Linking): void {
  const [parent, action, digest, key, mandate] = (
    ['parent_id', 'action_id', 'args_digest', 'idempotency_key', 'mandate_id'] as const
  ).map((name) => table.column(name));
  const { cause } = linking;
  const approvalOf = (tool: number): number =>
    cause.isFirm(tool)
      ? cause.parent[tool] + 1
      : (parent[tool] || action[tool]) && table.size + (parent[tool] || action[tool]);

  const uses = new Uint8Array(table.size + table.strings.size + 1);
  for (const tool of tools) uses[approvalOf(tool)] = uses[approvalOf(tool)] ? 2 : 1;
  const groups = new Map<string, number[]>();
  for (const tool of tools) {
    const approval = approvalOf(tool);
    if (approval === 0 || uses[approval] < 2) continue;
    const retryKey = key[tool] || mandate[tool];
    if (!retryKey && !action[tool]) continue;
    ensure(groups, `${approval} ${digest[tool]} ${retryKey || -action[tool]}`, () => []).push(tool);
  }
  const order = rowOrder(table);
  for (const group of groups.values()) {
    const [first, ...later] = group.sort(order);
    for (const tool of later) linking.firstAttempt.set(tool, first);
  }
}

/** Whether two calls on one decision would be attempts of one action, if each had the values that only the other shows. */
export function mayBeAttempts(table: EventTable, a: number, b: number): boolean {
  const shown = (name: Column): number[] =>
    [a, b].map((row) => (isMasked(table, name, row) ? 0 : table.column(name)[row])).filter(Boolean);
  const differ = (name: Column): boolean => new Set(shown(name)).size === 2;
  if ((['operation', 'target', 'args_digest'] as const).some(differ)) return false;
  const id = (['idempotency_key', 'mandate_id', 'action_id'] as const).find((name) => shown(name).length > 0);
  return id !== undefined && !differ(id) && (shown(id).length === 2 || !differ('action_id'));
}
