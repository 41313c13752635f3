import { ensure } from '../model/arrays';
import type { Linking } from './links';
import type { Scene } from './scene';

/**
 * Within one trace, an action id may be the only key that tells calls apart, and it may have been exchanged. If
 * an effect has the target of a sibling call and not that of the call that it names, nothing says whether the id
 * or the target is wrong. Returns the effects, of those linked by action id alone, that either call has.
 */
export function crossedEffects(
  { table, tools }: Scene,
  linking: Linking,
  effects: readonly number[],
): number[] {
  const [trace, target] = [table.column('trace_id'), table.column('target')];
  const { parent } = linking.cause;
  const place = (row: number): string => `${trace[row]} ${target[row]}`;
  const named = new Map<string, number[]>();
  for (const effect of effects) {
    if (trace[effect] && target[effect] && target[effect] !== target[parent[effect]])
      ensure(named, place(effect), () => []).push(parent[effect]);
  }
  if (named.size === 0) return [];
  const disputed = new Set<number>();
  for (const tool of tools) {
    const others = named.get(place(tool));
    if (!others) continue;
    disputed.add(linking.action(tool));
    for (const other of others.splice(0)) disputed.add(other);
  }
  return effects.filter((effect) => disputed.has(parent[effect]));
}
