import { ensure } from '../../../model/arrays';
import { asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { quote } from '../../../model/text';
import type { Check } from './integrity';
import type { Datum } from './lineage';

export const HELLO = 'handshake/hello';
export const PING = 'system/ping';
export const CALL = 'steps/toolCallRequest';
export const RESULT = 'steps/toolCallResult';
export const SPAWN = 'steps/subagentStart';
export const SESSION_START = 'steps/sessionStart';
export const SESSION_END = 'steps/sessionEnd';

/** A record, and what became of the hashes and signatures that cover it. */
export interface Message {
  readonly at: Location;
  checks: Check[];
}

/** The Guardian's reply: a verdict, a ServerHello or, without `result`, an error. */
export interface Answer extends Message {
  readonly result?: JsonObject;
  /** How long the Guardian took, where the log shows it. */
  readonly elapsedMs?: number;
}

/** A decision that did not reach the agent in time, or at all. */
export interface Failure {
  readonly at: Location;
  readonly cause: string;
  /** What the agent did then, if the log says. */
  readonly outcome?: 'proceeded' | 'blocked';
}

/** One hook message and its fate, whichever kind of file told of it. */
export interface Step extends Message {
  readonly method: string;
  /** The `request_id`. */
  readonly id?: string;
  /** The parts of the payload that events are made from. */
  readonly payload: JsonObject;
  readonly timestamp?: string;
  readonly turn?: string;
  readonly principal?: string;
  /** Its fields that carry provenance. */
  readonly data?: readonly Datum[];
  readonly requestHash?: string;
  readonly span?: { readonly traceId?: string; readonly spanId: string };
  /** Set on an answer whose request is not in the file. */
  readonly isOrphan?: boolean;
  /** The same request, delivered before. */
  readonly repeats?: Step;
  answer?: Answer;
  failure?: Failure;
}

export interface Session {
  /** Empty if the records name none. */
  readonly id: string;
  agent?: string;
  /** In the order of the file. */
  readonly steps: Step[];
}

export class Sessions {
  readonly byId = new Map<string, Session>();

  get(id = ''): Session {
    return ensure(this.byId, id, () => ({ id, steps: [] }));
  }
}

/** A hook's full method name, from either spelling. */
export const fullMethod = (name: string): string => (name.includes('/') ? name : `steps/${name}`);

export function verdictOf(step: Step): string | undefined {
  return asText(step.answer?.result?.decision)?.toLowerCase();
}

/** Names a step in a sentence. */
export function nameOf({ method, id }: Pick<Step, 'method' | 'id'>): string {
  return `${quote(method.replace('steps/', ''))}${id ? ` (request ${quote(id)})` : ''}`;
}
