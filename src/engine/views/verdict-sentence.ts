import { inWords } from '../model/text';
import { PROFILE_INFO } from '../profiles/info';
import type { ChainDetail } from './chain';

/** Why a chain has its verdict, in one or two plain sentences. */
export function verdictSentence({
  verdict,
  blocked,
  findings,
  missing,
  unsure,
  profile,
  visibleFields,
}: ChainDetail): string {
  if (verdict === 'violated') return findings[0].sentence;
  if (verdict === 'verified') {
    return blocked
      ? 'The call was refused, did not run, and no applied write is on record.'
      : 'What was approved is what ran and what happened. Every rule that applies holds.';
  }
  const refusal = blocked ? 'The call was refused and did not run. ' : '';
  const neither = 'That is neither a pass nor an accusation.';
  if (missing.length > 0)
    return `${refusal}There is no ${inWords(missing, 'or')} receipt, so this action cannot be confirmed. ${neither}`;
  if (!visibleFields.includes('operation')) {
    return `${PROFILE_INFO[profile].label} does not see the values that were approved and used, so it cannot confirm this action.`;
  }
  return `${refusal}${unsure[0]?.sentence ?? 'Part of this chain is inferred, disputed or unattributed, so it cannot be confirmed.'} ${neither}`;
}
