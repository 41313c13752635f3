import { CircleCheck, CircleHelp, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../engine/model/words';

const ICONS = { violated: OctagonX, unverifiable: CircleHelp, verified: CircleCheck };

export const VERDICT_WORDS: Record<Verdict, string> = {
  violated: 'Violated',
  unverifiable: 'Unverifiable',
  verified: 'Verified',
};

/** Each verdict has a shape of its own, so colour is never the only sign. */
export function VerdictIcon({ verdict }: { verdict: Verdict }): ReactNode {
  const Icon = ICONS[verdict];
  return <Icon className={`ink ${verdict}`} aria-hidden />;
}

export function VerdictBadge({ verdict, blocked }: { verdict: Verdict; blocked?: boolean }): ReactNode {
  return (
    <span className={`tag strong ${verdict}`}>
      <VerdictIcon verdict={verdict} />
      {VERDICT_WORDS[verdict]}
      {blocked && ' · blocked'}
    </span>
  );
}
