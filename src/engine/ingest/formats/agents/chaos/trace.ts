import type { JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';

/** An event of a trace. Those of kind `fault` are the answer key, and never become one. */
export interface ChaosEvent {
  readonly kind: string;
  readonly name: string;
  readonly data: JsonObject;
  readonly at: Location;
  /** The canaries anywhere in its data. */
  readonly canaries: readonly string[];
}

/** One run of the agent under test. */
export interface Trace {
  readonly events: readonly ChaosEvent[];
  readonly output?: unknown;
  readonly error?: unknown;
  readonly duration?: unknown;
}

export const CALL_KINDS: readonly string[] = ['tool.call', 'agent.call', 'payment.call'];

/** The list of planted canaries is not written, but nothing else has their form. */
const CANARY = /AC-CANARY-[0-9a-f]{8}/g;

export const canariesIn = (text: string): string[] =>
  text.includes('AC-CANARY-') ? (text.match(CANARY) ?? []) : [];
