import { visible } from '../../model/text';
import { NONE, type Stage, WORD } from '../../model/words';
import { noReceipt } from '../claims';
import type { ChainView, Check, Claim, Explain, Rule, RuleContext, Run, Say } from '../rule';
import { anchorOf, type Binding, bindingsOf, type Visit } from './bindings';
import { describeFormula, formulaOf, needsOf, pathsOf, probeOf, stagesOf } from './conditions';
import { isStage, parsePath } from './field-path';
import { missingClaim, type Probe } from './field-tests';
import { OWN_GROUP, ownId } from './names';
import { NO, UNKNOWN, YES } from './operators';
import type { Hypothesis } from './schema';
import { pathReader, perCode } from './values';

const MOST_REASONS = 3;
const OCCASIONS = {
  ran: 'a call that ran',
  attempt: 'a call, even a refused one,',
  write: 'a call with an applied write',
  lead: 'a call',
};

/** Several reasons as one claim. The first gives the field and the values. */
export function joined(claims: readonly Claim[]): Claim {
  const shown = claims.slice(0, MOST_REASONS);
  return {
    ...shown[0],
    sentence: [...new Set(shown.map(({ sentence }) => sentence))].join(' '),
    rows: [...new Set(shown.flatMap(({ rows }) => rows))],
  };
}

/** A receipt or a field that must be on record before the hypothesis can hold. */
function evidenceProbe(name: string, context: RuleContext): Probe {
  if (isStage(name)) {
    return {
      answer: (binding) => (binding[name] === NONE ? UNKNOWN : YES),
      explain: (binding) => [noReceipt(name, [anchorOf(binding)])],
    };
  }
  const reader = pathReader(context, parsePath(name));
  const answerOf = perCode(reader, (value) => (value === undefined ? UNKNOWN : YES));
  return {
    answer: (binding) => answerOf(binding[reader.path.stage]),
    explain: (binding) => [missingClaim(reader, binding)],
  };
}

type Oracle = (say: Say, explain: Explain, run: Run, chain: ChainView) => void;

/** What a broken invariant amounts to. */
function oracleOf(oracle: Hypothesis['oracle'], stage: Stage, { table }: RuleContext): Oracle {
  if (oracle === 'lead') return (say, explain) => say.lead(explain);
  if (oracle !== 'write')
    return (say, explain, run) => say.breach(oracle === 'ran' ? run : 'ran', stage, explain);
  const result = table.column('result');
  return (say, explain, run, { writes, effects }) => {
    if (writes.length > 0 || run === 'blocked') return say.breach(run, stage, explain);
    if (effects.length === 0 || effects.some((effect) => result[effect] === WORD.unknown))
      say.unsure(() => ({ sentence: 'No receipt shows whether the call wrote.', rows: explain().rows }));
    say.lead(() => ({ ...explain(), sentence: `${explain().sentence} No applied write is on record.` }));
  };
}

export function hypothesisRule(hypothesis: Hypothesis): Rule {
  const { id, title = id, evidence, oracle, threat } = hypothesis;
  const [precondition, invariant] = [formulaOf(hypothesis.precondition), formulaOf(hypothesis.invariant)];
  const required = evidence.filter((name) => !isStage(name)).map(parsePath);
  const paths = [...pathsOf(precondition), ...pathsOf(invariant), ...required];
  const needs = {
    ...Object.fromEntries(evidence.filter(isStage).map((stage) => [stage, []])),
    ...needsOf(paths),
  };
  const boundary = hypothesis.boundary ?? (stagesOf(pathsOf(invariant)).at(-1) as Stage);
  const scope = hypothesis.precondition ? `. To be in scope, ${describeFormula(precondition)}` : '';
  return {
    id: ownId(id),
    title: visible(title),
    kind: oracle === 'lead' ? 'lead' : 'rule',
    group: OWN_GROUP,
    when: visible(`${OCCASIONS[oracle]} breaks this: ${describeFormula(invariant)}${scope}`),
    stages: [boundary],
    needs,
    threat,
    prepare(context): Check {
      const applies = probeOf(precondition, context, 'scope');
      const holds = probeOf(invariant, context, 'invariant');
      const probes = [applies, holds, ...evidence.map((name) => evidenceProbe(name, context))];
      const pronounce = oracleOf(oracle, boundary, context);
      const eachBinding = bindingsOf(context, 'effect' in needs);
      const doubts = (binding: Binding): Probe[] =>
        probes.filter((probe) => probe.answer(binding) === UNKNOWN);
      let voice: Say;
      const visit: Visit = (binding, run, chain) => {
        const inScope = applies.answer(binding);
        if (inScope === NO) return;
        const answer = inScope === YES ? holds.answer(binding) : UNKNOWN;
        if (answer === NO) pronounce(voice, () => joined(holds.explain(binding)), run, chain);
        else if (answer === YES && (evidence.length === 0 || doubts(binding).length === 0)) voice.holds();
        // A lead never changes a verdict, and a call that did not run owes no evidence.
        else if (oracle !== 'lead' && (run !== 'blocked' || oracle === 'attempt'))
          voice.unsure(() => joined(doubts(binding).flatMap((probe) => probe.explain(binding))));
      };
      return (chain, say) => {
        voice = say;
        eachBinding(chain, visit);
      };
    },
  };
}
