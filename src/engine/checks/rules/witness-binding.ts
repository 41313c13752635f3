import { isObject, spelled, tryParseJson } from '../../model/json';
import type { EventTable } from '../../model/table';
import { quotePair, visible } from '../../model/text';
import { WITNESS_ROLES, WORD } from '../../model/words';
import { WITNESS } from '../../reconstruct/folding';
import { mayStandFor } from '../../reconstruct/tool-names';
import { basisReader } from '../../reconstruct/witness-basis';
import { attemptReader } from '../chain-view';
import { fieldNoun, incomparable } from '../claims';
import { type BoundField, comparer } from '../compare';
import { observationsByRule } from '../observed';
import type { Check, Claim, Rule } from '../rule';
import { HOOK_MAY_HAVE_REWRITTEN, sayExcused, unseenAnswerReader } from './unseen-rewrites';
import { differOnlyInType, differOnlyWhereHidden } from './witness-respelling';

const COMPARED = ['operation', 'target', 'args_digest'] as const;
const SAW = { model: 'the model proposed', client: 'the client recorded', server: 'the server received' };
const ALIKE =
  "The server's record is joined to this call by likeness alone: an equal tool, arguments and answer. It may be of another call.";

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

/** Why two records may differ although the call was not changed, if there is such a reason. */
function excuse(table: EventTable, field: BoundField, pair: readonly number[]): string | undefined {
  const role = table.column('witness');
  if (field === 'operation') {
    const [own, given] = role[pair[0]] === WORD.server ? pair : pair.toReversed();
    const [name, ownName] = [given, own].map((row) => table.text('operation', row) ?? '');
    return mayStandFor(name, ownName) || (role[own] !== WORD.server && mayStandFor(ownName, name))
      ? 'The client may have given the tool a name that the model accepts.'
      : undefined;
  }
  const [proposal, run] = role[pair[0]] === WORD.model ? pair : pair.toReversed();
  const [proposed, ran] = [proposal, run].map((row) => tryParseJson(table.text('arguments', row) ?? ''));
  if (
    !isObject(proposed) ||
    !isObject(ran) ||
    table.column('arguments')[proposal] === table.column('arguments')[run]
  )
    return undefined;
  if (differOnlyWhereHidden(proposed, ran))
    return 'They differ only where one log hides or shortens a value.';
  if (role[proposal] !== WORD.model) return undefined;
  // A framework fills in defaults, converts types or wraps the arguments before it writes a span.
  if (role[run] !== WORD.server && table.column('spans')[run]) {
    const given = isObject(ran.kwargs) ? { ...ran, ...ran.kwargs } : ran;
    if (Object.keys(proposed).every((key) => spelled(proposed[key]) === spelled(given[key])))
      return 'The framework may have filled in defaults or converted types.';
  }
  return differOnlyInType(proposed, ran) ? 'The client may have converted types.' : undefined;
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
    'Witnesses are often one process, so their agreement is no proof of an effect. A change that a log puts down to a hook or a permission answer is a lead, and so is one after a hook allowed the call with an answer that is not logged. Any other is a violation, though a hook that left no trace may have made it on purpose.',
  threat: { stride: 'T', maestro: 'L3', asi: 'ASI02', mast: 'FM-2.6' },
  prepare({ table, folding }): Check | undefined {
    const changes = observationsByRule(table).get('witness-binding');
    if (folding.counts[WITNESS] === 0 && !changes) return undefined;
    const role = table.column('witness');
    const compared = COMPARED.map((field) => ({ field, compare: comparer(table, field) }));
    const runOf = attemptReader(table);
    const vocabulary = table.column('vocabulary');
    const basisOf = basisReader(table);
    const isUnseen = unseenAnswerReader(table);
    /** A hook stands between the proposal and the run, and cannot change the tool. */
    const byHook = (decision: number, field: BoundField, pair: readonly number[]): string | undefined =>
      field !== 'operation' &&
      isUnseen(decision) &&
      folding.witnesses(decision).every(isUnseen) &&
      pair.filter((row) => role[row] === WORD.model).length === 1
        ? HOOK_MAY_HAVE_REWRITTEN
        : undefined;
    return (chain, say) => {
      for (const tool of chain.tools) {
        const run = runOf(chain, tool);
        const witnesses = folding.behind(tool, WITNESS);
        if (witnesses.length === 0 && !changes) continue;
        const records = [tool, ...witnesses];
        const changed = changes && records.find((row) => changes.has(row));
        if (changed !== undefined)
          say.lead(() => ({ sentence: visible(changes?.get(changed)?.[0].sentence ?? ''), rows: [changed] }));
        for (const witness of witnesses) {
          const basis = basisOf(witness, records);
          if (basis === 'likeness') say.unsure(() => ({ sentence: ALIKE, rows: [tool, witness] }));
          // Records that were joined for being equal have nothing to show by it.
          if (basis !== 'id') continue;
          // What an agent's log withholds could not have been compared with a native receipt anyway.
          if (!vocabulary[tool] && vocabulary[witness] === WORD.agent) continue;
          for (const { field, compare } of compared) {
            // Once a gate has replaced the arguments, the call is held to the gate's and not to the model's.
            if (changed !== undefined && field !== 'operation' && role[witness] === WORD.model) break;
            const likeness = compare(witness, tool);
            const reason =
              likeness === 'different' &&
              (excuse(table, field, [witness, tool]) ?? byHook(chain.decision, field, [witness, tool]));
            if (likeness === 'same') say.holds();
            else if (reason) {
              sayExcused(say, run, () => disagreement(table, field, [witness, tool]), reason);
              if (field !== 'operation') break;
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
