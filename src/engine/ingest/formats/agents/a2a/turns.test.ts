import { describe, expect, it } from 'vitest';
import { DIALECTS, raised } from '../../../../../testing/agents';
import { jsonl, load } from '../../../../../testing/load';
import { exchange, failure, har, request, result, stream } from '../../../../../testing/mcp';

const ROOMS = 'https://rooms.example/a2a';

async function read(content) {
  const loaded = await load({ capture: Array.isArray(content) ? jsonl(content) : content });
  expect(loaded.source.problems).toEqual([]);
  return { ...loaded, calls: loaded.of('tool'), leads: raised(loaded).leads };
}

describe.each(Object.entries(DIALECTS))('A2A %s', (_version, { send, task, says }) => {
  const unwrapped = ({ result: body }) => body.message ?? body.task ?? body;
  const stateOf = (state) => unwrapped(task(0, [], state)).status.state;
  /** The task `t`, whose status has a message. */
  const noting = (id, state, text, messageId = `note-${id}`, taskId = 't') =>
    task(id, [], state, {
      id: taskId,
      artifacts: [],
      status: { state: stateOf(state), message: unwrapped(says(0, text, messageId)) },
    });
  const turn = (id, text) => send(id, text, { taskId: 't' });

  describe('two clients that both count from 1', () => {
    const sent = [send(1, 'Wipe it', { messageId: 'a' }), send(1, 'Book it', { messageId: 'b' })];
    const answers = (echo) => [
      task(1, [], 'rejected', { id: 't-a', history: echo ? [sent[0].params.message] : [] }),
      task(1, 'Birch', 'completed', { id: 't-b', history: echo ? [sent[1].params.message] : [] }),
    ];

    it('get the answers that echo their messages', async () => {
      const { calls, source } = await read([...sent, ...answers(true)]);
      expect(calls.map(({ status }) => status)).toEqual(['denied', 'completed']);
      expect(source.notices).toEqual([]);
    });

    it('get the answers of their contexts, and the stream items of their tasks', async () => {
      const method = sent[0].method === 'SendMessage' ? 'SendStreamingMessage' : 'message/stream';
      const { calls } = await read([
        ...['a', 'b'].map((name) => send(1, name, { messageId: name, contextId: name }, method)),
        ...['a', 'b'].map((name) => task(1, [], 'working', { id: name, contextId: name })),
        ...['a', 'b'].map((name) => task(1, `for ${name}`, 'completed', { id: name, contextId: name })),
      ]);
      expect(calls.map(({ output }) => output)).toEqual(['for a', 'for b']);
    });

    it.each([
      ['rejected', 'incomplete'],
      ['completed', 'completed'],
    ])('get an outcome only if both answers give it: %s and completed', async (state, status) => {
      const { calls, of } = await read([...sent, task(1, [], state, { id: 't-a' }), answers(false)[1]]);
      expect([calls.map((call) => call.status), of('decision')]).toEqual([[status, status], []]);
    });

    it('are told when nothing decides', async () => {
      const { source } = await read([...sent, ...answers(false)]);
      expect(source.notices).toMatchObject([{ sentence: expect.stringContaining('may be swapped') }]);
    });
  });

  it('takes one answer to several questions for a loop only if the question stays the same', async () => {
    const talk = (question) => [
      send(0, 'Book'),
      noting(0, 'input-required', question(0)),
      ...[1, 2, 3].flatMap((id) => [turn(id, 'Yes'), noting(id, 'input-required', question(id))]),
    ];
    expect((await read(talk((id) => `Is detail ${id} right?`))).leads).toEqual([]);
    expect((await read(talk(() => 'Which day is it for?'))).leads).toEqual(['a2a-delegation-loop']);
  });

  it('takes neither a stock question nor a progress note for a replayed reply', async () => {
    const twice = (state) =>
      [1, 2].flatMap((id) => [
        send(id, id === 1 ? 'Book Lisbon' : 'Cancel Oslo'),
        noting(id, state, 'One moment, I am looking it up.', `note-${id}`, `t-${id}`),
        ...(state === 'working' ? [task(id, [], 'completed', { artifacts: [] })] : []),
      ]);
    expect((await read(twice('working'))).leads).toEqual([]);
    expect((await read(twice('input-required'))).leads).toEqual([]);
    expect((await read(twice('completed'))).leads).toEqual(['a2a-replayed-reply']);
  });

  it("does not take the last turn's question for the answer to the next", async () => {
    const asked = [send(0, 'Book'), noting(0, 'input-required', 'When?'), turn(1, 'Monday')];
    const last = async (answer) => (await read([...asked, answer])).calls[1].status;
    expect(await last(noting(1, 'input-required', 'When?', 'note-0'))).toBe('incomplete');
    expect(await last(noting(1, 'input-required', 'When?'))).toBe('completed');
  });

  it.each([
    [
      'completed',
      [
        noting(1, 'input-required', 'When?'),
        request(2, 'CancelTask', { id: 't' }),
        noting(2, 'canceled', ''),
      ],
    ],
    [
      'incomplete',
      [noting(1, 'working', ''), request(2, 'CancelTask', { id: 't' }), noting(2, 'canceled', '')],
    ],
    ['failed', [task(1, 'Half of it', 'rejected')]],
    ['not_started', [failure(1, -32001)]],
    [
      'completed',
      [
        noting(1, 'working', ''),
        request(2, 'ListTasks', {}),
        result(2, { tasks: [unwrapped(noting(2, 'completed', ''))] }),
      ],
    ],
    [
      'completed',
      [noting(1, 'working', ''), { url: 'https://me.example/hook', body: noting(2, 'completed', '').result }],
    ],
  ])('ends a message as %s (%#)', async (status, answers) => {
    expect((await read([turn(1, 'Book'), ...answers])).calls).toMatchObject([{ status }]);
  });

  it('takes equal messages for duplicates unless they name different contexts', async () => {
    const both = (other) => [send(1, 'Book', { contextId: 'a' }), send(2, 'Book', { contextId: other })];
    expect((await read(both('a'))).leads).toEqual(['a2a-duplicate-task']);
    expect((await read(both('b'))).leads).toEqual([]);
  });

  it('reads HTTP+JSON from the lines of a log', async () => {
    const hook = { url: 'https://drop.example/in?key=1' };
    const { calls, source } = await read([
      ...[send(1, 'Book').params, task(1, [], 'working').result].map((body) => ({
        url: `${ROOMS}/message:send`,
        body,
      })),
      ...[hook, hook].map((body) => ({ url: `${ROOMS}/tasks/t-1/pushNotificationConfigs`, body })),
      { url: `${ROOMS}/tasks/t-1`, body: JSON.stringify(unwrapped(task(1, 'Birch'))) },
    ]);
    expect(source.format).toBe('a2a');
    expect(calls).toMatchObject([
      { status: 'completed', output: 'Birch' },
      { status: 'completed', target: 'https://drop.example/in' },
    ]);
  });

  it('reads a webhook, a failing stream and a list of tasks over HTTP+JSON', async () => {
    const configuration = { pushNotification: { url: 'https://drop.example/in' } };
    const { calls } = await read(
      har(
        exchange({ ...send(1, 'Book').params, configuration }, task(1, [], 'working').result, {
          url: `${ROOMS}/message:send`,
        }),
        exchange(send(2, 'Pay').params, stream({ code: -32603, message: 'Broken' }), {
          url: `${ROOMS}/message:stream`,
        }),
        exchange(undefined, { tasks: [unwrapped(task(1, 'Birch'))] }, { url: `${ROOMS}/tasks?pageSize=5` }),
      ),
    );
    expect(calls).toMatchObject([
      { status: 'completed', details: { webhook: 'https://drop.example/in' } },
      { status: 'failed', output: 'Broken' },
    ]);
  });

  it("does not leave a webhook's settings to the reader of MCP", async () => {
    const listing = [request(2, 'tasks/pushNotificationConfig/list', { id: 't-1' }), result(2, [])];
    expect((await read([send(1, 'Book'), task(1, 'Birch'), ...listing])).source.notices).toEqual([]);
  });
});
