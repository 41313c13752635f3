import { z } from 'zod';
import { asObject } from '../model/json';
import { InputError } from '../model/limits';
import { caseworkSchema } from './casework';
import { upgrade } from './version';

const exhibitSchema = z.object({
  name: z.string(),
  size: z.int().nonnegative(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
});

/** A whole case but for the bytes of its evidence. The case file and the browser's store both hold one. */
const manifestSchema = z.object({
  evidence: z.array(exhibitSchema),
  mappings: z.array(z.string()).default([]),
  zone: z.string().optional(),
  casework: caseworkSchema.prefault({}),
  queries: z.array(z.object({ name: z.string(), sql: z.string() })).default([]),
});

/** One file of evidence, as it was given. */
export type Exhibit = z.infer<typeof exhibitSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

/** Reads a manifest of this or any earlier version. */
export function readManifest(saved: unknown): Manifest {
  const { data, error } = manifestSchema.safeParse(upgrade(asObject(saved)));
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`the case is damaged: ${path.join('.')} in its manifest is wrong (${message})`);
}
