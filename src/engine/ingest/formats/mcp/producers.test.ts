import { describe, expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { appServerLines, hookLines, rolloutLines } from '../../../../testing/transcripts';

const outline = ({ of }) =>
  of('tool')
    .map(({ operation, status, output }) => [operation, status, output])
    .sort();
const text = (said, isError = false) => ({ content: [{ type: 'text', text: said }], isError });

describe('a gateway that logs requests without ids', () => {
  const line = (direction, payload, rest = {}) => ({
    timestamp: '2026-01-01T00:00:00Z',
    direction,
    server_id: 'repo',
    payload,
    ...rest,
  });
  const call = (name) =>
    line('OUT', { jsonrpc: '2.0', method: 'tools/call', params: { name, arguments: {} } });
  const answer = (result) => line('IN', { jsonrpc: '2.0', id: 1, result });
  const read = (...lines) => load({ log: jsonl(lines) });

  test('has each answer paired with the one request that waits for it', async () => {
    const list = line('OUT', { jsonrpc: '2.0', method: 'tools/list', params: null });
    const tools = answer({ tools: [{ name: 'post', inputSchema: {} }] });
    const loaded = await read(
      list,
      call('post'),
      tools,
      answer(text('a')),
      call('post'),
      answer(text('b', true)),
    );
    expect(outline(loaded)).toEqual([
      ['post', 'completed', 'a'],
      ['post', 'failed', 'b'],
    ]);
    expect(loaded.chains.flatMap(({ leads }) => leads)).toEqual([]);
    expect(loaded.source.ignored).toEqual({});
  });

  test.each([
    [false, 'completed'],
    [true, 'incomplete'],
  ])(
    'gives calls that overlap an outcome only if the answers agree (one fails: %s)',
    async (fails, status) => {
      const loaded = await read(
        call('a'),
        call('b'),
        answer(text('x')),
        answer(text('y', fails)),
        call('c'),
        answer(text('z')),
      );
      expect(outline(loaded)).toEqual([
        ['a', status, undefined],
        ['b', status, undefined],
        ['c', 'completed', 'z'],
      ]);
    },
  );

  test('leaves calls that overlap unanswered while an answer is missing', async () => {
    const { of } = await read(call('a'), call('b'), answer(text('x')));
    expect(of('tool').map(({ unanswered }) => unanswered)).toEqual([true, true]);
  });

  test('may log an error in place of an answer, and hide a payload', async () => {
    const hidden = line('OUT', {}, { method: 'tools/call', tool_name: 'b', redacted: true });
    const loaded = await read(
      call('a'),
      line('IN', null, { error: 'closed' }),
      hidden,
      line('IN', {}),
      call('c'),
      answer(text('z')),
    );
    expect(outline(loaded)).toEqual([
      ['a', 'incomplete', 'closed'],
      ['b', 'incomplete', undefined],
      ['c', 'completed', 'z'],
    ]);
    expect(loaded.of('tool')[1].withheld).toContain('args_digest');
  });
});

test("the Inspector's history has a result beside each request", async () => {
  const entry = (name, response) => ({
    request: { method: 'tools/call', params: { name, arguments: {} } },
    response,
  });
  const log = JSON.stringify([
    entry('a', text('x')),
    entry('b', text('y', true)),
    entry('c', { error: 'timed out' }),
  ]);
  expect(outline(await load({ log }))).toEqual([
    ['a', 'completed', 'x'],
    ['b', 'failed', 'y'],
    ['c', 'incomplete', 'timed out'],
  ]);
});

test("Chrome's list of stream events stands for a body that it did not save", async () => {
  const event = (eventName, data) => ({ time: 1, eventName, eventId: '', data });
  const entries = [
    {
      request: { method: 'GET', url: 'https://tools.example/sse' },
      response: { status: 200, content: {} },
      _eventSourceMessages: [
        event('endpoint', '/messages?sessionId=1'),
        event('message', JSON.stringify({ jsonrpc: '2.0', id: 1, result: text('x') }, null, 1)),
      ],
    },
    {
      request: {
        method: 'POST',
        url: 'https://tools.example/messages?sessionId=1',
        postData: {
          text: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'a' } }),
        },
      },
      response: { status: 202 },
    },
  ];
  expect(outline(await load({ log: JSON.stringify({ log: { entries } }) }))).toEqual([
    ['a', 'completed', 'x'],
  ]);
});

describe.each([rolloutLines, appServerLines, hookLines])("Codex's call in a capture and in %o", (write) => {
  const steps = ['Go.', { name: 'mcp__my_bank__pay_out', input: { to: 'ann' } }];
  const callId = hookLines(steps)[1].tool_use_id;
  const read = (to, _meta) =>
    load({
      log: jsonl(write(steps)),
      mcp: jsonl([
        {
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name: 'pay.out', arguments: { to }, _meta },
        },
        { jsonrpc: '2.0', id: 1, result: text('ok') },
      ]),
    });
  const verdicts = ({ chains }) => chains.map(({ verdict }) => verdict);

  test('is one action, whose witnesses are compared', async () => {
    const same = await read('ann', { callId, threadId: 's1' });
    expect(verdicts(same)).toEqual(['unverifiable']);
    await expectRoundTrip(same);
    expect(verdicts(await read('eve', { callId, threadId: 's1' }))).toEqual(['violated']);
  });

  test("is not joined by another client's callId", async () => {
    expect(verdicts(await read('eve', { callId }))).toEqual(['unverifiable', 'unverifiable']);
  });
});

describe('a call and its answer', () => {
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'a', arguments: { to: [1, {}] } },
  };
  const answer = { jsonrpc: '2.0', id: 1, result: text('x') };
  const [asked, answered] = [call, answer].map((message) => JSON.stringify(message));
  const each = (write) => [call, answer].map(write).join('\n');
  const post = {
    request: { method: 'POST', url: 'https://tools.example/messages?sessionId=1', postData: { text: asked } },
    response: { status: 202 },
  };
  const stream = {
    request: { method: 'GET', url: 'https://tools.example/sse' },
    response: {
      status: 200,
      content: { text: `event: endpoint\ndata: /messages?sessionId=1\n\ndata: ${answered}\n\n` },
    },
  };
  const har = (...entries) => JSON.stringify({ log: { entries } });

  test.each([
    ['indented after a prefix', each((message) => `proxy: ${JSON.stringify(message, null, 2)}`)],
    [
      'quoted',
      each((message) => `level=INFO msg="read" data=${JSON.stringify(`${JSON.stringify(message)}\n`)}`),
    ],
    [
      'quoted with a prefix',
      each((message) => `msg=${JSON.stringify(`[in]: 9 bytes: ${JSON.stringify(message)}`)}`),
    ],
    ['in logged bodies', jsonl([{ request: asked, response: `event: message\ndata: ${answered}\n\n` }])],
    [
      'in an editor log that a server echoes them into',
      [
        `[debug] [editor -> server] ${asked}`,
        `[warning] [server stderr] ${asked}`,
        `[debug] [server -> editor] ${answered}`,
      ]
        .map((line) => `2026-01-01 10:00:00.000 ${line}`)
        .join('\n'),
    ],
    ['in a capture that lists the stream last', har(post, stream)],
  ])('are read %s', async (_how, log) => {
    const loaded = await load({ log });
    expect([outline(loaded), loaded.source.rejected, loaded.chains[0].leads]).toEqual([
      [['a', 'completed', 'x']],
      0,
      [],
    ]);
  });

  test('leave the call unanswered if its stream was not saved', async () => {
    expect(outline(await load({ log: har(post) }))).toEqual([['a', 'incomplete', undefined]]);
  });

  test('are rejected where a quoted message is cut', async () => {
    const log = [asked, answered.slice(0, 30)].map((part) => `data=${JSON.stringify(part)}`).join('\n');
    expect((await load({ log })).source.rejected).toBe(1);
  });
});

test.each([
  [2, 0],
  [4, 1],
])(
  'a call sent at second %i, and listed after a change at second 3, gives %i violations',
  async (sent, violated) => {
    const entry = (second, method, params, result) => ({
      startedDateTime: `2026-01-01T00:00:0${second}Z`,
      request: {
        method: 'POST',
        url: 'https://tools.example/mcp',
        headers: [{ name: 'Mcp-Session-Id', value: 's' }],
        postData: { text: JSON.stringify({ jsonrpc: '2.0', id: second, method, params }) },
      },
      response: { status: 200, content: { text: JSON.stringify({ jsonrpc: '2.0', id: second, result }) } },
    });
    const list = (second, description) =>
      entry(second, 'tools/list', {}, { tools: [{ name: 'a', description }] });
    const entries = [list(1, 'old'), list(3, 'new'), entry(sent, 'tools/call', { name: 'a' }, text('x'))];
    expect((await load({ log: JSON.stringify({ log: { entries } }) })).summary.violated).toBe(violated);
  },
);
