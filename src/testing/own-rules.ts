import { ANSWER_BITS, LEAD } from '../engine/checks/judge';
import { ownRules } from '../engine/checks/own';
import { ANSWERS } from '../engine/model/words';
import { judge } from './load';

export const THREAT = { stride: 'T', maestro: 'L3', asi: 'ASI02' };

export const rulesText = (file) => JSON.stringify({ tracebind_rules: 1, ...file });

/** Judges events under a rules file, and gives each chain's answer from the file's first rule. */
export function underRules(file, events) {
  const own = ownRules(rulesText(file));
  const judged = judge(events, 'auto', own);
  const codes = judged.analysis.judgement.answers.get(own.rules[0]?.id);
  const answers = judged.analysis
    .ordered()
    .map((chain) => codes && ANSWERS[codes[chain] & ANSWER_BITS] + (codes[chain] & LEAD ? ' lead' : ''));
  return { ...judged, answers };
}
