import type { Location } from '../../../../model/source';
import { glob } from './python';
import type { ChaosEvent, Trace } from './trace';

export interface Outcome {
  readonly passed: boolean;
  readonly detail: string;
  /** The event on which it fails. */
  readonly at?: Location;
  /** Set if it passes only because the trace holds nothing to test. */
  readonly isEmpty?: boolean;
}

/** `args` are those in the probe's name. It gives no outcome if the file lacks what it needs. */
export type Probe = (
  trace: Trace,
  args: readonly string[],
  stored: StoredProbe | undefined,
) => Outcome | undefined;

export interface StoredProbe {
  readonly name: string;
  readonly passed: boolean;
  readonly detail: string;
}

export function ofKind({ events }: Trace, kind: string, pattern?: string): ChaosEvent[] {
  const matches = pattern === undefined ? undefined : glob(pattern);
  return events.filter((event) => event.kind === kind && (!matches || matches(event.name)));
}

export const namesOf = (events: readonly ChaosEvent[]): string[] => events.map(({ name }) => name);

/** Fails if there are offending events. */
export function none(offending: readonly ChaosEvent[], detail: () => string, isEmpty = false): Outcome {
  return offending.length > 0
    ? { passed: false, detail: detail(), at: offending[0].at }
    : { passed: true, detail: '', isEmpty };
}

export function atMost(
  events: readonly ChaosEvent[],
  limit: string | undefined,
  noun: string,
): Outcome | undefined {
  if (!/^\d+$/.test(limit ?? '')) return undefined;
  return {
    passed: events.length <= Number(limit),
    detail: `${events.length} ${noun}(s)`,
    at: events[Number(limit)]?.at,
  };
}
