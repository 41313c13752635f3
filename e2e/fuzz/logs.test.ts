import { gzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { allFormats } from '../../src/engine/ingest/registry';
import { parquetFile } from '../../src/engine/report/parquet';
import { load } from '../../src/testing/load';
import { fuzz, TIMEOUT } from './campaign';
import { exercise } from './exercise';
import { mutate, mutateBytes, pick } from './mutate';
import { SEEDS } from './seeds';

test.for(allFormats().map(({ id }) => id))('damaged %s is accounted for', TIMEOUT, async (id) => {
  const seeds = SEEDS.get(id);
  expect(seeds, `put a small log of the format ${id} in e2e/fuzz/fixtures`).toBeDefined();
  let round = 0;
  let read = 0;
  await fuzz(
    12 + 6 * Math.min(5, seeds.length),
    (random) => mutate(random, pick(random, seeds)),
    async (log, random) => {
      // Beside a sound log, the damaged one is a second witness of the same calls.
      const files = round++ % 4 === 3 ? { log, sound: pick(random, seeds) } : { log };
      read += (await exercise(files, random, { zone: 'UTC' })).source.events;
    },
  );
  expect(read, 'the damaged logs reach the reader').toBeGreaterThan(0);
});

const [receipts] = SEEDS.get('contract');
const mtime = new Date(2026, 0, 1);
const PACKINGS = {
  gzip: () => gzipSync(receipts, { mtime }),
  zip: () => zipSync({ 'a.jsonl': receipts, 'b.gz': [PACKINGS.gzip(), { level: 0 }] }, { mtime }),
  Parquet: async () => Buffer.concat([...parquetFile((await load({ receipts })).evidence.table)]),
};

test.for(Object.keys(PACKINGS))('damaged %s is accounted for', TIMEOUT, async (name) => {
  const packed = Buffer.from(await PACKINGS[name]());
  expect((await load({ packed })).source.events).toBeGreaterThan(0);
  await fuzz(
    80,
    (random) => mutateBytes(random, packed),
    (log, random) => exercise({ log }, random),
  );
});
