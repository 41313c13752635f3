export type Strength = 'stated' | 'confirmed' | 'inferred';

export interface BasisInfo {
  readonly strength: Strength;
  /** How a graph draws the link. A solid link counts as a parent edge. */
  readonly line: 'solid' | 'dashed' | 'dotted';
  /** Completes "joined by …". */
  readonly by: string;
}

/** Every reason for which two events can be joined. */
export const BASES = {
  parent: { strength: 'stated', line: 'solid', by: 'its parent id' },
  call: { strength: 'stated', line: 'solid', by: "the model's call id" },
  order: { strength: 'stated', line: 'solid', by: 'their order within one session' },
  session: { strength: 'stated', line: 'solid', by: "the sub-agent's session id" },
  traceparent: { strength: 'stated', line: 'solid', by: 'the span id that the request carried' },
  analyst: { strength: 'confirmed', line: 'solid', by: "the analyst's judgement" },
  action: { strength: 'stated', line: 'dashed', by: 'a shared action id' },
  vote: { strength: 'stated', line: 'dashed', by: 'a vote of shared keys' },
  trace: { strength: 'stated', line: 'dashed', by: 'a shared trace id' },
  request: { strength: 'stated', line: 'dashed', by: "the target's request id" },
  object: { strength: 'stated', line: 'dashed', by: 'the id of the object that was made' },
  idempotency: { strength: 'stated', line: 'dashed', by: 'a shared idempotency key' },
  likeness: { strength: 'inferred', line: 'dotted', by: 'likeness alone' },
  time: { strength: 'inferred', line: 'dotted', by: 'time alone' },
} as const satisfies Record<string, BasisInfo>;

export type Basis = keyof typeof BASES;

/** The keys that vote where a parent edge is absent or dangling. */
export const VOTING_KEYS = ['action_id', 'trace_id', 'idempotency_key', 'args_digest'] as const;
export type VotingKey = (typeof VOTING_KEYS)[number];
