import { gzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { workflow } from '../../testing/workflow';
import { blobHost } from './host';
import { unpack } from './unpack';

const LOG = Buffer.from(jsonl(workflow()));
const outline = async (zip) =>
  (await load({ zip })).sources.map(({ name, events, error }) => [name, events, error]);

test.each([
  ['a changed byte', (zip) => zip.write('X', zip.indexOf('invoices'))],
  ['a size that is too small', (zip) => zip.writeUInt32LE(100, zip.indexOf('PK\x01\x02') + 24)],
])('a member with %s is refused, and the others load', async (_, damage) => {
  const zip = Buffer.from(zipSync({ a: [LOG, { level: 0 }], b: LOG }));
  const sound = ['zip/b', 4, undefined];
  expect(await outline(zip)).toEqual([['zip/a', 4, undefined], sound]);
  damage(zip);
  expect(await outline(zip)).toEqual([['zip/a', 0, expect.stringContaining('damaged')], sound]);
});

test('zips may be nested three deep', async () => {
  const three = zipSync({ a: zipSync({ b: zipSync({ c: LOG }) }) });
  expect(await outline(three)).toEqual([['zip/a/b/c', 4, undefined]]);
  expect(await outline(zipSync({ z: three }))).toEqual([
    ['zip/z/a/b', 0, 'zips may be nested at most 3 deep'],
  ]);
});

test('the archives in a zip share one allowance', async () => {
  const spool = () => {
    const parts = [];
    return { limit: LOG.length * 3, append: (bytes) => parts.push(bytes), close: () => new Blob(parts) };
  };
  const errors = async (members) =>
    (await unpack({ name: 'zip', handle: new Blob([zipSync(members)]) }, { ...blobHost, spool })).map(
      ({ error }) => error,
    );
  const packed = gzipSync(LOG);
  expect(await errors({ a: packed, b: packed })).toEqual([undefined, undefined]);
  expect(await errors({ a: packed, b: packed, c: packed })).toEqual([expect.stringContaining('the limit')]);
});
