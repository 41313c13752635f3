import { fileURLToPath } from 'node:url';
import { unzipSync, zipSync } from 'fflate';

export const V1_CASE = fileURLToPath(new URL('../engine/case/fixtures/v1.tracebind', import.meta.url));
export const MANIFEST = 'tracebind-case.json';

export const manifestIn = (bytes) => JSON.parse(new TextDecoder().decode(unzipSync(bytes)[MANIFEST]));

/** A case file as a zip tool would pack it again, compressed and in another order, after `edit` has had its way. */
export function repacked(bytes, edit = () => {}) {
  const { [MANIFEST]: _, ...members } = unzipSync(bytes);
  const manifest = manifestIn(bytes);
  edit(manifest, members);
  return Buffer.from(zipSync({ ...members, [MANIFEST]: new TextEncoder().encode(JSON.stringify(manifest)) }));
}
