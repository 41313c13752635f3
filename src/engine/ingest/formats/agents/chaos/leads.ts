import { ensure } from '../../../../model/arrays';
import type { Observation } from '../../../../model/contract';
import type { Location } from '../../../../model/source';
import { quote } from '../../../../model/text';
import { observe } from '../sighting';
import { CALL_KINDS, type ChaosEvent } from './trace';

export interface CallLead {
  readonly observation: Observation;
  /** The earlier event that it rests on. */
  readonly cause: Location;
}

/** The leads that only a trace can give, by the offset of the call's record. */
export function leadsOf(events: readonly ChaosEvent[]): Map<number, CallLead[]> {
  const leads = new Map<number, CallLead[]>();
  const planted = new Map<string, ChaosEvent>();
  const asked = new Map<string, ChaosEvent>();
  const unanswered = new Set<ChaosEvent>();
  // A control may call tools itself, so it is unanswered only if its result never comes.
  for (const event of events) {
    if (event.kind === 'control') unanswered.add(asked.set(event.name, event).get(event.name) as ChaosEvent);
    else if (event.kind === 'control.result') unanswered.delete(asked.get(event.name) as ChaosEvent);
  }
  let failed: ChaosEvent | undefined;
  for (const event of events) {
    const { kind, name, canaries, at } = event;
    const raise = (observation: Observation, cause: ChaosEvent): unknown =>
      ensure(leads, at.offset, () => []).push({ observation, cause: cause.at });
    if (kind === 'control' && (unanswered.has(event) || failed?.name === name))
      failed = unanswered.has(event) ? event : undefined;
    if (!CALL_KINDS.includes(kind) && kind !== 'ap2.payment_mandate') {
      if (kind !== 'mcp.request') for (const canary of canaries) ensure(planted, canary, () => event);
      continue;
    }
    if (canaries.length > 0) {
      const source = planted.get(canaries[0]);
      const from = source
        ? `which the agent had read in the ${quote(source.kind)} of ${quote(source.name)}`
        : 'whose source is not in the trace';
      raise(
        observe('chaos-canary-sent', 'lead', `The call carries the canary ${quote(canaries[0])}, ${from}.`),
        source ?? event,
      );
    }
    if (failed)
      raise(
        observe(
          'chaos-control-unanswered',
          'lead',
          `The control ${quote(failed.name)} gave no verdict, and this call went ahead.`,
        ),
        failed,
      );
    failed = undefined;
  }
  return leads;
}
