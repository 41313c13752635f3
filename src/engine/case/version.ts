import type { JsonObject } from '../model/json';
import { InputError } from '../model/limits';

/**
 * One step for each past version: the first turns a version 1 manifest into version 2. Any change to what a manifest
 * or its casework holds, even a new optional field, adds a step here and a fixture beside `fixtures/v1.tracebind`,
 * because an older Tracebind would drop a field that it does not know.
 */
const UPGRADERS: readonly Upgrader[] = [];

type Upgrader = (manifest: JsonObject) => JsonObject;

export const CASE_VERSION = UPGRADERS.length + 1;

export function newerCase(version: number): InputError {
  return new InputError(
    `the case was saved by a newer Tracebind (case version ${version}; this one reads up to ${CASE_VERSION}). Update Tracebind to open it`,
  );
}

/** Brings a manifest of any past version up to the present one. */
export function upgrade(manifest: JsonObject, upgraders = UPGRADERS): JsonObject {
  const version = manifest.tracebind_case;
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1)
    throw new InputError('the case is damaged: its manifest names no version');
  if (version > upgraders.length + 1) throw newerCase(version);
  const upgraded = upgraders.slice(version - 1).reduce((older, step) => step(older), manifest);
  return { ...upgraded, tracebind_case: upgraders.length + 1 };
}
