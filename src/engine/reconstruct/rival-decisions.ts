import { ensure } from '../model/arrays';
import { VOTING_KEYS } from '../model/bases';
import { masksIn } from '../model/masks';
import type { EventTable } from '../model/table';
import { WORD } from '../model/words';

/** Of the decisions that share one value, this many are weighed, which keeps the work for one effect bounded. */
const MOST_KEPT = 8;

/** Finds the decisions that share a key with an effect. Denials are kept apart, so that they crowd out no approval. */
export function rivalFinder(
  table: EventTable,
  decisions: readonly number[],
): (effect: number, test: (decision: number) => boolean) => boolean {
  if (decisions.length === 0) return () => false;
  const columns = VOTING_KEYS.map((name) => table.column(name));
  const [trace, digest, outcome] = (['trace_id', 'args_digest', 'outcome'] as const).map((name) =>
    table.column(name),
  );
  const masks = masksIn(table);
  /** A trace and a digest may each be common where the two together are not. */
  const pairOf = (row: number): number => -(trace[row] * table.strings.size + digest[row]);
  const [approvals, denials] = [new Map<number, number[]>(), new Map<number, number[]>()];
  const isHeld = new Uint8Array(table.strings.size);
  for (const decision of decisions) {
    const values = columns.map((column) => column[decision]).filter((code) => code && !masks.has(code));
    for (const code of values) isHeld[code] = 1;
    if (isHeld[trace[decision]] && isHeld[digest[decision]]) values.push(pairOf(decision));
    for (const value of values) {
      const kept = ensure(outcome[decision] === WORD.deny ? denials : approvals, value, () => []);
      if (kept.length < MOST_KEPT) kept.push(decision);
    }
  }
  return (effect, test) => {
    const has = (value: number): boolean =>
      Boolean(approvals.get(value)?.some(test) || denials.get(value)?.some(test));
    for (const column of columns) if (isHeld[column[effect]] && has(column[effect])) return true;
    return isHeld[trace[effect]] === 1 && isHeld[digest[effect]] === 1 && has(pairOf(effect));
  };
}
