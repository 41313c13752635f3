import type { Input } from '../ingest/bytes';
import type { JsonObject } from '../model/json';
import type { Exhibit, Manifest } from './manifest';
import { CASE_VERSION } from './version';

/** The parts of saving that the page needs, which must not pull in the schema. */

export const CASE_EXTENSION = '.tracebind';

/** Everything in a case that is not evidence. */
export type Work = Omit<Manifest, 'evidence'>;

export type HeldExhibit = Exhibit & Input;

/** A case with its evidence at hand. */
export interface WholeCase {
  readonly work: Work;
  readonly evidence: readonly HeldExhibit[];
}

/** Names each part, so that nothing else, such as a key, is ever written. */
export function manifestOf(
  { mappings, zone, casework, queries }: Work,
  evidence: readonly Exhibit[],
): JsonObject {
  return {
    tracebind_case: CASE_VERSION,
    evidence: evidence.map(({ name, size, sha256 }) => ({ name, size, sha256 })),
    mappings,
    zone,
    casework,
    queries,
  };
}
