import { NONE, type Stage } from '../../model/words';
import { attemptReader } from '../chain-view';
import type { ChainView, RuleContext, Run } from '../rule';

/** One row for each stage, or `NONE`: what the paths of a condition stand for. */
export type Binding = Readonly<Record<Stage, number>>;

export type Visit = (binding: Binding, run: Run, chain: ChainView) => void;

/** Visits each attempt of an action and, for a rule that reads effects, each effect with the attempt that made it. */
export function bindingsOf(
  { table, linking }: RuleContext,
  readsEffects: boolean,
): (chain: ChainView, visit: Visit) => void {
  const attemptRun = attemptReader(table);
  return (chain, visit) => {
    const { prompt, decision, tools, effects, writes } = chain;
    const first = tools.length > 0 ? tools[0] : NONE;
    const wrote = writes.length > 0;
    if (tools.length <= 1) {
      const run = wrote ? 'ran' : chain.run;
      if (!readsEffects || effects.length === 0) {
        // A chain that is only effects has nothing else for a claim to cite.
        const isBare = first === NONE && decision === NONE && prompt === NONE;
        visit({ prompt, decision, tool: first, effect: isBare ? effects[0] : NONE }, run, chain);
      } else for (const effect of effects) visit({ prompt, decision, tool: first, effect }, run, chain);
      return;
    }
    const attempts = new Set(tools);
    const idle = new Set(tools);
    for (const effect of readsEffects ? effects : []) {
      const cause = linking.cause.parent[effect];
      const tool = attempts.has(cause) ? cause : first;
      idle.delete(tool);
      visit({ prompt, decision, tool, effect }, wrote ? 'ran' : attemptRun(chain, tool), chain);
    }
    // The attempts of one action share its effect, so one that made none of its own lacks no receipt.
    const effect = readsEffects && effects.length > 0 ? effects[0] : NONE;
    for (const tool of idle) visit({ prompt, decision, tool, effect }, attemptRun(chain, tool), chain);
  };
}

/** The row that stands for a binding in a claim that has no better one. */
export function anchorOf({ tool, decision, effect, prompt }: Binding): number {
  return [tool, decision, effect].find((row) => row !== NONE) ?? prompt;
}
