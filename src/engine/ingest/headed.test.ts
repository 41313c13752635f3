import { afterEach, expect, test, vi } from 'vitest';
import { CHUNK_BYTES } from './bytes';
import { Evidence } from './evidence';
import { contractCsv } from './formats/mapped/contract-csv';
import { blobHost, inPlaceParsers } from './host';

const HEADER = 'event_id,stage,text,component';
const ROW_BYTES = 4096;
const PER_SLICE = CHUNK_BYTES / ROW_BYTES;
/** The last row that starts in the second slice. */
const EDGE = 2 * PER_SLICE - 1;

const row = (n, rest = ',host') => `e${n},prompt,`.padEnd(ROW_BYTES - 1 - rest.length, 'x') + rest;

/** A constructed table of three and a half slices, with some rows replaced. */
function table(changes) {
  const rows = Array.from({ length: 3.5 * PER_SLICE }, (_, n) => changes[n] ?? row(n));
  return new Blob([['Title', HEADER, ...rows, ''].join('\n')]);
}

async function read(handle) {
  const jobs = [];
  const parsers = inPlaceParsers(blobHost);
  const run = (job, onProgress) => {
    if (job.end > job.start) jobs.push(job);
    return parsers.run(job, onProgress);
  };
  const evidence = new Evidence({ ...blobHost, parsers: () => ({ ...parsers, capacity: 3, run }) });
  let bytes = 0;
  await evidence.add([{ name: 'a.csv', handle }], { onProgress: (progress) => (bytes = progress.bytes) });
  const { table } = evidence;
  const events = Array.from({ length: table.size }, (_, at) =>
    JSON.stringify([table.event(at), table.ref(at)]),
  );
  expect(bytes).toBe(handle.size);
  return { found: { source: table.sources[0], events }, jobs };
}

afterEach(() => vi.restoreAllMocks());

test.each([
  ['plain rows', {}, false],
  ['a cell of several lines within a slice', { 5: 'e5,prompt,"a\nb",host' }, false],
  ['the same header again', { 1500: HEADER }, false],
  [
    'a cell of several lines across two slices',
    { [EDGE]: `q,prompt,"${'a,b,c,d\n'.repeat(999)}",host` },
    true,
  ],
  ['a quote that is never closed', { 9: 'q,prompt,"a,host' }, true],
  ['another header', { 1500: 'event_id,stage,component,text' }, true],
  ['a short row at the end of a slice', { [EDGE]: row(EDGE, '') }, true],
  ['short rows first and last', { 0: row(0, ''), [3.5 * PER_SLICE - 1]: 'z,prompt' }, true],
  ['a last row that is cut off', { [3.5 * PER_SLICE - 1]: 'z,prompt' }, false],
])('slices of a table give what one reading gives: %s', async (_, changes, isReadOn) => {
  const handle = table(changes);
  const sliced = await read(handle);
  vi.spyOn(contractCsv, 'headerIn').mockReturnValue(undefined);
  const whole = await read(handle);
  expect(whole.jobs).toHaveLength(1);
  expect(sliced.jobs.length).toBeGreaterThan(1);
  expect(sliced.jobs.some(({ start, end }) => end - start > CHUNK_BYTES)).toBe(isReadOn);
  expect(sliced.found).toEqual(whole.found);
});
