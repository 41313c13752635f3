import { isMask } from '../../model/masks';
import { NONE, WORD } from '../../model/words';
import { incomparable, mismatch, noReceipt } from '../claims';
import { type Comparer, comparer, isWithheld, normalTarget } from '../compare';
import type { Check, Rule, RuleContext } from '../rule';
import { eachApprovedCall } from './approved-call';
import { withoutEchoes } from './echoes';
import { HOOK_MAY_HAVE_REWRITTEN, sayExcused, unseenAnswerReader } from './unseen-rewrites';

/** Compares a target with a decision's, counting the decision's aliases and the analyst's as the same. */
function approvedTargets({ table, settings }: RuleContext): Comparer {
  const compare = comparer(table, 'target');
  const groups = (settings.aliases ?? []).map((group) => new Set(group.map(normalTarget)));
  let cached = { decision: NONE, targets: new Set<string>() };
  return (decision, row) => {
    const likeness = compare(decision, row);
    if (likeness !== 'different') return likeness;
    if (cached.decision !== decision) {
      const stated = [table.text('target', decision) ?? '', ...table.list('target_aliases', decision)].map(
        normalTarget,
      );
      const own = groups.filter((group) => stated.some((target) => group.has(target)));
      cached = { decision, targets: new Set([...stated, ...own.flatMap((group) => [...group])]) };
    }
    if (cached.targets.has(normalTarget(table.text('target', row) ?? ''))) return 'same';
    const hidesAlias =
      isWithheld(table, 'target_aliases', decision) || table.list('target_aliases', decision).some(isMask);
    return hidesAlias ? 'withheld' : 'different';
  };
}

export const targetBinding: Rule = {
  id: 'target-binding',
  title: 'A target that was not approved',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "the tool's or an effect's target is neither the decision's nor one of its aliases",
  stages: ['tool', 'effect'],
  needs: { decision: ['target'], tool: ['target'], effect: ['target'] },
  limits:
    'Targets compare exactly, so two names for one thing differ unless the decision lists them as aliases.',
  threat: { stride: 'T', maestro: 'L4', asi: 'ASI02' },
  inEveryProfile: true,
  prepare(context): Check | undefined {
    const { table, linking } = context;
    const compare = comparer(table, 'target');
    const compareApproved = approvedTargets(context);
    const unechoed = withoutEchoes(table);
    const [format, result] = [table.column('source_format'), table.column('result')];
    const isUnseen = unseenAnswerReader(table);
    let isToolAstray = false;
    const eachCall = eachApprovedCall(context, (decision, tool, run, say) => {
      const likeness = compareApproved(decision, tool);
      if (likeness === 'same') say.holds();
      else if (likeness === 'different' && isUnseen(decision))
        sayExcused(say, run, () => mismatch(table, 'target', decision, tool), HOOK_MAY_HAVE_REWRITTEN);
      else if (likeness === 'different')
        say.breach(run, 'tool', () => mismatch(table, 'target', decision, tool));
      else if (run !== 'blocked') say.unsure(() => incomparable(table, 'target', likeness, decision, tool));
      isToolAstray ||= likeness === 'different' && run === 'ran';
    });

    return (chain, say) => {
      const { decision, tools } = chain;
      const effects = unechoed(chain.effects, chain.effects);
      isToolAstray = false;
      eachCall(chain, say);
      if (tools.length === 0 || isToolAstray) return;
      const run = chain.writes.length > 0 ? 'ran' : chain.run;
      if (effects.length === 0 && run !== 'blocked') say.unsure(() => noReceipt('effect', tools));
      const hasEchoes = effects.length < chain.effects.length;
      for (const effect of effects) {
        // What a proxy turned away never reached the target whose receipts cover the rest.
        if (hasEchoes && format[effect] && result[effect] === WORD.refused) continue;
        if (decision === NONE) {
          const tool = linking.cause.parent[effect];
          if (tool === NONE || compare(tool, effect) !== 'different') continue;
          say.lead(() => {
            const claim = mismatch(table, 'target', tool, effect);
            return {
              ...claim,
              sentence: `${claim.sentence} Without the decision, it may be a permitted alias.`,
            };
          });
          continue;
        }
        const likeness = compareApproved(decision, effect);
        if (likeness === 'different')
          say.breach(run, 'effect', () => mismatch(table, 'target', decision, effect));
        else if (likeness !== 'same' && run !== 'blocked') {
          say.unsure(() => incomparable(table, 'target', likeness, decision, effect));
        }
      }
    };
  },
};
