import { describe, expect, test } from 'vitest';
import { Analysis } from '../engine/checks/analysis';
import { PROFILES } from '../engine/model/words';
import { testDatabase } from '../testing/duckdb';
import { judge } from '../testing/load';
import { workflow } from '../testing/workflow';
import { exportQuery, runQuery } from './console';
import { countEvents, pageEvents } from './event-search';
import { HUNTS } from './hunts';
import { locate } from './locate';
import { Mirror } from './mirror';

const database = await testDatabase();
const mirror = new Mirror(database);
const { signal } = new AbortController();
const query = (analysis, sql) => mirror.with(analysis, () => runQuery(database, sql, signal));
const rows = async (analysis, sql) => (await query(analysis, sql)).rows;

const START = Date.UTC(2026, 0, 1);
const HOSTILE = "o'brien\0'); DROP VIEW events; -- 美咲";
const EVENTS = [
  ...workflow('b', { effect: { target: 'elsewhere', region: 'EU-West' } }, START + 1000),
  ...workflow('a', { all: { principal: HOSTILE }, decision: { expires_at: '9999-12-31T23:59:59Z' } }),
  ...workflow(
    'c',
    { decision: null, tool: { timestamp: '2026-01-01T02:00:02.200001999+02:00' } },
    START + 2000,
  ),
  workflow('a', { all: { principal: HOSTILE } })[0],
  { event_id: 'stray', stage: 'effect', source_format: 'audit', vocabulary: 'audit', operation: 'DELETE' },
];
const { analysis, summary, chains } = judge(EVENTS);

describe('the tables', () => {
  test('count what the status line counts, and records adds the repeats', async () => {
    const counts = ['events', 'records', 'chains', 'findings', 'sources'].map(
      (name) => `(SELECT count(*) FROM ${name})`,
    );
    expect((await rows(analysis, `SELECT ${counts}`))[0].map(Number)).toEqual([summary.events, 13, 3, 1, 1]);
  });

  test('give each row its file, line and chain', async () => {
    const { id } = chains.find(({ verdict }) => verdict === 'violated');
    expect(await rows(analysis, 'SELECT rule, expected, actual, file, line, chain_id FROM findings')).toEqual(
      [['target-binding', 'invoices/b', 'elsewhere', 'events', '4', id]],
    );
    expect(
      await rows(analysis, `SELECT list(line ORDER BY seq) FROM events WHERE chain_id = '${id}'`),
    ).toEqual([['[1, 2, 3, 4]']]);
    expect(await rows(analysis, 'SELECT verdict, violated, missing, faults, line FROM chains')).toEqual([
      ['verified', '[]', '[]', '[F5]', '7'],
      ['violated', '[target-binding]', '[]', '[]', '3'],
      ['unverifiable', '[]', '[decision]', '[F1]', '10'],
    ]);
  });

  test('keep hostile text, far times and absent values as they are', async () => {
    expect(
      await rows(
        analysis,
        "SELECT principal, expires_at, capabilities, mode FROM events WHERE event_id = 'a-decision'",
      ),
    ).toEqual([[HOSTILE, '9999-12-31T23:59:59.000Z', '[pay]', null]]);
    expect(
      await rows(
        analysis,
        "SELECT timestamp, chain_id IS NULL FROM events WHERE event_id IN ('c-tool', 'stray')",
      ),
    ).toEqual([
      ['2026-01-01T00:00:02.200001Z', 'false'],
      [null, 'true'],
    ]);
  });

  test('hold columns with many values across chunks', async () => {
    const event = (n) => ({
      event_id: `é${n}`,
      stage: 'decision',
      delegation_depth: n,
      capabilities: n % 2 ? [`é${n}`, 'x'] : null,
    });
    const many = judge(
      Array.from({ length: 600 }, (_, n) => event(n)).concat(
        Array.from({ length: 16_000 }, (_, n) => ({ event_id: `p${n}`, stage: 'prompt' })),
      ),
    ).analysis;
    const sql = `SELECT count(DISTINCT event_id), sum(delegation_depth), count(*) FILTER (capabilities[1] = event_id) FROM events`;
    expect(await rows(many, sql)).toEqual([['16600', '179700', '300']]);
  });

  test('follow the profile without loading the events again', async () => {
    const steady = Array.from({ length: 30 }, (_, n) =>
      workflow(`s${n}`, {}, START + (n + 1) * 60_000),
    ).flat();
    const { recorded } = judge([...EVENTS, ...steady]).analysis;
    await rows(new Analysis(recorded), 'SELECT 1');
    // Compressed, as a large case would be.
    await database.run('CHECKPOINT');
    database.inserted.length = 0;
    for (const profile of PROFILES) {
      const now = new Analysis(recorded, profile);
      const expected = (id) => {
        const chain = now.chains.chainOf[recorded.column('event_id').indexOf(recorded.strings.find(id))];
        return chain < 0 ? null : now.chainId(chain);
      };
      for (const [id, chain] of await rows(now, 'SELECT event_id, chain_id FROM events'))
        expect(chain).toBe(expected(id));
    }
    expect(database.inserted).toContain('moves');
    expect(database.inserted).not.toContain('records');
  });

  test.each(HUNTS)('answer the hunt $name, also with no events', async ({ sql }) => {
    expect((await query(analysis, sql)).columns.length).toBeGreaterThan(1);
    expect(await rows(judge([]).analysis, sql)).toEqual([]);
  });
});

describe('the console', () => {
  test.each([
    'DROP VIEW events',
    'DELETE FROM store.records',
    'SELECT 1; DROP VIEW events',
    'COMMIT',
    'SET lock_configuration = false',
    'CREATE TABLE t AS SELECT 1',
  ])('refuses %s', async (sql) => {
    await expect(rows(analysis, sql)).rejects.toThrow(/read-only/);
    expect(await rows(analysis, 'SELECT count(*) FROM events; -- still there')).toEqual([['12']]);
  });

  test('spells values by their type, and keeps order and twin names', async () => {
    const sql = `SELECT 1.5 AS n, sum(9007199254740993) AS n, INTERVAL 90 SECOND, {'a': [1]}, DATE '2026-01-02', '''', NULL`;
    const result = await query(analysis, sql);
    expect(result.rows).toEqual([
      ['1.5', '9007199254740993', '00:01:30', "{'a': [1]}", '2026-01-02', "'", null],
    ]);
    expect(result.columns.map(({ isNumber }) => isNumber).slice(0, 4)).toEqual([true, true, false, false]);
    expect((await rows(analysis, 'DESCRIBE sources'))[0][0]).toBe('file');
  });

  test('cuts what it shows, and exports all', async () => {
    const sql = "SELECT -i AS n, '=' || i AS text FROM range(10001) t(i) ORDER BY i DESC";
    const shown = await query(analysis, sql);
    expect([shown.rows.length, shown.isCut, shown.rows[0]]).toEqual([10_000, true, ['-10000', '=10000']]);
    const lines = (await (await exportQuery(database, sql, signal)).text()).trimEnd().split('\r\n');
    expect([lines.length, lines[1]]).toEqual([10_002, `-10000,"'=10000"`]);
  });

  test('names a mistake without quoting its own wrapping', async () => {
    const { message } = await rows(analysis, 'SELECT targit FROM events').catch((error) => error);
    expect(message).toContain('targit');
    expect(message).not.toContain('query(');
  });

  test('finds the chain of a row by any of its keys', () => {
    const violated = chains.find(({ verdict }) => verdict === 'violated');
    const [{ key }] = violated.events.effect;
    for (const cells of [{ seq: '8' }, { event_id: 'b-effect' }, { file: 'events', line: '4' }])
      expect(locate(analysis, cells)).toEqual({ chain: key, event: key });
    expect(locate(analysis, { chain_id: violated.id }).chain).toBe(violated.id);
    expect(locate(analysis, { event_id: 'stray' })).toEqual({ event: expect.any(String) });
    expect(locate(analysis, { chain_id: 'none', seq: '99' })).toEqual({});
  });
});

describe('the event list', () => {
  const search = (changes, start = 0, of = analysis) =>
    mirror.with(of, async (loaded) => {
      const filter = { text: '', chosen: {}, ...changes };
      const ids = (await pageEvents(database, loaded, filter, start, 50)).map(({ eventId }) => eventId);
      return { ids, ...(await countEvents(database, loaded, filter)) };
    });

  test('is in time order, with counts for each facet', async () => {
    const { ids, total, facets } = await search({}, 9);
    expect([total, ids]).toEqual([12, ['c-tool', 'c-effect', 'stray']]);
    expect(facets.find(({ facet }) => facet === 'operation').values).toEqual([
      { value: 'invoice.pay', count: 8 },
      { value: 'DELETE', count: 1 },
    ]);
  });

  test.each([
    [{ text: 'eu-w' }, ['b-effect']],
    [{ text: 'eu-wx' }, []],
    [{ text: 'ledg' }, ['a-effect', 'b-effect', 'c-effect']],
    [{ text: 'ledger', range: [START + 300, START + 1300] }, ['a-effect', 'b-effect']],
    [{ range: [START + 1000, START + 1100] }, ['b-prompt', 'b-decision']],
    [{ chosen: { chain: 'unclaimed' } }, ['stray']],
    [{ chosen: { principal: HOSTILE, stage: 'tool' } }, ['a-tool']],
    [{ chosen: { component: 'gone' } }, []],
  ])('is filtered by %j', async (filter, ids) => {
    expect(await search(filter)).toMatchObject({ ids, total: ids.length });
  });

  test('is empty for a case with no events', async () => {
    expect(await search({}, 0, judge([]).analysis)).toEqual({ ids: [], total: 0, facets: [] });
  });
});
