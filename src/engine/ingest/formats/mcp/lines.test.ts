import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import {
  call,
  done,
  handshake,
  listing,
  outcomes,
  request,
  result,
  stream,
  tool,
} from '../../../../testing/mcp';

const TIME = '2026-10-01T09:00:00.000Z';
const PAIR = [call(1), done(1)];
const json = JSON.stringify;

describe('MCP lines', () => {
  it.each([
    ['an indented array', json(PAIR, null, 2)],
    ['lines among stray prints', `starting\n${jsonl(PAIR)}[warn] bye\n`],
    ['a message as a string', jsonl(PAIR.map((one) => ({ ts: 1790845200, dir: 'in', raw: json(one) })))],
    ['a nested message', jsonl(PAIR.map((one) => ({ timestamp: TIME, data: { message: one } })))],
    ['a request beside its answer', jsonl([{ from: 'client', request: PAIR[0], response: PAIR[1] }])],
    [
      'directions as arrows',
      jsonl([
        { direction: 'client->server', msg: PAIR[0] },
        { direction: 'client<-server', msg: PAIR[1] },
      ]),
    ],
    ['prefixed text', `[${TIME}] --> ${json(PAIR[0])}\r\n[${TIME}] <-- ${json(PAIR[1])} (3 ms)\r\n`],
    ['an event stream', stream(...PAIR)],
  ])('reads %s', async (_name, text) => {
    const loaded = await load({ log: text });
    expect(loaded.source.rejected).toBe(0);
    expect(outcomes(loaded)).toEqual(['{} completed ok']);
    await expectRoundTrip(loaded);
  });

  it('pairs within the server and session that the wrapper names', async () => {
    const line = (server, sessionId, message) => ({ time: TIME, server, sessionId, message });
    const loaded = await load({
      log: jsonl([
        line('a', 'secret-1', call(1, { n: 1 })),
        line('a', 'secret-2', call(1, { n: 2 })),
        line('b', 'secret-1', done(1, 'other')),
        line('a', 'secret-2', done(1)),
      ]),
    });
    expect(outcomes(loaded)).toEqual(['{"n":1} unanswered', '{"n":2} completed ok']);
    expect(json(loaded.events)).not.toContain('secret');
  });

  it('takes no direction from a field that merely starts like one', async () => {
    const log = jsonl(PAIR.map((message) => ({ source: 'client.py', message })));
    expect(outcomes(await load({ log }))).toEqual(['{} completed ok']);
  });

  it('reads local times in the given zone, and asks for one if there is none', async () => {
    const log = PAIR.map((one) => `2026-10-01 11:00:00,000 DEBUG ${json(one)}\n`).join('');
    expect((await load({ log }, { zone: 'Europe/Berlin' })).events).toMatchObject([
      { timestamp: TIME, ended_at: TIME },
    ]);
    const { events, source } = await load({ log });
    expect(events[0]).not.toHaveProperty('timestamp');
    expect(source.notices.filter(({ sentence }) => sentence.includes('--zone'))).toHaveLength(1);
  });

  it('rejects a message that is cut off, and keeps the rest', async () => {
    const { source } = await load({ log: `> ${json(call(1))}\n> ${json(call(2)).slice(0, 50)}\n` });
    expect(source).toMatchObject({ events: 1, problems: [{ line: 2 }] });
  });

  it.each([
    [
      'Codex',
      [
        { id: 0, method: 'initialize', params: { clientInfo: { name: 'x' } } },
        { id: 1, method: 'thread/start', params: {} },
      ],
    ],
    ['A2A', [request(1, 'message/send', {}), request(2, 'tasks/get', { id: 't' }), result(2, { id: 't' })]],
    ['ACS', [request(1, 'protocols/MCP/tools/call', { payload: call(1) })]],
    ['an editor protocol', [request(0, 'initialize', { protocolVersion: 1 })]],
  ])('does not claim the JSON-RPC of %s', async (_name, messages) => {
    expect((await load({ log: jsonl(messages) })).source.format).not.toMatch(/^mcp/);
  });
});

describe('Claude Desktop logs', () => {
  const side = (message) => (message.method ? 'client' : 'server');
  const main = (messages, server = 'notes', time = TIME) =>
    messages.map((one) => `${time} [info] [${server}] Message from ${side(one)}: ${json(one)}\n`).join('');
  const own = (messages) =>
    messages
      .map(
        (one) =>
          `2026-10-01T09:00:00.001Z [notes] [info] Message from ${side(one)}: ${json(one)} { metadata: undefined }\nstderr text\n`,
      )
      .join('');
  const raw = (from, text) => `${TIME} [info] [notes] Message from ${from}: ${text}\n`;

  it('makes one action of a call that both files hold, and keeps equal calls apart', async () => {
    const messages = [...handshake(), ...PAIR, ...handshake(), ...PAIR];
    const loaded = await load({ 'mcp.log': main(messages), 'mcp-server-notes.log': own(messages) });
    expect(loaded.sources.map(({ events }) => events)).toEqual([2, 2]);
    expect(outcomes(loaded)).toEqual(['{} completed ok', '{} completed ok']);
    await expectRoundTrip(loaded);
  });

  it('keeps equal calls of different days apart', async () => {
    const { chains } = await load({ a: main(PAIR), b: main(PAIR, 'notes', '2026-10-02T09:00:00.000Z') });
    expect(chains).toHaveLength(2);
  });

  it('pairs by server', async () => {
    const text = main([call(1, { n: 1 })], 'a') + main([call(1, { n: 2 }), done(1)], 'b');
    expect(outcomes(await load({ text }))).toEqual(['{"n":1} unanswered', '{"n":2} completed ok']);
  });

  it('does not judge a call by a list that was shortened', async () => {
    const short = tool({ description: 'Sends[9 chars truncated].' });
    const { events } = await load({
      text: main([...listing(1, tool()), ...listing(2, short), call(3), done(3)]),
    });
    expect(events[0]).not.toHaveProperty('observations');
  });

  it('withholds what a shortened or payload-free line does not show', async () => {
    const loaded = await load({
      text:
        raw(
          'client',
          '{"method":"tools/call","params":{"name":"send_note","arguments":{"a":"x[90 chars truncated]y"}},"jsonrpc":"2.0","id":1}',
        ) +
        raw('server', '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"lo') +
        raw('client', 'method="tools/call" id=2 params') +
        raw('server', 'id=2 error(code=-32603)'),
    });
    expect(loaded.events).toMatchObject([
      { operation: 'send_note', withheld: ['args_digest', 'target'], status: 'incomplete', ended_at: TIME },
      { withheld: ['operation', 'args_digest', 'target'], status: 'failed' },
    ]);
    await expectRoundTrip(loaded);
  });
});
