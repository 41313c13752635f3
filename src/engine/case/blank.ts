import type { EventRef } from '../views/claims';
import type { Casework, EventMark } from './casework';

/** The parts of casework that the first screen needs, which must not pull in the schema. */

export const SUBJECT_KINDS = ['chain', 'finding', 'event', 'link'] as const;
export const DISPOSITIONS = ['open', 'confirmed', 'false_positive', 'accepted'] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

export const BLANK_CASEWORK: Casework = {
  title: '',
  annotations: [],
  judgements: [],
  offsets: {},
  rules: '',
  report: {},
};

export function markOf({ key, eventId, stage, file, line, offset }: EventRef): EventMark {
  return { key, eventId, stage, file, line, offset };
}
