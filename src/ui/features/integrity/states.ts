import type { Notice, Source } from '../../../engine/model/source';

export const CHECKS = [
  { rule: 'acs-signature', title: 'Signatures' },
  { rule: 'acs-chain', title: 'Audit chain' },
] as const;

export const isAcs = ({ format }: Source): boolean => format === 'acs' || format.startsWith('acs-');

/** How many of a source's signatures or chain links are in each state. Nothing if it has none. */
export function countsOf({ notices }: Source, rule: string): Notice['counts'] {
  return notices.find((notice) => notice.rule === rule && notice.counts)?.counts;
}
