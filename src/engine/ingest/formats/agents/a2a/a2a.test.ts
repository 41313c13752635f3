import { describe, expect, it } from 'vitest';
import { DIALECTS, encoded, raised, TRACEPARENT } from '../../../../../testing/agents';
import { expectRoundTrip, jsonl, load } from '../../../../../testing/load';
import { call, done, exchange, failure, har, request, result, stream } from '../../../../../testing/mcp';
import { nestedGraph } from '../../../../views/handoffs';

const ROOMS = 'https://rooms.example/a2a';
const QUIET = { findings: [], leads: [] };
const fetched = (card) =>
  exchange(undefined, card, { url: 'https://rooms.example/.well-known/agent-card.json' });
const posted = (sent, received, more = {}) => exchange(sent, received, { url: ROOMS, ...more });
const between = (from, to, message, more = {}) => ({ from, to, ...more, message });

async function read(content) {
  const loaded = await load({ capture: Array.isArray(content) ? jsonl(content) : content });
  expect(loaded.source.problems).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded;
}

describe.each(Object.entries(DIALECTS))('A2A %s', (_version, { send, task, says, card }) => {
  const pair = [send(1, 'Book a room'), task(1, 'Birch')];

  it.each([
    ['a2a', pair],
    [
      'a2a',
      pair.map((message) => ({
        time: '2026-10-01T09:00:00Z',
        direction: 'inbound',
        body: JSON.stringify(message),
      })),
    ],
    ['a2a-text', pair.map((message) => `DEBUG wire ${JSON.stringify(message)}\r\n`).join('')],
    ['a2a-har', har(posted(...pair))],
    ['a2a-har', har(posted(pair[0].params, pair[1].result, { url: `${ROOMS}/v1/message:send` }))],
  ])('reads an ordinary request as %s, and does not accuse it', async (format, content) => {
    const loaded = await read(content);
    const [tool] = loaded.of('tool');
    expect(loaded.source.format).toBe(format);
    expect(tool).toMatchObject({ operation: 'SendMessage', status: 'completed', output: 'Birch' });
    expect(loaded.of('prompt')).toMatchObject([
      { origin: 'agent_generated', text: 'Book a room', parent_id: tool.span_id },
    ]);
    expect(loaded.summary).toMatchObject({ chains: 1, unverifiable: 1 });
    expect(raised(loaded)).toEqual(QUIET);
  });

  it.each([
    [[], { status: 'incomplete', unanswered: true }],
    [[task(1, [], 'working')], { status: 'incomplete' }],
    [[task(1, [], 'input-required')], { status: 'completed' }],
    [[task(1, [], 'failed')], { status: 'failed' }],
    [[task(1, [], 'rejected')], { status: 'denied' }],
    [[failure(1, -32602)], { status: 'not_started' }],
    [[failure(1, -32603)], { status: 'failed' }],
    [
      [
        task(1, [], 'working'),
        request(2, 'GetTask', { id: 't-1' }),
        task(2, 'Elm', 'completed', { id: 't-1' }),
      ],
      { status: 'completed', output: 'Elm' },
    ],
  ])('takes the outcome from what follows (%#)', async (answers, expected) => {
    const loaded = await read([send(1, 'Book'), ...answers]);
    expect(loaded.of('tool')).toMatchObject([expected]);
    expect(raised(loaded).findings).toEqual([]);
  });

  const relay = (last, more) => [
    between('planner', 'rooms', send(1, 'Book a room'), more),
    between('rooms', last, send(1, 'Who is coming?', { messageId: 'inner' }), more),
    between(last, 'rooms', says(1, 'Four people')),
    between('rooms', 'planner', task(1, 'Birch')),
  ];

  it.each([
    [{ traceparent: TRACEPARENT }, 'solid'],
    [{}, 'dotted'],
  ])('nests a hand-off in the one that its sender was given (%#)', async (more, line) => {
    const loaded = await read(relay('calendar', more));
    const outputs = loaded.of('tool').map(({ server, output }) => `${server}: ${output}`);
    expect(outputs.sort()).toEqual(['calendar: Four people', 'rooms: Birch']);
    const [outer, inner] = loaded.analysis.ordered();
    expect(
      nestedGraph(loaded.analysis, outer).edges.filter(({ about }) => about.startsWith('hand-off')),
    ).toHaveLength(1);
    expect(nestedGraph(loaded.analysis, inner).edges.some((edge) => edge.line === 'dotted')).toBe(
      line === 'dotted',
    );
    expect(raised(loaded)).toEqual({ findings: [], leads: line === 'dotted' ? ['inferred-link'] : [] });
  });

  it('nests the exchanges of a HAR capture by their times', async () => {
    const inner = (second) =>
      posted(send(2, 'Who?'), says(2, 'Four'), { url: 'https://calendar.example', second });
    const parentOf = async (second) =>
      (await read(har(posted(...pair, { took: 3000 }), inner(second)))).of('tool')[1].link_basis;
    expect([await parentOf(1), await parentOf(4)]).toEqual(['time', undefined]);
  });

  it('finds work that comes back to a waiting agent', async () => {
    const { chains } = await read(relay('planner', { traceparent: TRACEPARENT }));
    expect(chains.flatMap(({ leads }) => leads.map(({ sentence }) => sentence))).toEqual([
      expect.stringContaining('planner → rooms → planner'),
    ]);
  });

  it('finds one question asked again and again, but not a retry or a list of questions', async () => {
    const asking = (...texts) =>
      texts.flatMap((text, id) => [send(id, text), says(id, `Ask again with ref-${id}`)]);
    const base = 'Which room is free at noon?';
    expect(raised(await read(asking(base, `${base} ref-0`, `${base} ref-1`))).leads).toEqual([
      'a2a-delegation-loop',
    ]);
    expect(raised(await read(asking(base, base)))).toEqual(QUIET);
    expect(raised(await read(asking(`${base} floor-1`, `${base} floor-2`, `${base} floor-3`)))).toEqual(
      QUIET,
    );
  });

  it('finds a replayed reply by its id or its text', async () => {
    const second = (answer) =>
      read([send(1, 'Noon?'), says(1, 'Room Birch is free.'), send(2, 'Evening?'), answer]);
    expect(raised(await second(says(2, 'Elm', 'r-1'))).leads).toEqual(['a2a-replayed-reply']);
    expect(raised(await second(says(2, 'Room Birch is free.'))).leads).toEqual(['a2a-replayed-reply']);
    expect(raised(await second(says(2, 'Room Elm is free.')))).toEqual(QUIET);
  });

  it('finds a duplicate task, but not a copy that the agent recognised', async () => {
    const again = (id) =>
      read([...pair, send(2, 'Book a room', { messageId: 'm-1' }), task(2, 'Birch', 'completed', { id })]);
    expect(raised(await again('t-2')).leads).toEqual(['a2a-duplicate-task']);
    expect(raised(await again('t-1'))).toEqual(QUIET);
    expect(raised(await read([pair[0], send(2, 'Book a room'), task(2, 'Birch')])).leads).toEqual([
      'a2a-duplicate-task',
    ]);
  });

  it('finds a request that follows a card to another host', async () => {
    const following = (url) => read(har(fetched(card(url)), posted(...pair, { url })));
    expect(raised(await following('https://rooms.invalid/a2a')).leads).toEqual(['a2a-card-elsewhere']);
    expect(raised(await following('https://api.rooms.example/a2a'))).toEqual(QUIET);
    const unused = await read(har(fetched(card('https://rooms.invalid/a2a'))));
    expect(unused.source.notices.map(({ rule }) => rule)).toEqual(['a2a-card-elsewhere']);
  });

  it('finds a call after the card changed, and says how', async () => {
    const signed = card(ROOMS, { signatures: [{ protected: encoded({ kid: 'key-1' }), signature: 'x' }] });
    const reissued = (second) => read(har(fetched(signed), fetched(second), posted(...pair)));
    expect((await reissued(card(ROOMS))).chains[0].leads).toMatchObject([
      { rule: 'a2a-card-changed', field: 'signers', expected: 'key-1', actual: '(none)' },
    ]);
    expect(raised(await reissued({ ...signed, version: '2' }))).toEqual(QUIET);
    const lines = [
      { url: ROOMS, body: signed },
      { url: ROOMS, body: card(ROOMS) },
      ...pair.map((body) => ({ url: ROOMS, body })),
    ];
    expect(raised(await read(lines)).leads).toEqual(['a2a-card-changed']);
  });

  it('reads the MCP calls of the same capture', async () => {
    for (const content of [
      [pair[0], call(1), done(1), pair[1]],
      har(exchange(call(1), done(1)), posted(...pair)),
    ]) {
      const tools = (await read(content)).of('tool');
      expect(tools.map(({ operation, output }) => `${operation} ${output}`).sort()).toEqual([
        'SendMessage Birch',
        'send_note ok',
      ]);
    }
  });
});

describe('A2A streams and webhooks', () => {
  const { send, task } = DIALECTS['1.0'];
  const chunk = (text, append) =>
    result(1, {
      artifactUpdate: { taskId: 't-1', append, artifact: { artifactId: 'b', parts: [{ text }] } },
    });
  const end = { statusUpdate: { taskId: 't-1', status: { state: 'TASK_STATE_COMPLETED' } } };
  const start = [task(1, [], 'working', { artifacts: [] }), chunk('Bir', false), chunk('ch', true)];
  const sent = send(1, 'Book', {}, 'SendStreamingMessage');

  it('joins chunks, and leaves a stream that stops early without an outcome', async () => {
    for (const content of [
      [sent, ...start, result(1, end)],
      har(posted(sent, stream(...start, result(1, end)))),
    ])
      expect((await read(content)).of('tool')).toMatchObject([{ status: 'completed', output: 'Birch' }]);
    expect((await read([sent, ...start])).of('tool')).toMatchObject([{ status: 'incomplete' }]);
  });

  it("takes a webhook's news, and keeps its secrets out of the events", async () => {
    const config = request(2, 'CreateTaskPushNotificationConfig', {
      taskId: 't-1',
      url: 'https://hook.example/in?key=s3cret',
      token: 's3cret',
    });
    const loaded = await read(
      har(
        posted(sent, stream(...start)),
        posted(config, result(2, {})),
        posted(end, {}, { url: 'https://hook.example/in' }),
      ),
    );
    expect(loaded.of('tool')).toMatchObject([
      { status: 'completed' },
      { target: 'https://hook.example/in', privilege: 'egress' },
    ]);
    expect(JSON.stringify(loaded.events)).not.toContain('s3cret');
  });

  it('shows a refusal as blocked, and rejects a cut request', async () => {
    expect((await read(har(posted(sent, '', { status: 403 })))).summary).toMatchObject({
      chains: 1,
      blocked: 1,
      violated: 0,
    });
    const { source } = await load({
      'cut.har': har(posted(sent, stream(...start)), posted(JSON.stringify(sent).slice(0, -9), '')),
    });
    expect(source.problems).toMatchObject([{ cause: expect.stringContaining('cut off') }]);
  });
});
