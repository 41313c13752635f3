import { once } from '../model/arrays';
import type { Links } from './links';
import { type Scene, where } from './scene';

/** How the caller weighs a link that a vote has made. */
export interface Weights {
  /** No key that names one action voted for it. */
  isWeak(row: number): boolean;
  /** A lost parent would explain the event better than the winner does. */
  fitsBadly(row: number): boolean;
}

/**
 * A receipt that names a parent which is not on record has lost its cause, or names a span between the two, such as
 * that of an HTTP client. The other receipts of its component show which. Returns the `voters` whose cause seems to
 * be lost, so that the winner of their vote is another event. `peers` are all the events of their stage.
 */
export function withLostParents(
  { table }: Scene,
  cause: Links,
  peers: Int32Array,
  voters: readonly number[],
  { isWeak, fitsBadly }: Weights,
): number[] {
  const [span, parentId, component, format] = (
    ['span_id', 'parent_id', 'component', 'source_format'] as const
  ).map((name) => table.column(name));
  const recorded = once(() => {
    const spans = new Uint8Array(table.strings.size);
    for (let row = 0; row < span.length; row++) spans[span[row]] = 1;
    return spans;
  });
  const astray = where(voters, (row) => {
    if (!parentId[row] || format[row] || !cause.isFirm(row)) return false;
    const winner = cause.parent[row];
    if (format[winner] || !span[winner] || parentId[winner] === parentId[row]) return false;
    return !recorded()[parentId[row]];
  });
  if (astray.length === 0) return astray;

  const [namesCauses, namesOtherSpans] = [new Set<number>(), new Set<number>()];
  for (const row of peers) if (cause.basis(row) === 'parent') namesCauses.add(component[row]);
  for (const row of astray) if (!fitsBadly(row)) namesOtherSpans.add(component[row]);
  return where(astray, (row) =>
    namesCauses.has(component[row]) ? isWeak(row) || fitsBadly(row) : !namesOtherSpans.has(component[row]),
  );
}
