import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { afterAll, describe, expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { workflow } from '../../testing/workflow';
import { parquetFile } from '../report/parquet';

const folder = mkdtempSync(join(tmpdir(), 'tracebind-'));
afterAll(() => rmSync(folder, { recursive: true }));
const settings = { autoinstall_known_extensions: 'false', threads: '1' };
const duckdb = await (await DuckDBInstance.create(':memory:', settings)).connect();
const ask = async (sql) => (await duckdb.runAndReadAll(sql)).getRowObjectsJson();

async function ours(events) {
  const loaded = await load({ 'in.jsonl': jsonl(events) });
  const bytes = Buffer.concat([...parquetFile(loaded.evidence.table)]);
  const path = join(folder, 'ours.parquet');
  writeFileSync(path, bytes);
  return { ...loaded, bytes, path };
}

async function theirs(select, options = '') {
  const path = join(folder, 'theirs.parquet');
  await duckdb.run(`COPY (${select}) TO '${path}' (FORMAT parquet ${options})`);
  return readFileSync(path);
}

const EVENTS = [
  ...workflow('a', {
    decision: { target_aliases: [], expires_at: '9999-12-31T23:59:59Z', delegation_depth: 0 },
    tool: {
      timestamp: '2026-01-01T02:00:00.200000007+02:00',
      capabilities: ['pay', '支払う'],
      delegation_depth: 0,
      region: 'eu',
      labels: { retry: 0.5, none: null },
      unknown_fields: 'a field of that name',
    },
  }),
  ...workflow('b', { effect: { target: 'elsewhere', timestamp: undefined } }, Date.UTC(2026, 0, 2)),
];

describe('what we write', () => {
  test('native DuckDB reads with its types and nanoseconds', async () => {
    const { path } = await ours(EVENTS);
    expect(
      await ask(`SELECT epoch_ns(timestamp)::VARCHAR AS ns, capabilities, delegation_depth::INT AS depth,
        unknown_fields->>'$.labels.retry' AS retry, origin FROM '${path}' WHERE event_id = 'a-tool'`),
    ).toEqual([
      { ns: '1767225600200000007', capabilities: ['pay', '支払う'], depth: 0, retry: '0.5', origin: null },
    ]);
    expect(
      await ask(
        `SELECT epoch(expires_at) AS at, target_aliases FROM '${path}' WHERE event_id = 'a-decision'`,
      ),
    ).toEqual([{ at: 253402300799, target_aliases: [] }]);
  });

  test('reads back as the same events, also after DuckDB has rewritten it', async () => {
    const { bytes, events, path } = await ours(EVENTS);
    expect((await load({ plain: bytes })).events).toEqual(events);
    const again = await load({ rewritten: await theirs(`FROM '${path}'`) });
    expect(again.events).toEqual(events);
    expect(again.summary.violated).toBe(2);
  });

  test('keeps witnesses, and times that no 64-bit unit holds', async () => {
    const [tool] = workflow('w', { prompt: null, decision: null, all: { source_format: 'mcp' } });
    const witness = { ...tool, event_id: 'w-model', witness: 'model' };
    const { bytes, events } = await ours([
      { ...tool, witness: 'server', witnesses: [witness], ended_at: '9000-01-01T00:00:00.000000001Z' },
    ]);
    expect(events[0].witnesses).toHaveLength(1);
    expect((await load({ file: bytes })).events).toEqual(events);
  });

  test('spans row groups', async () => {
    const { path } = await ours(
      Array.from({ length: 50_001 }, (_, id) => ({ event_id: `e${id}`, stage: 'prompt' })),
    );
    expect(await ask(`SELECT count(DISTINCT event_id)::INT AS n FROM '${path}'`)).toEqual([{ n: 50_001 }]);
  });

  test('is a valid file with no events', async () => {
    expect(await ask(`SELECT event_id FROM '${(await ours([])).path}'`)).toEqual([]);
  });
});

describe('what native DuckDB writes', () => {
  const ROWS = `SELECT 'e' || i AS event_id, CASE WHEN i = 2500 THEN 'tol' ELSE 'tool' END AS stage,
    make_timestamp_ns(1767225600000000001 + i) AS timestamp, TIMESTAMPTZ '2026-01-01 02:00:00.000001+02' AS ended_at,
    ['pay', 'é'] AS capabilities, 2::BIGINT AS delegation_depth, NULL::VARCHAR AS target,
    9007199254740993 AS big, {'n': 1::BIGINT, 'tags': ['x']} AS labels, '\\xFF\\x00'::BLOB AS raw
    FROM range(5000) t(i)`;

  test.each(['uncompressed', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4_raw'])(
    'is read under %s',
    async (codec) => {
      const { events, source } = await load({
        log: await theirs(ROWS, `, CODEC '${codec}', ROW_GROUP_SIZE 2048`),
      });
      expect(source).toMatchObject({
        format: 'contract',
        records: 5000,
        events: 4999,
        problems: [{ line: 2501 }],
      });
      expect(events[0]).toEqual({
        schema_version: '1',
        event_id: 'e0',
        stage: 'tool',
        timestamp: '2026-01-01T00:00:00.000000001Z',
        ended_at: '2026-01-01T00:00:00.000001Z',
        capabilities: ['pay', 'é'],
        delegation_depth: 2,
        big: '9007199254740993',
        labels: { n: 1, tags: ['x'] },
        raw: 'ff00',
      });
    },
  );

  test('says so if it is cut off, and the other files load', async () => {
    const bytes = await theirs(ROWS);
    const { sources, summary } = await load({ cut: bytes.subarray(0, -100), whole: jsonl(workflow()) });
    expect(sources[0].error).toMatch(/Parquet data is damaged or cut off/);
    expect(summary.verified).toBe(1);
  });
});

test('a run that is longer than its page is damage, and one that fills it is not', () => {
  const decode = (...bytes) => {
    const page = new Array(3);
    readRleBitPackedHybrid(
      { view: new DataView(Uint8Array.from(bytes).buffer), offset: 0 },
      1,
      page,
      bytes.length,
    );
    return page;
  };
  expect(decode(3 << 1, 1)).toEqual([1, 1, 1]);
  expect(() => decode(0x80, 0x80, 0x80, 0x01, 1)).toThrow('impossible length');
});
