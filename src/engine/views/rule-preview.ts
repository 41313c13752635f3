import type { Analysis } from '../checks/analysis';
import { ANSWER_BITS, CANNOT_TELL, Judgement } from '../checks/judge';
import { compileRules } from '../checks/own';
import { type Problem, parseRules } from '../checks/own/parse';
import { chainClaims, type Statement } from './claims';
import { type RuleTally, summarise } from './summary';

export interface PreviewedRule extends RuleTally {
  /** Its first violation or lead, and the first reason why it cannot tell. */
  readonly examples: readonly Statement[];
}

export interface RulePreview {
  readonly problems: readonly Problem[];
  readonly rules: readonly PreviewedRule[];
}

function examplesOf(analysis: Analysis, id: string): Statement[] {
  const answers = analysis.judgement.answers.get(id) ?? new Uint8Array();
  const first = (kind: 'finding' | 'lead' | 'unsure', test: (answer: number) => boolean): Statement[] => {
    const chain = answers.findIndex(test);
    if (chain < 0) return [];
    const { findings, leads, unsure } = chainClaims(analysis, chain, [kind]);
    return [...findings, ...leads, ...unsure].filter(({ rule }) => rule === id);
  };
  const matches = [
    ...first('finding', (answer) => (answer & ANSWER_BITS) > CANNOT_TELL),
    ...first('lead', (answer) => answer > ANSWER_BITS),
  ];
  const doubts = first('unsure', (answer) => (answer & ANSWER_BITS) === CANNOT_TELL);
  return [...matches.slice(0, 1), ...doubts.slice(0, 1)];
}

/** What a draft's rules would say. They run on the chains that the case already has, and change nothing. */
export function previewRules(analysis: Analysis, text: string): RulePreview {
  const { file, problems } = parseRules(text);
  const { rules } = compileRules(file);
  if (rules.length === 0) return { problems, rules: [] };
  const trial: Analysis = Object.create(analysis, { judgement: { value: new Judgement(analysis, rules) } });
  return {
    problems,
    rules: summarise(trial).rules.map((rule) => ({ ...rule, examples: examplesOf(trial, rule.id) })),
  };
}
