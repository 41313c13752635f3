import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives a run of tests one folder for its scratch files, and returns what removes it. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'tracebind-tests-'));
  process.env.SCRATCH_SPACE = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
