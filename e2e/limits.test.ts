import { spawnSync } from 'node:child_process';
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../src/engine/model/limits';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { CLI, scratch } from './support/cli';

const MIB = 1024 * 1024;
const LOG = jsonl(workflow());

/** Ends the command once it holds 1 GiB or has computed for 30 s. Processor time does not depend on other load. */
const CAP = `
  const { Worker, isMainThread } = require('node:worker_threads');
  if (isMainThread) new Worker(\`setInterval(() => {
    const { maxRSS, userCPUTime } = process.resourceUsage();
    if (maxRSS > 2 ** 20 || userCPUTime > 30e6) process.kill(process.pid, 'SIGKILL');
  }, 10)\`, { eval: true, execArgv: [] }).unref();`;

/** Checks a file beside a sound one, under the cap. */
function check(content, grow = (_path) => {}) {
  const { folder, paths } = scratch({ 'cap.cjs': CAP, given: content, sound: jsonl(workflow('sound')) });
  onTestFinished(() => rmSync(folder, { recursive: true }));
  grow(paths[1]);
  const args = ['--require', paths[0], CLI, 'check', 'given', 'sound'];
  const { status, signal, stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  expect(signal, 'it stays under the cap').toBeNull();
  return { status, stdout };
}

function expectRefusal({ status, stdout }, cause) {
  expect(stdout.replace(/\s+/g, ' ')).toContain(cause);
  expect(stdout).toMatch(/[1-9] chains?/);
  expect(status).toBe(3);
}

const withField = (json) => LOG.replace('{', `{"extra":${json},`);
const nested = (depth) => withField('['.repeat(depth) + ']'.repeat(depth));

test.each([
  ['a line of 13 MB', () => withField(`"${'é\\n '.repeat(2_600_000)}"`)],
  ['nesting within the limit', () => nested(LIMITS.nesting - 2)],
  ['a gzip that expands a thousandfold', () => gzipSync(withField(`"${'a'.repeat(20 * MIB)}"`))],
  [
    'a zip of many files',
    () => zipSync({ ...Array.from({ length: 200 }, (_, n) => Buffer.from(jsonl(workflow(`w${n}`)))) }),
  ],
])('%s loads', (_, content) => {
  expect(check(content()).status).toBe(0);
});

test('a file past the limit is refused unread', () => {
  const result = check(LOG, (path) => truncateSync(path, LIMITS.fileBytes + 1));
  expectRefusal(result, 'larger than the limit of 16 GiB');
});

test.each([
  ['first', ''],
  ['after sound records', LOG],
])('a line past the limit is refused, %s', (_, before) => {
  const result = check(`${before}{"extra":"`, (path) => {
    while (statSync(path).size < LIMITS.recordBytes + 8 * MIB)
      appendFileSync(path, Buffer.alloc(8 * MIB, 'a'));
  });
  expectRefusal(result, 'longer than the limit of 128 MiB');
});

test('nesting past the limit costs that record', () => {
  expectRefusal(check(nested(1_000_000)), 'nested deeper than the limit of 512');
});

const bomb = () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(16 * MIB, '\n'))));

test.each([
  ['a gzip of 16 GiB', bomb],
  ['a zip of such gzips', () => zipSync({ a: bomb(), b: bomb() }, { level: 0 })],
  [
    'a zip that declares 6 GiB',
    () => {
      const zip = Buffer.from(zipSync({ a: Buffer.from(LOG), b: Buffer.from(LOG) }));
      for (const entry of [zip.indexOf('PK\x01\x02'), zip.lastIndexOf('PK\x01\x02')])
        zip.writeUInt32LE(3072 * MIB, entry + 24);
      return zip;
    },
  ],
])('%s is refused without being held', (_, content) => {
  expectRefusal(check(content()), 'unpacks to more than the limit of 4 GiB');
});

test('a zip of too many files is refused', () => {
  const zip = zipSync({ ...Array(LIMITS.zipMembers + 1).fill(new Uint8Array(1)) }, { level: 0 });
  expectRefusal(check(zip), 'more than the limit of 20,000 files');
});

test('a Parquet row group of too many rows is refused', () => {
  const data = new Int32Array(LIMITS.parquetGroupRows + 1);
  const columnData = [{ name: 'n', data, type: 'INT32', nullable: false, encoding: 'PLAIN' }];
  const file = parquetWriteBuffer({ columnData, rowGroupSize: data.length, statistics: false });
  expectRefusal(check(Buffer.from(file)), 'more than the limit of 5,000,000 rows');
});
