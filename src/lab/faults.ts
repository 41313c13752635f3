import { FAULTS, type Fault } from '../engine/model/words';

/** Every set of faults, from none to all six. Bit `i` of a set's index stands for `FAULTS[i]`. */
export const COMBINATIONS: readonly (readonly Fault[])[] = Array.from(
  { length: 2 ** FAULTS.length },
  (_, bits) => FAULTS.filter((_, index) => bits & (1 << index)),
);

export function faultLabel(faults: readonly Fault[]): string {
  return faults.join('+') || 'F0';
}

/** Why a fault may find no event to touch. */
export const NOTHING_TO_CHANGE: Record<Fault, string> = {
  F1: 'there is no decision',
  F2: 'no tool call has a trace id',
  F3: 'no effect has a parent id',
  F4: 'no effect has a time',
  F5: 'there is no event',
  F6: 'fewer than two action ids are on effects',
};

/** No fault, then each fault alone. */
export const CONDITIONS = ['F0', ...FAULTS] as const;

/** The columns of a table of results: each condition, and the seven together. */
export const COLUMNS = [...CONDITIONS, 'all'] as const;
export type Column = (typeof COLUMNS)[number];
