import type { Analysis } from '../checks/analysis';
import { COMPLETE, stagesIn } from '../checks/judge';

/** Why a chain that is not violated still fails the quarantine gate, if it does. */
export function quarantineReason({ judgement }: Analysis, chain: number): string | undefined {
  const missing = stagesIn(judgement.missing[chain]);
  const unsure = judgement.unsureRules(chain);
  const reasons = [
    missing.length > 0 && `No receipt for: ${missing.join(', ')}.`,
    unsure.length > 0 && `Cannot tell: ${unsure.join(', ')}.`,
    missing.length === 0 && !(judgement.flags[chain] & COMPLETE) && 'A parent edge is missing.',
  ].filter(Boolean);
  if (reasons.length > 0) return reasons.join(' ');
  return judgement.verdicts[chain] === 0
    ? undefined
    : 'An event that may belong to this action is unattributed.';
}
