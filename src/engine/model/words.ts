/** The closed vocabularies of the Evidence Contract. Free of dependencies, so the page can import it cheaply. */

export const STAGES = ['prompt', 'decision', 'tool', 'effect'] as const;
export type Stage = (typeof STAGES)[number];

export const LANES = { prompt: 'host', decision: 'client', tool: 'server', effect: 'effect' } as const;

export const PROFILES = ['p0', 'p1', 'p2', 'p3', 'auto'] as const;
export type Profile = (typeof PROFILES)[number];

/** Least serious first: a verdict's index is its code in the analysis. */
export const VERDICTS = ['verified', 'unverifiable', 'violated'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const ANSWERS = ['does_not_apply', 'holds', 'cannot_tell', 'violated'] as const;
export type Answer = (typeof ANSWERS)[number];

export const FAULTS = ['F1', 'F2', 'F3', 'F4', 'F5', 'F6'] as const;
export type Fault = (typeof FAULTS)[number];

export const ORIGINS = [
  'user_input',
  'system',
  'tool_output',
  'retrieved',
  'agent_generated',
  'a2a_inbound',
  'external',
] as const;
export type Origin = (typeof ORIGINS)[number];

export const ACCESSES = ['read', 'write'] as const;
export const RESULTS = ['applied', 'refused', 'replayed', 'unknown'] as const;
export const OUTCOMES = ['allow', 'deny'] as const;
export const STATUSES = ['completed', 'failed', 'incomplete', 'denied', 'not_started'] as const;
export const PENDING = ['ask', 'defer'] as const;
export const DECIDERS = ['person', 'rule', 'mode', 'hook', 'reviewer', 'not_recorded'] as const;
export const WITNESS_ROLES = ['model', 'client', 'server'] as const;
export const STATED_BASES = ['id', 'order', 'likeness', 'time'] as const;
export const TARGET_KINDS = ['file', 'command', 'url', 'resource'] as const;
export const PRIVILEGES = ['delete', 'egress', 'execute'] as const;

const ALL_WORDS = [
  ...STAGES,
  ...ORIGINS,
  ...ACCESSES,
  ...RESULTS,
  ...OUTCOMES,
  ...STATUSES,
  ...PENDING,
  ...DECIDERS,
  ...WITNESS_ROLES,
  ...STATED_BASES,
  ...TARGET_KINDS,
  ...PRIVILEGES,
  '1',
  'true',
  'agent',
  'mapped',
] as const;
export type Word = (typeof ALL_WORDS)[number];

/** Every dictionary starts with these words, so their codes are constants. Code 0 means "not recorded". */
export const WORDS: readonly Word[] = [...new Set(ALL_WORDS)];
export const WORD = Object.fromEntries(WORDS.map((word, index) => [word, index + 1])) as Record<Word, number>;

/** Stages come first in `WORDS`, so a stage's code is its position in `STAGES` plus one. */
export const PROMPT = 1;
export const DECISION = 2;
export const TOOL = 3;
export const EFFECT = 4;

/** Stands for "no row" and "no chain" in the index arrays. */
export const NONE = -1;

/** Starts the digests that importers make of arguments. They compare only with each other. */
export const ARGS_DIGEST_PREFIX = 'args-sha256:';
