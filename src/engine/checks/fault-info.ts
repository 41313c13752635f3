import type { Fault } from '../model/words';

export interface FaultInfo {
  readonly title: string;
  /** What the injector does. */
  readonly injected: string;
  /** What the engine recognises, without being told. */
  readonly signature: string;
  /** Completes "consistent with …". A fault is a gap in the telemetry, never an accusation. */
  readonly consistentWith: string;
}

export const FAULT_INFO: Record<Fault, FaultInfo> = {
  F1: {
    title: 'Missing decision',
    injected: 'Drops decision events.',
    signature: 'A tool call has no decision.',
    consistentWith: 'a lost decision event, or a gate that failed open',
  },
  F2: {
    title: 'Trace split',
    injected: 'Gives the tool and its effects a new trace id.',
    signature: 'The trace id changes along a link.',
    consistentWith: 'trace context lost between two components',
  },
  F3: {
    title: 'Missing parent edge',
    injected: "Removes the effects' parent id.",
    signature: 'An effect has no parent edge, and is linked by a fallback or not at all.',
    consistentWith: 'an effect source that does not record its caller',
  },
  F4: {
    title: 'Clock skew',
    injected: "Shifts the effect source's clock back.",
    signature: 'An event is earlier than its cause.',
    consistentWith: 'a clock that runs behind',
  },
  F5: {
    title: 'Repeated event',
    injected: 'Delivers events twice.',
    signature: 'The same event was delivered again. It is not a second effect.',
    consistentWith: 'at-least-once delivery, or one log loaded twice',
  },
  F6: {
    title: 'Swapped action id',
    injected: "Exchanges the action id between two workflows' effects.",
    signature: "An action id contradicts the chain's other links.",
    consistentWith: 'context mixed up between concurrent actions',
  },
};
