import { canonicalJson, isObject, tryParseJson } from '../../model/json';
import type { EventTable } from '../../model/table';
import { quotePair } from '../../model/text';
import { WITNESS_ROLES, WORD } from '../../model/words';
import { WITNESS } from '../../reconstruct/folding';
import { attemptReader } from '../chain-view';
import { fieldNoun, incomparable } from '../claims';
import { type BoundField, comparer } from '../compare';
import type { Check, Claim, Rule } from '../rule';

const COMPARED = ['operation', 'target', 'args_digest'] as const;
const SAW = { model: 'the model proposed', client: 'the client recorded', server: 'the server received' };

function disagreement(table: EventTable, field: BoundField, pair: readonly number[]): Claim {
  const roleOf = (row: number): keyof typeof SAW =>
    (table.text('witness', row) ?? 'client') as keyof typeof SAW;
  const rows = pair.toSorted((a, b) => WITNESS_ROLES.indexOf(roleOf(a)) - WITNESS_ROLES.indexOf(roleOf(b)));
  const [expected, actual] = rows.map((row) => table.text(field, row) ?? '');
  const args = rows.map((row) => table.text('arguments', row) ?? '');
  const showArgs = field === 'args_digest' && args[0] !== '' && args[1] !== '' && args[0] !== args[1];
  const [was, is] = showArgs ? quotePair(args[0], args[1]) : quotePair(expected, actual);
  const noun = showArgs ? 'arguments' : fieldNoun(field);
  const sentence = `Two records of this call differ: ${SAW[roleOf(rows[0])]} the ${noun} ${was}, but ${SAW[roleOf(rows[1])]} ${is}.`;
  return { sentence, rows, field, expected, actual };
}

/** A framework fills in defaults, converts types or wraps the arguments before it writes a span. */
function mayBeFrameworksDoing(table: EventTable, pair: readonly number[]): boolean {
  const role = table.column('witness');
  const [proposal, span] = role[pair[0]] === WORD.model ? pair : pair.toReversed();
  if (role[proposal] !== WORD.model || role[span] === WORD.server || !table.column('spans')[span])
    return false;
  const [proposed, ran] = [proposal, span].map((row) => tryParseJson(table.text('arguments', row) ?? ''));
  if (!isObject(proposed) || !isObject(ran)) return false;
  const spelled = (value: unknown): string => (typeof value === 'string' ? value : canonicalJson(value));
  const given = isObject(ran.kwargs) ? { ...ran, ...ran.kwargs } : ran;
  return Object.keys(proposed).every((key) => spelled(proposed[key]) === spelled(given[key]));
}

export const witnessBinding: Rule = {
  id: 'witness-binding',
  title: 'Witnesses of one call disagree',
  kind: 'rule',
  group: 'Ordinary logs',
  when: 'what the model proposed, what the client recorded and what the server received differ in tool, target or arguments',
  stages: ['tool'],
  needs: { tool: ['call_id', 'args_digest'] },
  limits:
    'Witnesses are often one process, so their agreement is no proof of an effect. A hook or a person may have changed the call on purpose.',
  threat: { stride: 'T', maestro: 'L3', asi: 'ASI02', mast: 'FM-2.6' },
  prepare({ table, folding }): Check | undefined {
    if (folding.counts[WITNESS] === 0) return undefined;
    const compared = COMPARED.map((field) => ({ field, compare: comparer(table, field) }));
    const runOf = attemptReader(table);
    const vocabulary = table.column('vocabulary');
    return (chain, say) => {
      for (const tool of chain.tools) {
        const run = runOf(chain, tool);
        for (const witness of folding.behind(tool, WITNESS)) {
          // What an agent's log withholds could not have been compared with a native receipt anyway.
          if (!vocabulary[tool] && vocabulary[witness] === WORD.agent) continue;
          for (const { field, compare } of compared) {
            const likeness = compare(witness, tool);
            if (likeness === 'same') say.holds();
            else if (
              likeness === 'different' &&
              field !== 'operation' &&
              mayBeFrameworksDoing(table, [witness, tool])
            ) {
              const explain = (): Claim => {
                const claim = disagreement(table, field, [witness, tool]);
                return {
                  ...claim,
                  sentence: `${claim.sentence} The framework may have filled in defaults or converted types.`,
                };
              };
              say.lead(explain);
              if (run !== 'blocked') say.unsure(explain);
              break;
            } else if (likeness === 'different') {
              say.breach(run, 'tool', () => disagreement(table, field, [witness, tool]));
              break;
            } else if (likeness === 'withheld' && run !== 'blocked') {
              say.unsure(() => incomparable(table, field, likeness, witness, tool));
            }
          }
        }
      }
    };
  },
};
