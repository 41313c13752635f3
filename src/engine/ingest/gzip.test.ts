import { constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { workflow } from '../../testing/workflow';

/** Stored, not compressed, so that one changed byte changes one letter. */
const member = (name) => gzipSync(jsonl(workflow(name)), { level: 0 });

function garbled(packed) {
  const copy = Buffer.from(packed);
  copy[copy.lastIndexOf('invoices/')] ^= 2;
  return copy;
}

test.each([
  ['its only member', [garbled(member('a'))]],
  ['its first member', [garbled(member('a')), member('b')]],
  ['its last member', [member('a'), garbled(member('b'))]],
  ['the member before padding', [garbled(member('a')), Buffer.alloc(512)]],
  ['the member before a cut', [garbled(member('a')), member('b').subarray(0, 300)]],
])('a gzip with a changed byte in %s is not read, and so accuses nobody', async (_where, members) => {
  const { source, chains } = await load({ log: Buffer.concat(members) });
  expect([source.error, chains]).toEqual([expect.stringContaining('checksum'), []]);
});

test.each([
  ['one member', [member('a')], 1],
  ['a member and a line end', [member('a'), Buffer.from('\r\n')], 1],
  ['a member and four zero bytes', [member('a'), Buffer.alloc(4)], 1],
  ['two members, padded to a block', [member('a'), member('b'), Buffer.alloc(512)], 2],
  ['an empty last member, and long padding', [member('a'), gzipSync(''), Buffer.alloc(300_000)], 1],
  ['an empty member among others', [member('a'), gzipSync(''), member('b')], 2],
  ['a member that spans several reads', [member('a'.repeat(70_000)), member('b')], 2],
])('a sound gzip of %s is read', async (_what, members, count) => {
  const { source, chains } = await load({ log: Buffer.concat(members) });
  expect([source.error, chains.map(({ verdict }) => verdict)]).toEqual([
    undefined,
    Array(count).fill('verified'),
  ]);
});

test.each([
  ['in its second member', [member('a'), member('b').subarray(0, 100)]],
  ['in the header of its second member', [member('a'), member('b').subarray(0, 6)]],
  ['after that header', [member('a'), member('b').subarray(0, 10)]],
  ['in its checksum', [member('a').subarray(0, -6)]],
  [
    'where its writer last flushed',
    [gzipSync(jsonl(workflow('a')), { finishFlush: constants.Z_SYNC_FLUSH })],
  ],
  ['in the header of its second member, and padded', [member('a'), Buffer.from([0x1f]), Buffer.alloc(512)]],
  ['by zeros before its second member', [member('a'), Buffer.alloc(300_000), member('b')]],
])('of a gzip that is cut off %s, what came before is read', async (_where, members) => {
  const { source } = await load({ log: Buffer.concat(members) });
  expect([source.error, source.events]).toEqual([expect.stringContaining('cut off'), 4]);
});

test('zeros in place of the end of a member are damage, and no padding', async () => {
  const { source } = await load({ log: Buffer.concat([member('a').subarray(0, -200), Buffer.alloc(512)]) });
  expect([source.error, source.events]).toEqual([expect.stringContaining('checksum'), 0]);
});
