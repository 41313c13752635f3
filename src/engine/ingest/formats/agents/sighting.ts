import type { Observation } from '../../../model/contract';
import type { Location } from '../../../model/source';

export type AgentRule =
  | 'a2a-card-changed'
  | 'a2a-card-elsewhere'
  | 'a2a-delegation-loop'
  | 'a2a-replayed-reply'
  | 'a2a-duplicate-task'
  | 'ap2-within-intent'
  | 'ap2-reviewed-cart'
  | 'ap2-hash-binding'
  | 'ap2-settled-amount'
  | 'ap2-settled-once'
  | 'ap2-extension'
  | 'chaos-canary-sent'
  | 'chaos-control-unanswered';

/** Where and when something was seen. */
export interface Sighting {
  readonly at: Location;
  readonly time?: string | number;
}

export type Difference = Pick<Observation, 'field' | 'expected' | 'actual'>;

export function observe(
  rule: AgentRule,
  answer: Observation['answer'],
  sentence: string,
  difference?: Difference,
): Observation {
  return { rule, answer, sentence, ...difference };
}

const MOST_CITED = 32;

/** Adds a record to those behind an event. A task is polled without end, so the first and the last are kept. */
export function cite(event: { readonly at: Location; readonly related: Location[] }, at: Location): void {
  const { related } = event;
  if (at.offset !== event.at.offset && !related.some(({ offset }) => offset === at.offset))
    related[Math.min(related.length, MOST_CITED - 1)] = at;
}
