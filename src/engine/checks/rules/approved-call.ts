import { NONE, WORD } from '../../model/words';
import { WITNESS } from '../../reconstruct/folding';
import { attemptReader } from '../chain-view';
import { noReceipt } from '../claims';
import { isWithheld } from '../compare';
import type { ChainView, Check, RuleContext, Run, Say } from '../rule';

export type CallCheck = (decision: number, tool: number, run: Run, say: Say, chain: ChainView) => void;

/**
 * Runs a check on each attempt of an action together with its decision. Of a call's witnesses it takes the one
 * from the decision's own log, since those two use the same names. A call that was denied and did not run has no
 * approval to keep to.
 */
export function eachApprovedCall({ table, folding }: RuleContext, check: CallCheck): Check {
  const runOf = attemptReader(table);
  const format = table.column('source_format');
  const role = table.column('witness');
  const outcome = table.column('outcome');
  return (chain, say) => {
    const { decision, tools } = chain;
    for (const tool of tools) {
      const run = runOf(chain, tool);
      if (decision === NONE) {
        if (run !== 'blocked') say.unsure(() => noReceipt('decision', tools));
      } else if (run !== 'blocked' || outcome[decision] !== WORD.deny) {
        const sameLog =
          format[tool] === format[decision]
            ? tool
            : folding.behind(tool, WITNESS).find((row) => format[row] === format[decision]);
        // After a gate changed the arguments, its log cannot show which were used. The server's can.
        const isBlind = sameLog !== undefined && isWithheld(table, 'args_digest', sameLog);
        const knowsBetter = isBlind && (role[tool] === WORD.server || !format[tool]);
        check(decision, knowsBetter ? tool : (sameLog ?? tool), run, say, chain);
      }
    }
  };
}
