import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';

const UUID = '0f8fad5b-d9cb-469f-a165-70867728950e';
const PARENT = `00-${'a1'.repeat(16)}-${'b2'.repeat(8)}-01`;
const TRACED = { trace_id: 'a1'.repeat(16), parent_id: 'b2'.repeat(8) };
const START = '10.0.0.1 - ann [01/Jan/2026:12:00:01 +0200] "POST /pay?token=hunter2 HTTP/1.1"';
const COMBINED = `${START} 201 - "https://a.test/?key=hunter2" "a \\"b\\""`;
const ENVOY = '[2026-01-01T10:00:01.000Z] "POST /pay HTTP/2" 201 -';
const QUOTED = `0 2 3 2 "10.0.0.1" "curl/8" "${UUID}" "api.test" "10.0.0.2:80"`;
const HOSTED = { target: 'api.test/pay', request_id: UUID };

describe('access logs', () => {
  // biome-ignore format: a table
  it.each([
    ['common', `${START} 201 2`, 'access-combined', { target: '/pay', principal: 'ann' }],
    ['combined', COMBINED, 'access-combined', { target: '/pay' }],
    ['a virtual host', `api.test:443 ${COMBINED}`, 'access-combined', { target: 'api.test:443/pay' }],
    ['forwarded-for addresses', `10.0.0.3, 10.0.0.2, ${COMBINED}`, 'access-combined', { target: '/pay', details: { client: '10.0.0.3, 10.0.0.2, 10.0.0.1' } }],
    ['a name with a space', COMBINED.replace('ann', 'Ann Lee'), 'access-combined', { target: '/pay', principal: 'Ann Lee' }],
    ['a virtual host and no address', COMBINED.replace('10.0.0.1', 'api.test -'), 'access-combined', { target: 'api.test/pay', principal: 'ann' }],
    ['quoted extras', `${COMBINED} "-" "${PARENT}" "${UUID}"`, 'access-combined', { ...TRACED, request_id: UUID }],
    ['named extras', `${COMBINED} auth="hunter2" traceparent=${PARENT} request_id=r1 Idempotency-Key="${UUID}"`, 'access-combined', { ...TRACED, request_id: 'r1', idempotency_key: UUID }],
    ["a node's log", `2026-01-01T10:00:02.1Z stdout F ${COMBINED}\r\n\r\n`, 'access-combined', { target: '/pay' }],
    ['Envoy', `${ENVOY} ${QUOTED} "${PARENT}"`, 'envoy', { ...HOSTED, ...TRACED }],
    ['Istio', `${ENVOY} via_upstream - "-" ${QUOTED} outbound|80||api 10.0.0.1:4 - default`, 'envoy', HOSTED],
    ['Envoy JSON', jsonl([{ start_time: '2026-01-01T10:00:01Z', method: 'POST', 'x-envoy-origin-path': '/pay', response_code: '201', upstream_host: '10.0.0.2:80', ':authority': 'api.test', 'x-request-id': UUID, traceparent: PARENT, authorization: 'hunter2' }]), 'envoy-json', { ...HOSTED, ...TRACED }],
  ])('reads %s', async (_name, log, format, expected) => {
    const loaded = await load({ log });
    expect(loaded.source).toMatchObject({ format, records: 1, used: 1 });
    expect(loaded.events).toMatchObject([
      { timestamp: '2026-01-01T10:00:01.000Z', operation: 'POST', access: 'write', result: 'applied', ...expected },
    ]);
    expect(JSON.stringify(loaded.events)).not.toContain('hunter2');
    await expectRoundTrip(loaded);
  });

  it('does not take a named secret or another id for a request id', async () => {
    const { events } = await load({ log: `${COMBINED} api_key="${UUID}" idempotency_key="${UUID}"` });
    expect(events[0].request_id).toBeUndefined();
  });

  it('does not take a timeout or a server error for a refusal', async () => {
    const { events } = await load({
      log: [403, 307, 303, 499, 504].map((status) => `${START} ${status} 0\n`).join(''),
    });
    expect(events.map(({ result }) => result)).toEqual([
      'refused',
      'refused',
      'unknown',
      'unknown',
      'unknown',
    ]);
  });

  it('reads the gRPC status behind a 200', async () => {
    const records = ['OK', 0, '-', 'PermissionDenied', 7, 'DEADLINE_EXCEEDED'].map((grpc_status) => ({
      method: 'POST',
      path: '/a.B/C',
      response_code: 200,
      grpc_status,
    }));
    const { events } = await load({ log: jsonl(records) });
    expect(events.map(({ result }) => result).join()).toBe('applied,applied,applied,refused,refused,unknown');
  });

  it('accounts for lines that are no request', async () => {
    const probe = '10.0.0.1 - - [01/Jan/2026:12:00:01 +0200] "\\x16\\x03" 400 0 "-" "-"';
    const { source } = await load({ log: [COMBINED, probe, COMBINED.slice(0, 50), COMBINED].join('\n') });
    expect(source).toMatchObject({ records: 4, events: 2, rejected: 1, problems: [{ line: 3 }] });
    const envoy = await load({
      log: `[2026-01-01 10:00:00.000][1][info][main] starting\n${ENVOY} ${QUOTED}\n`,
    });
    expect(envoy.source).toMatchObject({ records: 2, events: 1, rejected: 0 });
  });

  it('locates each line of a long log with some text beyond ASCII', async () => {
    const lines = Array.from({ length: 1200 }, (_, n) => `${START} 200 ${n} "-" "${n === 500 ? 'é' : 'e'}"`);
    const { evidence, source } = await load({ log: lines.join('\r\n') });
    expect(source.events).toBe(1200);
    for (const row of [0, 499, 500, 501, 1199]) {
      const ref = evidence.table.ref(row);
      expect([ref.line, await evidence.raw(source.id, ref)]).toEqual([row + 1, lines[row]]);
    }
  });
});
