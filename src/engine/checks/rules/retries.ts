import { ensure } from '../../model/arrays';
import { rowOrder } from '../../model/order';
import { NONE, WORD } from '../../model/words';
import { writeReader } from '../chain-view';
import type { ChainView, RuleContext } from '../rule';

/**
 * Finds a completed attempt with no effect receipt of its own: it may have written again. Keys name the action and
 * not the attempt, so an effect with no parent edge may stand for any one.
 */
export function unconfirmedAttempt({
  table,
  linking: { cause },
}: RuleContext): (chain: ChainView) => number | undefined {
  const [status, format] = [table.column('status'), table.column('source_format')];
  return ({ tools, effects }) => {
    if (tools.length < 2) return undefined;
    const pinned = effects.filter((effect) => cause.isEdge(effect));
    const confirmed = new Set(pinned.map((effect) => cause.parent[effect]));
    const open = tools.filter(
      (tool) =>
        !format[tool] && (status[tool] === 0 || status[tool] === WORD.completed) && !confirmed.has(tool),
    );
    return open[effects.length - pinned.length];
  };
}

/**
 * A retry that was approved anew makes a chain of its own, although its action id, idempotency key and digest say
 * that it is the same action. For each such chain with an applied write, gives a write of another.
 */
export function reapprovedWrites({ table, chains, linking, profile }: RuleContext): Map<number, number> {
  const others = new Map<number, number>();
  if (profile !== 'auto' || !table.has('action_id') || !table.has('idempotency_key')) return others;
  const [action, key, digest, format] = (
    ['action_id', 'idempotency_key', 'args_digest', 'source_format'] as const
  ).map((name) => table.column(name));
  const uses = new Uint8Array(table.strings.size);
  let isAnyShared = false;
  for (let chain = 0; chain < chains.count; chain++) {
    if (chains.tools.count(chain) === 0) continue;
    const code = action[chains.tools.first(chain)];
    if (code === 0) continue;
    isAnyShared ||= uses[code] > 0;
    uses[code] = uses[code] ? 2 : 1;
  }

  const isWrite = writeReader(table);
  const groups = new Map<string, { chain: number; write: number }[]>();
  for (let chain = 0; isAnyShared && chain < chains.count; chain++) {
    const tool = chains.tools.first(chain);
    if (tool === NONE || uses[action[tool]] !== 2 || !key[tool] || format[tool]) continue;
    const write = chains.effects.all(chain).find((row) => isWrite(row) && linking.cause.isFirm(row));
    if (write !== undefined)
      ensure(groups, `${action[tool]} ${key[tool]} ${digest[tool]}`, () => []).push({ chain, write });
  }
  const order = rowOrder(table);
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    group.sort((a, b) => order(a.write, b.write));
    for (const [index, { chain }] of group.entries()) others.set(chain, group[index === 0 ? 1 : 0].write);
  }
  return others;
}
