import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { blobBytes } from '../../src/engine/ingest/bytes';
import { detectFormat } from '../../src/engine/ingest/detect';
import { allFormats } from '../../src/engine/ingest/registry';
import { ensure } from '../../src/engine/model/arrays';
import { ROOT } from '../support/site';
import { unlessRefused } from './campaign';

/** All are constructed. `fixtures/` has small logs of every format, as the readers' own tests build them. */
const FOLDERS = [`${ROOT}e2e/fuzz/fixtures`, `${ROOT}sample-traces`, process.env.FUZZ_LOGS ?? []].flat();

/** The logs to mutate, by the id of the format that reads them. */
export const SEEDS = new Map<string, Buffer[]>();

for (const folder of FOLDERS) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  for (const path of files.map(({ parentPath, name }) => join(parentPath, name)).sort()) {
    const bytes = readFileSync(path);
    const format = await unlessRefused(() => detectFormat(blobBytes(new Blob([bytes])), allFormats()));
    if (format) ensure(SEEDS, format.id, () => []).push(bytes);
  }
}
