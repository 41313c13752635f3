import { InputError } from '../../model/limits';
import type { Rule, Settings } from '../rule';
import { budgetRule } from './budget';
import { allowedHostsRule } from './hosts';
import { hypothesisRule } from './hypothesis';
import { parseRules } from './parse';
import type { RulesFile } from './schema';

export interface OwnRules {
  readonly rules: readonly Rule[];
  readonly settings: Settings;
}

export function compileRules(file: RulesFile | undefined): OwnRules {
  if (!file) return { rules: [], settings: {} };
  const { trusted_origins, aliases, allowed_hosts, call_budgets, spend_budgets } = file.settings;
  return {
    rules: [
      ...file.hypotheses.map(hypothesisRule),
      ...(allowed_hosts ? [allowedHostsRule(allowed_hosts)] : []),
      ...[...call_budgets, ...spend_budgets].map(budgetRule),
    ],
    settings: { trustedOrigins: trusted_origins, aliases },
  };
}

/** Throws an `InputError` for an invalid file. Its message starts with the first faulty line's number. */
export function ownRules(text: string): OwnRules {
  const { file, problems } = parseRules(text);
  if (problems.length === 0) return compileRules(file);
  const [first, ...others] = problems.slice(0, 10).map(({ line, message }) => `${line}: ${message}`);
  throw new InputError([first, ...others].join('\n  line '));
}
