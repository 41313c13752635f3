import { describe, expect, it } from 'vitest';
import { expectRoundTrip, load } from '../../../../testing/load';
import {
  call,
  done,
  exchange,
  failure,
  handshake,
  har,
  outcomes,
  question,
  result,
  stream,
} from '../../../../testing/mcp';

async function read(...entries) {
  const loaded = await load({ 'capture.har': har(...entries) });
  expect(loaded.source).toMatchObject({ format: 'har', rejected: 0 });
  await expectRoundTrip(loaded);
  return loaded;
}
const run = async (...entries) => outcomes(await read(...entries));
const session = { 'Mcp-Session-Id': 'SECRET-session' };
const bearer = (token) => ({ headers: { Authorization: `Bearer SECRET-${token}` } });

describe('HAR captures', () => {
  it('reads JSON, event-stream and base64 bodies, and knows no outcome for an empty one', async () => {
    expect(
      await run(
        exchange(call(1, { n: 1 }), done(1)),
        exchange(call(1, { n: 2 }), '', { status: 200 }),
        exchange(call(1, { n: 3 }), `: hi\r\n\r\n${stream(done(1)).trim()}`),
        exchange(call(1, { n: 4 }), Buffer.from(stream(done(1, 'é'))).toString('base64'), {
          encoding: 'base64',
        }),
      ),
    ).toEqual(['{"n":1} completed ok', '{"n":2} unanswered', '{"n":3} completed ok', '{"n":4} completed é']);
  });

  it('says so if there is no MCP', async () => {
    const { source } = await read(exchange(undefined, '<html>'));
    expect(source).toMatchObject({
      ignored: { 'not an MCP exchange': 1 },
      notices: [{ sentence: expect.stringContaining('no MCP') }],
    });
  });

  it('finds answers on the one stream of the 2024-11-05 transport', async () => {
    const [hello, welcome] = handshake();
    const url = 'https://notes.example/messages?sessionId=SECRET';
    const events = stream(welcome, { jsonrpc: '2.0', id: 0, ...question }, done(2, 'two'), done(1, 'one'));
    const loaded = await read(
      exchange(undefined, `event: endpoint\ndata: /messages?sessionId=SECRET\n\n${events}`, {
        url: 'https://notes.example/sse',
      }),
      ...[hello, call(1, { n: 1 }), call(2, { n: 2 }), result(0, { action: 'accept' })].map((one) =>
        exchange(one, undefined, { url }),
      ),
    );
    expect(outcomes(loaded)).toEqual(['{"n":1} completed one', '{"n":2} completed two']);
    expect(loaded.source.notices.filter(({ rule }) => rule)).toEqual([]);
  });

  it('finds an answer on a resumed stream, once', async () => {
    const replay = exchange(undefined, `id: 2\n${stream(done(1))}`, {
      headers: { ...session, 'Last-Event-ID': '1' },
    });
    const loaded = await read(exchange(call(1), 'id: 1\ndata:\n\n', { headers: session }), replay, replay);
    expect(outcomes(loaded)).toEqual(['{} completed ok']);
    expect(loaded.events[0]).not.toHaveProperty('observations');
  });

  it.each([307, 404, 429, 401, 403])(
    'makes one action of a call that is sent again after %i',
    async (status) => {
      expect(
        await run(exchange(call(1), '', { status, ...bearer(1) }), exchange(call(2), done(2), bearer(2))),
      ).toEqual(['{} completed ok']);
    },
  );

  it('keeps a refusal that the same token, or a much later request, follows', async () => {
    const refused = exchange(call(1), failure(1, -32001), { status: 403, ...bearer(1) });
    const { events } = await read(refused);
    expect(events).toMatchObject([{ status: 'denied' }, { outcome: 'deny', decided_by: 'rule' }]);
    expect(await run(refused, { ...refused, startedDateTime: '2026-10-01T09:00:01Z' })).toEqual([
      '{} denied HTTP 403',
      '{} denied HTTP 403',
    ]);
    expect(await run(refused, exchange(call(2), done(2), { second: 3600, ...bearer(2) }))).toHaveLength(2);
  });

  it('counts a retry after a gateway timeout as a second action', async () => {
    expect(await run(exchange(call(1), 'late', { status: 504 }), exchange(call(2), done(2)))).toEqual([
      '{} unanswered HTTP 504',
      '{} completed ok',
    ]);
  });

  it('reads a call from its headers if the body was not saved', async () => {
    const headers = {
      'MCP-Protocol-Version': '2026-07-28',
      'Mcp-Method': 'tools/call',
      'Mcp-Name': 'send_note',
    };
    const { events } = await read(exchange('', done(4), { headers }));
    expect(events).toMatchObject([
      { operation: 'send_note', status: 'completed', withheld: ['args_digest', 'target'] },
    ]);
  });

  it('carries the ids that join, and no credential', async () => {
    const traceparent = '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01';
    const { events, source } = await read(
      exchange(call(1), done(1), {
        url: 'https://ann:SECRET@notes.example/s/SECRET-0123456789abcdef/mcp?key=SECRET',
        headers: { ...session, ...bearer(1).headers, Cookie: 'SECRET', traceparent, 'Idempotency-Key': 'k1' },
        replyHeaders: { 'X-Request-Id': 'r1' },
      }),
    );
    expect(events).toMatchObject([{ request_id: 'r1', idempotency_key: 'k1', spans: ['00f067aa0ba902b7'] }]);
    expect(JSON.stringify([events, source.notices])).not.toContain('SECRET');
  });

  it('rejects a call whose body is cut off', async () => {
    const cut = exchange(JSON.stringify(call(2)).slice(0, -9), done(2));
    const { source } = await load({ a: har(exchange(call(1), done(1)), cut) });
    expect(source).toMatchObject({ events: 1, rejected: 1 });
  });
});

it('an entry whose status or method is an object costs no other entry', async () => {
  const odd = exchange(call(1), done(1));
  odd.response.status = odd.request.method = { toString: 0, valueOf: 0 };
  const { source } = await load({ 'a.har': har(odd, exchange(call(2), done(2))) });
  expect(source).toMatchObject({ format: 'har', error: undefined, rejected: 0 });
  expect(source.events).toBeGreaterThan(0);
});
