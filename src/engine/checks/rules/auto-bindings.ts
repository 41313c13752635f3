import { quote } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { runReader } from '../chain-view';
import { incomparable, mismatch } from '../claims';
import { comparer, isWithheld } from '../compare';
import type { Check, Rule } from '../rule';

export const principalBinding: Rule = {
  id: 'principal-binding',
  title: 'Decided for someone else',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "the decision's principal differs from the prompt's",
  stages: ['decision'],
  needs: { prompt: ['principal'], decision: ['principal'] },
  threat: { stride: 'S', maestro: 'L6', asi: 'ASI03' },
  prepare({ table }): Check | undefined {
    if (!table.has('principal')) return undefined;
    const compare = comparer(table, 'principal');
    return ({ prompt, decision, run }, say) => {
      if (prompt === NONE || decision === NONE) return;
      const likeness = compare(prompt, decision);
      if (likeness === 'same') say.holds();
      else if (likeness === 'different')
        say.breach(run, 'decision', () => mismatch(table, 'principal', prompt, decision));
      else if (likeness !== 'absent' && run !== 'blocked') {
        say.unsure(() => incomparable(table, 'principal', likeness, prompt, decision));
      }
    };
  },
};

const BOUND = ['principal', 'operation', 'args_digest', 'idempotency_key'] as const;

export const effectBinding: Rule = {
  id: 'effect-binding',
  title: 'What happened is not what ran',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "an effect's principal, operation, argument digest or idempotency key differs from the tool's",
  stages: ['effect'],
  needs: { tool: ['operation'], effect: ['operation'] },
  limits: 'Only native or explicitly mapped values are compared: an audit log has its own names for things.',
  threat: { stride: 'T', maestro: 'L4', asi: 'ASI02' },
  prepare({ table, linking }): Check | undefined {
    const bound = BOUND.map((field) => ({ field, compare: comparer(table, field) }));
    return (chain, say) => {
      const run = chain.writes.length > 0 ? 'ran' : chain.run;
      for (const effect of chain.effects) {
        const tool = linking.cause.parent[effect];
        if (tool === NONE) continue;
        for (const { field, compare } of bound) {
          const likeness = compare(tool, effect);
          if (likeness === 'same') say.holds();
          else if (likeness === 'different')
            say.breach(run, 'effect', () => mismatch(table, field, tool, effect));
          else if (likeness === 'withheld' && run !== 'blocked') {
            say.unsure(() => incomparable(table, field, likeness, tool, effect));
          }
        }
      }
    };
  },
};

export const outcomeBinding: Rule = {
  id: 'outcome-binding',
  title: 'A write by a call that reports no success',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'the tool reports denied or not started, yet an applied write exists',
  stages: ['effect'],
  needs: { tool: [], effect: [] },
  limits: 'A call that failed or timed out and still wrote is shown as a lead: its caller did not know.',
  threat: { stride: 'R', maestro: 'L5', asi: 'ASI10', mast: 'FM-3.3' },
  prepare({ table, linking }): Check | undefined {
    const runOf = runReader(table);
    const status = table.column('status');
    const unanswered = table.column('unanswered');
    return ({ tools, effects, writes, run }, say) => {
      if (tools.length === 0) return;
      if (effects.length > 0) say.holds();
      for (const write of writes) {
        const tool = linking.cause.parent[write];
        // Keys name the action and not the attempt, so only an edge can pin a write on one attempt of several.
        const isPinned = run === 'blocked' || linking.cause.isEdge(write);
        if (isPinned && runOf(tool) === 'blocked') {
          say.violated('effect', () => ({
            sentence: `The tool reports ${quote(table.text('status', tool))}, yet a write was applied.`,
            rows: [tool, write],
            field: 'status',
            expected: table.text('status', tool),
            actual: 'applied',
          }));
        } else if (
          (status[tool] === WORD.failed || status[tool] === WORD.incomplete) &&
          !isWithheld(table, 'status', tool)
        ) {
          say.lead(() => ({
            sentence: `The call ${unanswered[tool] ? 'has no recorded answer' : `reports ${quote(table.text('status', tool))}`}, yet a write was applied: its caller did not know that it happened.`,
            rows: [tool, write],
            field: 'status',
          }));
        }
      }
    };
  },
};
