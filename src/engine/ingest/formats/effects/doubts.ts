import type { Observation } from '../../../model/contract';

/** `effect-once` reads these only where a write is repeated. A single such write is in no doubt. */
const doubt = (sentence: string): Observation[] => [{ rule: 'effect-once', answer: 'cannot_tell', sentence }];

export const NO_COMMIT = doubt(
  'The log shows no commits or rollbacks, so a write may have been rolled back.',
);
export const MAY_DO_NOTHING = doubt(
  'The statement may change nothing, or other rows, when it is run again, and the log does not show which.',
);
export const NO_CONTENT = doubt('The log leaves out part of what each request asked for.');
export const MAY_BE_DRY_RUN = doubt(
  'The audit level leaves out the options of a delete, so all but one may have been dry runs.',
);
export const INSIDE_CONTAINER = doubt(
  'The log does not show whether a session in a container changed anything.',
);
