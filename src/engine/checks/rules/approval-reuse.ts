import { noRows } from '../../model/arrays';
import { rowOrder } from '../../model/order';
import { quote } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { mayBeAttempts } from '../../reconstruct/attempts';
import { runReader, writeReader } from '../chain-view';
import type { Check, Claim, Rule } from '../rule';

export const approvalReuse: Rule = {
  id: 'approval-reuse',
  title: 'One approval used for several actions',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'one decision is the parent of more than one action that ran; the later ones violate it. Calls that share decision, digest and idempotency key or mandate are attempts of one action, and a standing mode may cover many',
  stages: ['tool'],
  needs: { decision: [], tool: [] },
  limits:
    'If only one of two calls shows its digest, key or action id, they may be attempts of one action. The rule then cannot tell, unless both wrote.',
  threat: { stride: 'E', maestro: 'L6', asi: 'ASI03', mast: 'FM-1.3' },
  prepare({ table, scene, linking, chains }): Check | undefined {
    const { cause } = linking;
    const runOf = runReader(table);
    const order = rowOrder(table);
    const decidedBy = table.column('decided_by');
    const firstUse = noRows(table.size);
    for (const tool of scene.tools) {
      if (!cause.isFirm(tool) || runOf(tool) !== 'ran') continue;
      const decision = cause.parent[tool];
      if (firstUse[decision] === NONE || order(tool, firstUse[decision]) < 0) firstUse[decision] = tool;
    }
    const isWrite = writeReader(table);
    const hasWritten = (tool: number): boolean =>
      chains.effects.some(chains.chainOf[tool], (effect) => isWrite(effect) && cause.isFirm(effect));
    return ({ decision, tools, run }, say) => {
      if (decision === NONE || tools.length === 0 || decidedBy[decision] === WORD.mode) return;
      const first = firstUse[decision];
      const [tool] = tools;
      if (first === NONE || linking.action(first) === tool || (run !== 'ran' && order(tool, first) < 0))
        say.holds();
      else if (
        run !== 'blocked' &&
        mayBeAttempts(table, first, tool) &&
        !(hasWritten(first) && hasWritten(tool))
      ) {
        const explain = (): Claim => ({
          sentence: `The call ${quote(table.eventId(first))} used the decision too. One of the two lacks a value that would show whether this is a retry of it.`,
          rows: [first, tool, decision],
        });
        say.unsure(explain);
        say.lead(explain);
      } else {
        say.breach(run, 'tool', () => ({
          sentence: `The decision had already been used by the call ${quote(table.eventId(first))}.`,
          rows: [first, tool, decision],
          field: 'parent_id',
          expected: table.eventId(first),
          actual: table.eventId(tool),
        }));
      }
    };
  },
};
