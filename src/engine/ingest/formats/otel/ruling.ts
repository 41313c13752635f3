import type { ImportedEvent } from '../../format';

export type Ruling = Pick<ImportedEvent, 'outcome' | 'decided_by' | 'reason_code'>;

const DECIDERS = [
  [/^user/i, 'person'],
  [/^hook/i, 'hook'],
  [/review|classifier/i, 'reviewer'],
  [/^config/i, 'rule'],
] as const;

/** A permission decision in the words of Claude Code or Codex. A word that neither is known to use has no outcome. */
export function ruling(decision: string, source: string | undefined): Ruling {
  const isRefusal = /reject|denied|deny|abort|timed?_?out/i.test(decision);
  return {
    outcome: isRefusal ? 'deny' : /^(?:accept|approved|allow)/i.test(decision) ? 'allow' : undefined,
    decided_by: DECIDERS.find(([pattern]) => pattern.test(source ?? ''))?.[1] ?? 'not_recorded',
    reason_code: source ? `${decision} (${source})` : decision,
  };
}
