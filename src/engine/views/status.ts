import { counted, formatCount } from '../model/text';
import type { Summary } from './summary';

/** "1,000 events · 250 chains · 3 violated · 7 unverifiable" */
export function statusLine({ events, chains, violated, unverifiable }: Summary): string {
  return [
    counted(events, 'event'),
    counted(chains, 'chain'),
    `${formatCount(violated)} violated`,
    `${formatCount(unverifiable)} unverifiable`,
  ].join(' · ');
}

export interface Gate {
  /** The exit code of `check`: 1 is gate 2 (correctness), and 3 is gate 1 (quarantine). */
  readonly code: 0 | 1 | 3;
  readonly reasons: readonly string[];
}

export function gate(summary: Summary): Gate {
  if (summary.violated > 0) return { code: 1, reasons: [`${counted(summary.violated, 'chain')} violated`] };
  const unread = summary.sources.filter(({ error }) => error).length;
  const reasons = [
    summary.chains === 0 && 'no chain was found',
    summary.unverifiable > 0 && `${counted(summary.unverifiable, 'chain')} unverifiable`,
    summary.incomplete > 0 && `${counted(summary.incomplete, 'chain')} incomplete`,
    summary.rejected > 0 && `${counted(summary.rejected, 'record')} rejected`,
    unread > 0 && `${counted(unread, 'file')} not read in full`,
  ].filter((reason) => reason !== false);
  return { code: reasons.length > 0 ? 3 : 0, reasons };
}
