import { differs } from '../model/arrays';
import { FAULTS, type Fault, NONE } from '../model/words';
import { REPEAT, WITNESS } from '../reconstruct/folding';
import type { Links } from '../reconstruct/links';
import type { ChainView, RuleContext } from './rule';

/** `cause` is `NONE` where the sign is in one event alone. */
export type FaultSink = (fault: Fault, row: number, cause: number) => void;

export const FAULT_BIT = Object.fromEntries(FAULTS.map((fault, index) => [fault, 1 << index])) as Record<
  Fault,
  number
>;

export function faultsIn(bits: number): Fault[] {
  return FAULTS.filter((fault) => bits & FAULT_BIT[fault]);
}

/** Recognises the signatures of F1 to F6 in a chain, as far as the profile can see them. */
export function faultFinder(context: RuleContext): (chain: ChainView, found: FaultSink) => void {
  const { table, linking, folding, clocks, profile } = context;
  const [trace, action, imported, expectsDecision, parentId] = (
    ['trace_id', 'action_id', 'source_format', 'decision_expected', 'parent_id'] as const
  ).map((name) => table.column(name));
  const bypassed = table.column('bypassed');
  const seesEdges = profile !== 'p0' && profile !== 'p1';
  const anyRepeats = folding.counts[REPEAT] > 0;

  // A call that waited for an approval is proposed in one trace and runs in the next.
  const isResumed = (row: number, cause: number): boolean =>
    imported[row] !== 0 &&
    folding
      .behind(row, WITNESS)
      .some((other) => imported[other] === imported[row] && trace[other] === trace[cause]);

  const alongLink = (links: Links, row: number, found: FaultSink): void => {
    if (!links.isFirm(row)) return;
    const cause = links.parent[row];
    if (differs(trace, row, cause) && !isResumed(row, cause)) found('F2', row, cause);
    if (clocks.early[row] && table.gap(row, cause) > 0) found('F4', row, cause);
    if (differs(action, row, cause)) found('F6', row, cause);
  };
  const inEvent = (row: number, found: FaultSink): void => {
    if (!anyRepeats || row === NONE) return;
    const repeat = folding.anyBehind(row, REPEAT);
    if (repeat !== NONE) found('F5', repeat, row);
  };

  return ({ prompt, decision, tools, effects }, found) => {
    inEvent(prompt, found);
    inEvent(decision, found);
    if (decision !== NONE) alongLink(linking.cause, decision, found);
    for (const tool of tools) {
      const lacksDecision = decision === NONE && (!imported[tool] || expectsDecision[tool]);
      if (lacksDecision || bypassed[tool]) found('F1', tool, NONE);
      alongLink(linking.cause, tool, found);
      alongLink(linking.prompt, tool, found);
      inEvent(tool, found);
    }
    for (const effect of effects) {
      const tool = linking.cause.parent[effect];
      const lacksEdge = tool === NONE ? !parentId[effect] : !linking.cause.isEdge(effect);
      if (seesEdges && lacksEdge && !imported[effect]) found('F3', effect, tool);
      alongLink(linking.cause, effect, found);
      inEvent(effect, found);
      if (tool !== NONE || !action[effect]) continue;
      const candidates = linking.doubts.candidates.get(effect) ?? [];
      const named = candidates.find((row) => action[row] === action[effect]);
      if (named !== undefined && candidates.some((row) => differs(action, row, effect)))
        found('F6', effect, named);
    }
  };
}
