import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { gzipSync, unzipSync, Zip, ZipPassThrough, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { manifestIn, repacked } from '../../testing/cases';
import { jsonl, load } from '../../testing/load';
import { workflow } from '../../testing/workflow';
import { blobBytes } from '../ingest/bytes';
import { Evidence } from '../ingest/evidence';
import { blobHost } from '../ingest/host';
import { listZip } from '../ingest/zip';
import { contractEvents } from '../views/events';
import { BLANK_CASEWORK } from './blank';
import { adoptHashes, exhibitsOf, isCaseFile, readCaseFile, writeCaseFile } from './case-file';
import { CASE_VERSION } from './version';

const AT = '2026-03-01T12:00:00.000Z';
const WORK = {
  mappings: [],
  zone: '+02:00',
  casework: { ...BLANK_CASEWORK, title: 'Paid twice' },
  queries: [],
};
const encoded = (name) => new TextEncoder().encode(jsonl(workflow(name)));
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
const open = (bytes) => readCaseFile(new Blob([bytes]), blobHost);
const isCase = (bytes) => isCaseFile(blobBytes(new Blob([bytes])));

async function exported(files, work = WORK) {
  const { evidence } = await load(files);
  return bytesOf(await writeCaseFile({ work, evidence: await exhibitsOf(evidence) }, AT));
}

const FILES = {
  'plain.jsonl': encoded('a'),
  'packed.jsonl.gz': gzipSync(encoded('b')),
  'bundle.zip': zipSync({ 'logs/inner.jsonl': encoded('c') }),
  '../odd: näme?.jsonl': encoded('a'),
  'empty.jsonl': '',
  'broken.zip': zipSync({ 'lost.jsonl': encoded('d') }).slice(0, 60),
};
const FILE = await exported(FILES);

describe('a case file', () => {
  test.each([
    ['as it was written', FILE],
    ['packed again by a zip tool', repacked(FILE)],
  ])('gives back the same sources, events and work, %s', async (_, bytes) => {
    const before = await load(FILES);
    await before.evidence.hash();
    expect(await isCase(bytes)).toBe(true);
    const { work, evidence: exhibits } = await open(bytes);
    const evidence = new Evidence(blobHost);
    await evidence.add(exhibits);
    adoptHashes(evidence, exhibits);
    expect(work).toEqual(WORK);
    expect(evidence.table.sources).toEqual(before.sources);
    expect([...contractEvents(evidence.table)]).toEqual(before.events);
  });

  test('is a plain zip that holds each original once, under its hash', () => {
    const members = unzipSync(FILE);
    const path = (bytes) => `evidence/${createHash('sha256').update(bytes).digest('hex')}`;
    expect(members[path(FILES['packed.jsonl.gz'])]).toEqual(FILES['packed.jsonl.gz']);
    expect(manifestIn(FILE).evidence).toHaveLength(6);
    expect(Object.keys(members)).toHaveLength(1 + 5);
  });

  test('never holds keys', async () => {
    const bytes = await exported({ 'a.jsonl': encoded('a') }, { ...WORK, keys: ['hunter2'] });
    expect(Buffer.from(bytes).includes('hunter2')).toBe(false);
    expect(Buffer.from(bytes).includes('Paid twice')).toBe(true);
  });

  test('is told from other files by its content', async () => {
    const others = [
      FILES['bundle.zip'],
      FILES['broken.zip'],
      encoded('a'),
      '',
      zipSync({ 'a.tracebind': [FILE, { level: 0 }] }),
    ];
    for (const bytes of others) expect(await isCase(bytes)).toBe(false);
    expect(await isCase(FILE.slice(0, 200))).toBe(true);
  });
});

describe('is refused', () => {
  const first = ({ evidence }) => `evidence/${evidence[0].sha256}`;
  test.each([
    [
      'altered evidence',
      (m, files) => files[first(m)].fill(32, 0, 1),
      /plain\.jsonl.* does not match its SHA-256/,
    ],
    ['missing evidence', (m, files) => delete files[first(m)], /plain\.jsonl.* is missing/],
    [
      'a newer version',
      (m) => Object.assign(m, { tracebind_case: CASE_VERSION + 1, evidence: 0 }),
      /newer Tracebind/,
    ],
    ['no version', (m) => delete m.tracebind_case, /names no version/],
    [
      'a wrong field',
      (m) => Object.assign(m.casework, { offsets: { gate: 'soon' } }),
      /casework\.offsets\.gate/,
    ],
  ])('with %s', async (_, edit, message) => {
    await expect(open(repacked(FILE, edit))).rejects.toThrow(message);
  });

  test('when cut off anywhere', () =>
    fc.assert(
      fc.property(fc.nat(FILE.length - 1), async (length) => {
        await expect(open(FILE.slice(0, length))).rejects.toThrow(/damaged, altered or cut off/);
      }),
      { seed: 1, numRuns: 50 },
    ));

  test('when any byte that matters has changed', async () => {
    const outline = ({ work, evidence }) => [work, evidence.map(({ name, sha256 }) => [name, sha256])];
    const sound = outline(await open(FILE));
    await fc.assert(
      fc.property(fc.nat(FILE.length - 1), async (at) => {
        await open(FILE.with(at, FILE[at] ^ 1)).then(
          (whole) => expect(outline(whole)).toEqual(sound),
          ({ message }) => expect(message).toMatch(/damaged|over the limit/),
        );
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

test('the directory of a zip past 4 GiB is read', async () => {
  const size = 5 * 2 ** 30;
  const parts = [];
  const zip = new Zip((_, bytes) => parts.push(bytes));
  const large = { filename: 'large', size, crc: 0, compression: 0 };
  zip.add(large);
  large.ondata(null, { length: size }, true);
  const small = new ZipPassThrough('small');
  zip.add(small);
  small.push(new Uint8Array(3), true);
  zip.end();
  const end = new Uint8Array(Buffer.concat([new Uint8Array(70_000), ...parts.slice(2)]));
  const total = parts.reduce((sum, part) => sum + part.length, 0);
  const read = async (from, to) => end.slice(from - total + end.length, to - total + end.length);
  const members = await listZip({ size: total, read });
  expect(members.get('large')).toMatchObject({ size, packedSize: size, headerOffset: 0 });
  expect(members.get('small')).toMatchObject({
    size: 3,
    headerOffset: parts[0].length + size + parts[2].length,
  });
});
