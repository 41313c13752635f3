import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../../testing/load';
import { withoutSecrets } from './secrets';
import { readStatement } from './sql';

const TIME = '2026-01-01 10:00:01.250';
/** A bare string is a logged statement of process 7. */
const log = (...lines) =>
  lines
    .map((line) =>
      /^\[\d/.test(line) ? line : /^[A-Z]+: /.test(line) ? `[7] ${line}` : `[7] LOG:  statement: ${line}`,
    )
    .map((line) => `${TIME} UTC ${line}\n`)
    .join('');

async function writes(content) {
  const loaded = await load({ log: content });
  expect(loaded.source.problems).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded.events.filter(({ access }) => access === 'write');
}

describe('PostgreSQL logs', () => {
  it.each([
    `${TIME} UTC [7] ann@shop `,
    `${TIME} UTC [7] user=ann,db=shop `,
    '2026-01-01 11:00:01.250 CET [7]: db=shop,user=ann,app=psql,client=::1 ',
    `${TIME} UTC:10.0.0.1(5000):ann@shop:[7]:`,
  ])('reads the prefix %s', async (prefix) => {
    expect(await writes(`${prefix}LOG:  statement: DELETE FROM t\r\n\t  WHERE a = 1\r\n`)).toMatchObject([
      {
        timestamp: '2026-01-01T10:00:01.250Z',
        principal: 'ann',
        text: 'DELETE FROM t\n  WHERE a = 1',
        details: { database: 'shop' },
      },
    ]);
  });

  it('asks for the zone if the abbreviation is ambiguous', async () => {
    const files = { log: log('SELECT 1').replace('UTC', 'CST') };
    expect((await load(files)).source.problems[0].cause).toMatch(/“CST” is ambiguous; give the zone/);
    expect((await load(files, { zone: 'Asia/Shanghai' })).events[0].timestamp).toBe(
      '2026-01-01T02:00:01.250Z',
    );
  });

  const [A, B] = ['DELETE FROM a', 'DELETE FROM b'];
  const fails = (sql) => ['ERROR:  permission denied', `STATEMENT:  ${sql}`];
  const audit = (ids, command, sql, kind = 'WRITE') =>
    `LOG:  AUDIT: SESSION,${ids},${kind},${command},,,"${sql}",<not logged>`;
  const [BOTH, UNDONE, COPIED] = [`${A}; ${B}`, `BEGIN; ${A}; ROLLBACK`, 'CREATE TABLE c AS SELECT 1'];
  const BLOCK = `DO $$ BEGIN ${A}; END $$`;
  const [PREPARE, KEEP, DROP] = ['PREPARE TRANSACTION', 'COMMIT PREPARED', 'ROLLBACK PREPARED'].map(
    (words) => `${words} 'x'`,
  );
  const ATOMIC = `CREATE PROCEDURE p() BEGIN ATOMIC SELECT 1; ${B}; END`;
  const BOUND = 'INSERT INTO a VALUES ($1)';
  const afterRun = (error, ...context) => [
    `LOG:  execute s1: ${BOUND}`,
    `ERROR:  ${error}`,
    ...context.map((text) => `CONTEXT:  ${text}`),
    `STATEMENT:  ${BOUND}`,
  ];
  const triggered = [audit('1,1', 'DELETE', A), audit('1,2', 'DELETE', B)];
  const raises = (sql) => ['ERROR:  no', 'CONTEXT:  PL/pgSQL function f() line 1', `STATEMENT:  ${sql}`];
  // biome-ignore format: a table
  it.each([
    ['a string of two', [1, 2].map((id) => audit(`${id},1`, 'DELETE', BOTH)), ['applied']],
    ['a string of two, sent twice', [1, 2, 3, 4].map((id) => audit(`${id},1`, 'DELETE', BOTH)), ['applied', 'applied']],
    ['a string with one audited statement, sent twice', [1, 2].map((id) => audit(`${id},1`, 'DELETE', `${A}; SELECT 1`)), ['applied', 'applied']],
    ['a transaction in a string', ['BEGIN', 'DELETE', 'ROLLBACK'].map((command, n) => audit(`${n + 1},1`, command, UNDONE, n === 1 ? 'WRITE' : 'MISC')), ['refused']],
    ['a statement of two steps', [audit('1,1', 'SELECT', COPIED, 'READ'), audit('1,2', 'CREATE TABLE AS', COPIED, 'DDL')], ['applied']],
    ['a loop', [audit('1,1', 'DELETE', A), audit('1,2', 'DELETE', A)], ['applied', 'applied']],
    ['a trigger, then a duration', [...triggered, `LOG:  duration: 1.0 ms  statement: ${A}`], ['applied', 'applied']],
    ['a trigger that fails', [...triggered, ...raises(A)], ['refused', 'refused']],
    ['a trigger, then an error with no statement', [...triggered, 'ERROR:  no'], ['unknown', 'unknown']],
    ['a later statement that fails', [audit('1,1', 'DELETE', A), audit('2,1', 'DELETE', B), ...fails(B)], ['applied', 'refused']],
    ['a block that fails', [audit('1,1', 'DELETE', A), ...raises(BLOCK)], ['refused', 'refused']],
    ['a logged block that fails', [BLOCK, audit('1,1', 'DELETE', A), ...raises(BLOCK)], ['refused', 'refused']],
    ['a function that fails', [audit('1,1', 'DELETE', A), ...raises('SELECT f()')], ['unknown']],
    ['a later read that fails', [audit('1,1', 'DELETE', A), ...fails('SELECT 1')], ['applied']],
    ['a plan', [audit('1,1', 'DELETE', `EXPLAIN ${A}`)], []],
    ['a plan that is run', [audit('1,1', 'DELETE', `EXPLAIN ANALYZE ${A}`)], ['applied']],
    ['a signal, which no rollback takes back', ['BEGIN', 'SELECT pg_terminate_backend(9)', 'ROLLBACK'], ['applied']],
    ['a large object, which a rollback restores', ['BEGIN', 'SELECT lo_unlink(9)', 'ROLLBACK'], ['refused']],
    ['a signal and a delete, rolled back', ['BEGIN', `${A}; SELECT pg_cancel_backend(9)`, 'ROLLBACK'], ['unknown']],
    ['a commit', ['BEGIN', A, 'COMMIT'], ['applied']],
    ['a rollback', ['BEGIN', A, 'ROLLBACK', B], ['refused', 'applied']],
    ['a rollback in one string', [`BEGIN; ${A}; ROLLBACK;`], ['refused']],
    ["another session's rollback", ['BEGIN', A, '[8] LOG:  statement: ROLLBACK', 'COMMIT'], ['applied']],
    ['a savepoint', ['BEGIN', A, 'SAVEPOINT s', B, 'ROLLBACK TO SAVEPOINT s', 'COMMIT'], ['applied', 'refused']],
    ['a name that two savepoints have', ['BEGIN', 'SAVEPOINT s', A, 'SAVEPOINT s', B, 'ROLLBACK TO s', 'COMMIT'], ['applied', 'refused']],
    ['the release of the inner one', ['BEGIN', 'SAVEPOINT s', A, 'SAVEPOINT s', B, 'RELEASE s', 'ROLLBACK TO s', 'COMMIT'], ['refused', 'refused']],
    ['a savepoint that is used twice', ['BEGIN', A, 'SAVEPOINT s', B, 'ROLLBACK TO s', B, 'ROLLBACK TO s', 'COMMIT'], ['applied', 'refused', 'refused']],
    ['a prepared transaction', ['BEGIN', A, PREPARE, KEEP], ['applied']],
    ['a prepared transaction that is rolled back', ['BEGIN', A, PREPARE, B, DROP], ['refused', 'applied']],
    ['a rollback while a prepared transaction waits', ['BEGIN', A, PREPARE, B, 'BEGIN', A, 'ROLLBACK', KEEP], ['applied', 'applied', 'refused']],
    ['a commit while a prepared transaction waits', ['BEGIN', A, PREPARE, 'BEGIN', B, 'COMMIT'], ['unknown', 'applied']],
    ['the end of another prepared transaction', ['BEGIN', A, PREPARE, "COMMIT PREPARED 'y'"], ['unknown']],
    ['a name that is prepared again', ['BEGIN', A, PREPARE, 'BEGIN', B, PREPARE, KEEP], ['unknown', 'applied']],
    ['a prepared transaction that cannot be ended', ['BEGIN', A, PREPARE, DROP, ...fails(DROP)], ['unknown']],
    ['a transaction that cannot be prepared', ['BEGIN', A, PREPARE, ...fails(PREPARE), B], ['refused', 'applied']],
    ['a failed transaction that is prepared', ['BEGIN', A, ...fails('SELECT 1'), PREPARE, B], ['refused', 'applied']],
    ["a routine's END, which is no commit", ['BEGIN', A, ATOMIC, 'ROLLBACK'], ['refused', 'refused']],
    ['an END after a routine', ['BEGIN', A, `${ATOMIC}; END`], ['applied', 'applied']],
    ["a bad value for a statement's next run", afterRun('invalid input', "unnamed portal parameter $1 = '...'"), ['applied', 'refused']],
    ['a bad value for a named portal', afterRun('invalid input', 'JSON data, line 1: x\n\tportal "p" parameter $1'), ['applied', 'refused']],
    ["too few values for a statement's next run", afterRun('bind message supplies 0 parameters'), ['applied', 'refused']],
    ['an error of the run itself, with its values', afterRun('duplicate key', "unnamed portal with parameters: $1 = '1'"), ['refused']],
    ['a savepoint in the string that begins', ['BEGIN; SAVEPOINT s', A, 'ROLLBACK'], ['refused']],
    ['a savepoint in the string that begins, and a commit', ['BEGIN; SAVEPOINT s', A, 'COMMIT'], ['applied']],
    ['no commit', ['BEGIN', A], ['unknown']],
    ['an error', [A, ...fails(A)], ['refused']],
    ['an error of a statement that was not logged', [A, ...fails(B)], ['applied', 'refused']],
    ['an error with no statement', [A, 'ERROR:  deadlock detected'], ['unknown']],
    ['a commit after an error', ['BEGIN', A, B, ...fails(B), 'COMMIT'], ['refused', 'refused']],
    ['a commit that fails', ['BEGIN', A, 'COMMIT', ...fails('COMMIT')], ['refused']],
    ['a commit that begins the next', ['BEGIN', A, 'COMMIT; BEGIN', B, 'ROLLBACK'], ['applied', 'refused']],
    ['a chained commit', ['BEGIN', A, 'COMMIT AND CHAIN', B, 'ROLLBACK'], ['applied', 'refused']],
    ['a commit that chains nothing', ['BEGIN', A, 'COMMIT AND NO CHAIN', B, 'ROLLBACK'], ['applied', 'applied']],
    ['an error after a commit in one string', [`${A}; COMMIT; SELECT 1/0`, ...fails(`${A}; COMMIT; SELECT 1/0`)], ['unknown']],
    ['an error before any commit in one string', [`${A}; SELECT 1/0`, ...fails(`${A}; SELECT 1/0`)], ['refused']],
    ['writes on both sides of a rollback', [`BEGIN; ${A}; ROLLBACK; ${B}`], ['unknown']],
    ['a procedure that fails, and may have committed', ['CALL p()', ...fails('CALL p()')], ['unknown']],
    ['a prepared statement', ['parse', 'bind', 'execute'].map((step) => `LOG:  duration: 0.1 ms  ${step} <unnamed>: ${A}`), ['applied']],
    ['one run logged in three ways', [A, `LOG:  AUDIT: SESSION,1,1,WRITE,DELETE,TABLE,public.a,${A},<none>`, `LOG:  AUDIT: OBJECT,1,1,WRITE,DELETE,TABLE,public.a,${A},<none>`, `LOG:  duration: 1.0 ms  statement: ${A}`], ['applied']],
    ['two audited runs', [1, 2].map((id) => `LOG:  AUDIT: SESSION,${id},1,WRITE,DELETE,,,${A},<none>`), ['applied', 'applied']],
  ])('follows %s', async (_name, lines, results) => {
    expect((await writes(log(...lines))).map(({ result }) => result)).toEqual(results);
  });

  it('keeps every logged statement, in whatever order sessions begin, fail and end', async () => {
    const step = fc.constantFrom('BEGIN', 'COMMIT', 'ROLLBACK', 'SAVEPOINT s', 'ROLLBACK TO s', A, undefined);
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), step), { maxLength: 30 }),
        async (steps) => {
          const lines = steps.map(
            ([pid, sql]) => `[${pid}] ${sql ? `LOG:  statement: ${sql}` : 'ERROR:  failed'}`,
          );
          const { events } = await load({ log: log(B, ...lines) });
          expect(events.map(({ text }) => text)).toEqual([B, ...steps.flatMap(([, sql]) => sql ?? [])]);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });

  it.each([
    ['6955b900.8', 'applied'],
    ['6955b900.7', 'refused'],
  ])('tells sessions apart by a bare id, such as %s', async (id, result) => {
    const content = log('BEGIN', `[8] LOG:  statement: ${A}`, 'ROLLBACK')
      .replaceAll('[7]', '6955b900.7')
      .replace('[8]', id);
    expect(await writes(content)).toMatchObject([{ result }]);
  });

  it('tells parameters apart without keeping them', async () => {
    const run = (value) => [
      'LOG:  execute s1: INSERT INTO t VALUES ($1)',
      `DETAIL:  parameters: $1 = '${value}'`,
    ];
    const events = await writes(log(...run('hunter2'), ...run('other'), ...run('hunter2')));
    expect(events.map(({ args_digest }) => args_digest === events[0].args_digest)).toEqual([
      true,
      false,
      true,
    ]);
    expect(JSON.stringify(events)).not.toContain('hunter2');
  });

  const row = (level, message, query = '') =>
    `${TIME} UTC,"ann","shop",7,"[local]",6955b900.7,1,"DELETE",${TIME} UTC,3/4,0,${level},00000,"${message}",,,,,,"${query}",,,"psql"\n`;

  it('reads CSV records of several lines, and takes up again after one that is cut off', async () => {
    const sql = 'DELETE FROM ""T""\n\nWHERE a = 1';
    const cut = `${row('LOG', `statement: ${A}`).slice(0, -30)}\n`;
    const { source, events } = await load({
      log: cut + row('LOG', `statement: ${sql}`) + row('ERROR', 'denied', sql),
    });
    expect(source).toMatchObject({ format: 'postgresql-csv', records: 3, rejected: 1 });
    expect(events).toMatchObject([
      { text: 'DELETE FROM "T"\n\nWHERE a = 1', target: '"T"', result: 'refused' },
    ]);
  });

  it.each([
    ['BIND', ['applied', 'refused']],
    ['PARSE', ['applied', 'refused']],
    ['INSERT', ['refused']],
  ])('takes an error in the step %s, after a run of the same text, as %j', async (ps, results) => {
    const ran = `execute s1: ${BOUND}`;
    const csv = row('LOG', ran) + row('ERROR', 'value too long', BOUND).replace('DELETE', ps);
    const json = jsonl([
      { pid: 7, error_severity: 'LOG', message: ran },
      { pid: 7, error_severity: 'ERROR', message: 'value too long', statement: BOUND, ps },
    ]);
    for (const content of [csv, json])
      expect((await writes(content)).map(({ result }) => result)).toEqual(results);
  });

  it('reads the JSON log', async () => {
    const record = {
      timestamp: `${TIME} UTC`,
      user: 'ann',
      pid: 7,
      error_severity: 'LOG',
      message: `statement: ${A}`,
    };
    expect(await writes(jsonl([record]))).toMatchObject([{ source_format: 'postgresql-json', target: 'a' }]);
  });
});

describe('statements', () => {
  it.each([
    ["SELECT 'a; DELETE FROM t' FROM u", 'SELECT', false, 'u'],
    ['/* DROP TABLE x */ select 1 from u for update', 'SELECT', false, 'u'],
    ['WITH d AS (UPDATE t SET a = 1 RETURNING a) SELECT * FROM d', 'UPDATE', true, 't'],
    ['VACUUM FULL ANALYZE s.t', 'VACUUM', true, 's.t'],
    ['VACUUM FULL', 'VACUUM', true, undefined],
    ['REINDEX (VERBOSE) TABLE CONCURRENTLY t', 'REINDEX', true, 't'],
    ['SELECT pg_catalog.pg_terminate_backend(pid) FROM a', 'SELECT', true, 'pg_terminate_backend'],
    ["SELECT 'pg_terminate_backend(1)', pg_backend_pid() FROM a", 'SELECT', false, 'a'],
    ["SELECT setval('s', 1)", 'SELECT', true, 'setval'],
    ["COPY t TO '/tmp/t.csv'", 'COPY', true, 't'],
    ['EXPLAIN DELETE FROM t', 'EXPLAIN', false, undefined],
    ['EXPLAIN ANALYZE DELETE FROM t', 'DELETE', true, 't'],
    ['EXPLAIN (ANALYZE) CREATE TABLE c AS SELECT * FROM t', 'CREATE', true, 'c'],
    ['EXPLAIN CREATE TABLE c AS SELECT * FROM t', 'EXPLAIN', false, undefined],
    ['EXPLAIN ANALYZE SELECT * INTO c FROM t', 'SELECT INTO', true, 'c'],
    ['EXPLAIN ANALYZE SELECT * FROM t', 'EXPLAIN', false, 't'],
    ['WITH n AS (SELECT * FROM t) SELECT * INTO c FROM n', 'SELECT INTO', true, 'c'],
    ['WITH n AS (SELECT * FROM t) SELECT * FROM n', 'SELECT', false, 't'],
    ['/* a /* b */ SELECT 1 */ DELETE FROM t', 'DELETE', true, 't'],
    ["/* a /* b */ DELETE FROM t; it's old */ SELECT 1 FROM u", 'SELECT', false, 'u'],
    ["SELECT '/*' /* a */; DELETE FROM t /* b */", 'DELETE', true, 't'],
    ['CREATE PROCEDURE p() BEGIN ATOMIC SELECT 1; DELETE FROM t; END', 'CREATE', true, 'p'],
    ['CREATE PROCEDURE p() BEGIN ATOMIC SELECT 1; END; DELETE FROM t', 'DELETE', true, 't'],
    ['CREATE PROCEDURE p() BEGIN ATOMIC END; DELETE FROM t', 'DELETE', true, 't'],
    ['CREATE RULE r AS ON INSERT TO u DO (SELECT 1; DELETE FROM t)', 'CREATE', true, undefined],
    ['CREATE RULE r AS ON INSERT TO u DO (SELECT 1; SELECT 2); DELETE FROM t', 'DELETE', true, 't'],
    ['CREATE TABLE "a(" (b int); DELETE FROM t', 'DELETE', true, 't'],
    ['SELECT 1; DROP TABLE IF EXISTS s.t', 'DROP', true, 's.t'],
    ['SELECT * INTO copy FROM t', 'SELECT INTO', true, 'copy'],
    ['COPY t (a, b) FROM STDIN', 'COPY', true, 't'],
    ['COPY (SELECT a FROM t) TO STDOUT', 'COPY', false, 't'],
    ['COPY (DELETE FROM t RETURNING a) TO STDOUT', 'DELETE', true, 't'],
    ['INSERT INTO a VALUES (1); DROP TABLE b', 'DROP', true, 'b'],
  ])('reads %s', (sql, verb, isWrite, target) => {
    expect(readStatement(sql)).toMatchObject({ verb, writes: isWrite, target });
  });

  it.each([
    ['DROP TABLE a, s.b, "c" CASCADE', 'a', ['s.b', '"c"']],
    ['TRUNCATE a *, ONLY b', 'a', ['b']],
    ['DROP FUNCTION f(a, b)', 'f', undefined],
    ['WITH n AS (INSERT INTO a SELECT * FROM t) DELETE FROM t', 't', ['a']],
  ])('finds all that %s changes', (sql, target, otherTargets) => {
    expect(readStatement(sql)).toMatchObject({ privilege: 'delete', target, otherTargets });
  });

  it.each([
    ["ALTER ROLE a PASSWORD 'it''s'", "ALTER ROLE a PASSWORD '…'"],
    ["SELECT dblink('host=h password=p x=1')", "SELECT dblink('host=h password=… x=1')"],
    ["CONNECTION 'postgres://u:p@h/d'", "CONNECTION 'postgres://u:…@h/d'"],
    ['SELECT password FROM users', 'SELECT password FROM users'],
  ])('masks %s', (sql, masked) => {
    expect(withoutSecrets(sql)).toBe(masked);
  });
});

it.each([
  ['password', ' '],
  ['', '://a:'],
  ['', 'password $a$b$ '],
])('looking for secrets after %j in a long run of %j is quick', (start, unit) => {
  const began = performance.now();
  withoutSecrets(start + unit.repeat(100000));
  expect(performance.now() - began).toBeLessThan(2000);
});
