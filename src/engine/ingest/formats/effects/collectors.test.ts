import { describe, expect, test } from 'vitest';
import { load } from '../../../../testing/load';
import { withoutCollector } from './collectors';

const TIME = '2026-01-01T10:00:09.123456789Z';
const REQUEST = '[01/Jan/2026:10:00:01 +0000] "POST /pay HTTP/1.1" 201 2 "-" "curl"';
const CSV =
  '2026-01-01 10:00:01.250 UTC,ann,shop,7,,6955b900.7,1,,,,0,LOG,00000,"statement: DELETE FROM t\nWHERE a = 1",,,,,,,,,psql';
const LOGS = {
  'access-combined': `10.0.0.1 - - ${REQUEST}`,
  envoy: '[2026-01-01T10:00:01.000Z] "POST /pay HTTP/1.1" 201 - 1 2 3 4 "-" "curl" "r1" "shop" "10.0.0.2:80"',
  postgresql: '2026-01-01 10:00:01 UTC [7] ann@shop LOG:  statement: DELETE FROM t\n\tWHERE a = 1',
  'postgresql-csv': CSV,
  agentgateway:
    '2026-01-01T10:00:01.000Z\tinfo\trequest gateway=g http.status=200 mcp.method=tools/call gen_ai.tool.name=pay',
};

describe.each(Object.entries(LOGS))('%s', (format, log) => {
  test.each([
    `${TIME} `,
    '[pod/web-1/app] ',
    `[pod/web-1/app] ${TIME} `,
    'web-1  | ',
    'Jan  1 10:00:09 host docker[12]: ',
    '2026-01-01T11:00:09+0100 host docker[12]: ',
    'logs/a.log.2.gz:',
    'a.log:12:',
  ])('reads the same after %j', async (prefix) => {
    const { source, events } = await load({ log: log.replace(/^/gm, prefix) });
    expect(source).toMatchObject({ format, rejected: 0 });
    expect(events).toEqual((await load({ log })).events);
  });

  test('reads the same with spaces at its end', async () => {
    expect((await load({ log: `${log}  \n` })).events).toEqual((await load({ log })).events);
  });
});

test.each(['2001:db8::1', 'my.logistics.test:80 10.0.0.1', 'web.log.test 10.0.0.1'])(
  '%s is no prefix',
  (start) => {
    expect(withoutCollector(`${start} - - ${REQUEST}`)).toBe(`${start} - - ${REQUEST}`);
  },
);

test("a prefix stays where it has the record's only time and process", async () => {
  const { events } = await load({ log: `${TIME} host postgres[12]: [3-1] LOG:  statement: DELETE FROM t` });
  expect(events).toMatchObject([{ timestamp: TIME, details: { session: '12' } }]);
});

test.each([
  ['Docker', (log) => ({ log: `${log}\n`, stream: 'stdout', time: TIME })],
  ['the journal', (MESSAGE) => ({ __CURSOR: 's=1', MESSAGE })],
])('an audit event is read inside a record of %s', async (_, wrap) => {
  const log = JSON.stringify({ auditID: 'a', verb: 'delete', requestURI: '/api/v1/nodes/n' });
  expect((await load({ log: JSON.stringify(wrap(log)) })).events).toEqual((await load({ log })).events);
});
