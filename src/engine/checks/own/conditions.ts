import { STAGES, type Stage } from '../../model/words';
import type { RuleContext, RuleInfo } from '../rule';
import type { Binding } from './bindings';
import { type FieldPath, parsePath } from './field-path';
import { demand, otherPath, type Probe, type Test, testProbe } from './field-tests';
import { NO, type Truth, YES } from './operators';
import type { Condition, Operators } from './schema';

/** A condition with its `not`s pushed down to the tests. */
export type Formula = Test | { readonly joins: 'and' | 'or'; readonly parts: readonly Formula[] };

const NEGATIONS: Record<string, Test['operator']> = {
  is_not: 'is',
  not_like: 'like',
  differs_from: 'same_as',
};

function testsOf(key: string, { ignore_case = false, ...operators }: Operators, isNegated: boolean): Test[] {
  return Object.entries(operators).map(([name, operand]) => ({
    path: parsePath(key),
    operator: NEGATIONS[name] ?? name,
    operands: typeof operand === 'boolean' ? [] : [operand].flat(),
    isNegated: isNegated !== (name in NEGATIONS || operand === false),
    ignoresCase: ignore_case,
  }));
}

/** No condition at all is always met. */
export function formulaOf(condition: Condition = { fields: [] }, isNegated = false): Formula {
  const { fields, all = [], any, not } = condition;
  const [and, or] = isNegated ? (['or', 'and'] as const) : (['and', 'or'] as const);
  const parts: Formula[] = [
    ...fields.flatMap(([key, operators]) => testsOf(key, operators, isNegated)),
    ...all.map((part) => formulaOf(part, isNegated)),
  ];
  if (any) parts.push({ joins: or, parts: any.map((part) => formulaOf(part, isNegated)) });
  if (not) parts.push(formulaOf(not, !isNegated));
  return parts.length === 1 ? parts[0] : { joins: and, parts };
}

export function pathsOf(formula: Formula): FieldPath[] {
  return 'joins' in formula
    ? formula.parts.flatMap(pathsOf)
    : [formula.path, otherPath(formula) ?? []].flat();
}

/** "tool.operation must be “pay” and (… or …)". */
export function describeFormula(formula: Formula, isNested = false): string {
  if (!('joins' in formula)) return `${formula.path.stage}.${formula.path.name} must ${demand(formula)}`;
  const text = formula.parts.map((part) => describeFormula(part, true)).join(` ${formula.joins} `);
  return isNested ? `(${text})` : text;
}

export const stagesOf = (paths: readonly FieldPath[]): Stage[] =>
  STAGES.filter((stage) => paths.some((path) => path.stage === stage));

export function needsOf(paths: readonly FieldPath[]): RuleInfo['needs'] {
  return Object.fromEntries(
    stagesOf(paths).map((stage) => [
      stage,
      [...new Set(paths.flatMap((path) => (path.stage === stage && path.field) || []))],
    ]),
  );
}

/**
 * Lists are read so that nothing slips through: one member is enough to bring an action into a rule's scope, and
 * every member must keep the invariant.
 */
export function probeOf(formula: Formula, context: RuleContext, role: 'scope' | 'invariant'): Probe {
  if (!('joins' in formula)) return testProbe(formula, context, role === 'invariant');
  const parts = formula.parts.map((part) => probeOf(part, context, role));
  const [neutral, decisive] = formula.joins === 'and' ? ([YES, NO] as const) : ([NO, YES] as const);
  const answer = (binding: Binding): Truth => {
    let whole: Truth = neutral;
    for (const part of parts) {
      const own = part.answer(binding);
      if (own === decisive) return own;
      if (own !== neutral) whole = own;
    }
    return whole;
  };
  return {
    answer,
    explain(binding): ReturnType<Probe['explain']> {
      const whole = answer(binding);
      const claims = parts.flatMap((part) => (part.answer(binding) === whole ? part.explain(binding) : []));
      if (formula.joins === 'and' || whole !== NO) return claims;
      return claims.map((claim, index) =>
        index === 0 ? claim : { ...claim, sentence: `Failing that: t${claim.sentence.slice(1)}` },
      );
    },
  };
}
