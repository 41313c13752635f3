import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const SAMPLES = new URL('../../../shared/samples/', import.meta.url);

/** Third-party samples lie beside the checkout and not in it. Tests of them use `describe.skipIf(!hasSamples)`. */
export const hasSamples = existsSync(SAMPLES);

export const samplePath = (path) => fileURLToPath(new URL(path, SAMPLES));

/** Files for `load`, such as `samples('mcp/recorded-http-2025-11-25.har')`. */
export const samples = (...paths) =>
  Object.fromEntries(paths.map((path) => [path, readFileSync(samplePath(path))]));
