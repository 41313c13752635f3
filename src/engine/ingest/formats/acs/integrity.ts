import type { Observation } from '../../../model/contract';
import { formatCount } from '../../../model/text';
import type { Output } from '../../format';
import type { Message, Session } from './step';

const STATE_NAMES = {
  valid: 'valid',
  broken: 'broken',
  unchecked: 'present but not checked',
  unknown: 'of unknown recipe',
} as const;
export type State = keyof typeof STATE_NAMES;
export type StateCounts = Record<State, number>;

export const CHAIN_RULE = 'acs-chain';
export const SIGNATURE_RULE = 'acs-signature';

/** The outcome of checking one chain link or one signature. */
export interface Check {
  readonly rule: typeof CHAIN_RULE | typeof SIGNATURE_RULE;
  /** `absent`: the message should have had one. */
  readonly state: State | 'absent';
  readonly sentence: string;
  readonly expected?: string;
  readonly actual?: string;
  /** Tampering would look like this, and so would something harmless. */
  readonly isSuspect?: boolean;
}

export const isBroken = ({ checks }: Message): boolean => checks.some(({ state }) => state === 'broken');

export function observationsOf(messages: readonly (Message | undefined)[]): Observation[] {
  const observations: Observation[] = [];
  const distinct = new Set<Check>();
  for (const message of messages) for (const check of message?.checks ?? []) distinct.add(check);
  for (const check of distinct) {
    const { rule, state, sentence, expected, actual } = check;
    if (state === 'broken') {
      const field = rule === CHAIN_RULE ? 'chain_hash' : 'signature';
      observations.push({ rule, answer: 'violated', sentence, field, expected, actual });
    } else observations.push({ rule, answer: state === 'valid' ? 'holds' : 'cannot_tell', sentence });
    if (check.isSuspect) observations.push({ rule, answer: 'lead', sentence });
  }
  return observations;
}

/** Says once for the file how many links and signatures are in each state. */
export function reportCounts(sessions: Iterable<Session>, out: Output): void {
  const zero = (): StateCounts => ({ valid: 0, broken: 0, unchecked: 0, unknown: 0 });
  const totals = { [CHAIN_RULE]: zero(), [SIGNATURE_RULE]: zero() };
  const count = ({ rule, state }: Check): void => {
    if (state !== 'absent') totals[rule][state]++;
  };
  for (const { steps } of sessions) {
    for (const { checks, answer } of steps) {
      checks.forEach(count);
      answer?.checks.forEach(count);
    }
  }
  for (const [rule, counts] of Object.entries(totals)) {
    const parts = Object.entries(counts)
      .filter(([, count]) => count > 0)
      .map(([state, count]) => `${formatCount(count)} ${STATE_NAMES[state as State]}`);
    const subject = rule === CHAIN_RULE ? 'Audit chain links' : 'Signatures';
    if (parts.length > 0) out.notice({ rule, sentence: `${subject}: ${parts.join(', ')}.`, counts });
  }
}
