import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../../testing/load';
import {
  answering,
  call,
  done,
  failure,
  handshake,
  needsInput,
  notify,
  outcomes,
  question,
  request,
  result,
} from '../../../../../testing/mcp';

async function read(...messages) {
  const loaded = await load({ 'capture.jsonl': jsonl(messages) });
  expect(loaded.source).toMatchObject({ format: 'mcp', rejected: 0 });
  await expectRoundTrip(loaded);
  return loaded;
}
const run = async (...messages) => outcomes(await read(...messages));

describe('pairing', () => {
  it('tells 1 from "1" in a batch that is answered out of order', async () => {
    expect(await run([call(1, { n: 1 }), call('1', { n: 2 })], [done('1', 'two'), done(1, 'one')])).toEqual([
      '{"n":1} completed one',
      '{"n":2} completed two',
    ]);
  });

  it('leaves a call unanswered when a new connection takes its id', async () => {
    expect(await run(...handshake(), call(1, { n: 1 }), ...handshake(), call(1, { n: 2 }), done(1))).toEqual([
      '{"n":1} unanswered',
      '{"n":2} completed ok',
    ]);
  });

  const [one, two] = [call(1, { n: 1 }), call(1, { n: 2 })];
  const broken = done(1, 'no', { isError: true });
  it.each([
    ['agree', [done(1, 'a'), done(1, 'b')], 'completed'],
    ['differ', [broken, done(1)], 'incomplete'],
    ['leave open which ran', [failure(1, -32602), done(1)], 'unanswered'],
    ['are too few', [done(1)], 'unanswered'],
  ])('claims no more for calls under one open id than answers that %s', async (_how, answers, status) => {
    expect(await run(one, two, ...answers)).toEqual([`{"n":1} ${status}`, `{"n":2} ${status}`]);
  });

  it('pairs an id that is used again once it is answered', async () => {
    expect(await run(one, broken, two, done(1))).toEqual(['{"n":1} failed no', '{"n":2} completed ok']);
  });

  it("tells a call's answer from a listing under its id", async () => {
    const [list, tools] = [request(1, 'tools/list'), result(1, { tools: [] })];
    expect(await run(list, one, tools, broken)).toEqual(['{"n":1} failed no']);
    expect(await run(one, list, broken, tools)).toEqual(['{"n":1} failed no']);
  });

  it('claims no outcome where a second answer contradicts the first', async () => {
    expect(await run(one, ...handshake(), two, done(1), broken)).toContain('{"n":2} incomplete');
  });

  it.each([
    ['an elicitation', { jsonrpc: '2.0', id: 1, ...question }, result(1, { action: 'accept' })],
    ['a refused sampling request', request(1, 'sampling/createMessage', {}), failure(1, -1)],
    ['a ping', request(1, 'ping'), result(1, {})],
  ])("is not misled by %s under the call's id", async (_name, asked, answer) => {
    expect(await run(call(1), asked, answer, done(1))).toEqual(['{} completed ok']);
  });

  it('keeps ids beyond 2^53 apart', async () => {
    const text = jsonl([call('A', { n: 1 }), call('B', { n: 2 }), done('B')])
      .replaceAll('"A"', '9007199254740993')
      .replaceAll('"B"', '9007199254740992');
    expect(outcomes(await load({ a: text }))).toEqual(['{"n":1} unanswered', '{"n":2} completed ok']);
  });

  it.each([
    [failure(1, -32602), 'not_started'],
    [failure(1, -32603), 'failed'],
    [failure(1, -32001), 'incomplete'],
    [done(1, 'no', { isError: true }), 'failed'],
    [result(1, { resultType: 'other' }), 'incomplete'],
  ])('reads %j as %s', async (answer, status) => {
    expect((await read(call(1), answer)).of('tool')).toMatchObject([{ status }]);
  });

  it('neither invents nor loses an action, however conversations interleave', async () => {
    const scripts = {
      plain: (n) => [call(n, { n }), done(n, `r${n}`)],
      rounds: (n) => [
        call(n, { n }),
        needsInput(n, `s${n}`),
        call(n, { n }, answering('accept', `s${n}`)),
        done(n, `r${n}`),
      ],
      stateless: (n) => [
        call(n, { n }),
        needsInput(n),
        call(`${n}`, { n }, answering('accept')),
        done(`${n}`, `r${n}`),
      ],
      task: (n) => [
        call(n, { n }),
        result(n, { task: { taskId: `t${n}` } }),
        request(n, 'tasks/result', { taskId: `t${n}` }),
        done(n, `r${n}`),
      ],
      cancelled: (n) => [call(n, { n }), notify('cancelled', { requestId: n }), done(n, `r${n}`)],
    };
    const kinds = fc.array(fc.constantFrom(...Object.values(scripts)), { minLength: 1, maxLength: 8 });
    const property = fc.property(
      kinds,
      fc.iterator(fc.nat(), { minLength: Infinity }),
      async (chosen, picks) => {
        let queues = chosen.map((script, n) => script(n));
        const messages = [];
        for (; queues.length > 0; queues = queues.filter(({ length }) => length > 0))
          messages.push(queues[picks.next().value % queues.length].shift());
        expect((await run(...messages)).sort()).toEqual(chosen.map((_, n) => `{"n":${n}} completed r${n}`));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });

  it('emits every call of a long capture once', async () => {
    const messages = Array.from({ length: 700 }, (_, n) => [call(1, { n }), done(1)]).flat();
    expect(new Set(await run(...messages)).size).toBe(700);
  });
});

describe('rounds and tasks', () => {
  it('does not know the outcome of a round that was never continued', async () => {
    expect(await run(call(1), needsInput(1, 's'), call(2), done(2))).toEqual([
      '{} unanswered',
      '{} completed ok',
    ]);
  });

  it('reads a declined question as a refusal only if the call then failed', async () => {
    const declined = [call(1), needsInput(1), call(2, {}, answering('decline'))];
    const refused = await read(...declined, done(2, 'no', { isError: true }));
    expect(refused.events).toMatchObject([{ status: 'denied' }, { outcome: 'deny' }]);
    expect(refused.chains).toHaveLength(1);
    expect((await read(...declined, done(2))).events).toMatchObject([{ status: 'completed' }]);
  });

  it('follows a task to another connection', async () => {
    const started = [...handshake(), call(1), result(1, { task: { taskId: 't', status: 'working' } })];
    expect(await run(...started)).toEqual(['{} incomplete']);
    const fetched = [...handshake(), request(1, 'tasks/result', { taskId: 't' }), done(1, 'late')];
    expect(await run(...started, ...fetched)).toEqual(['{} completed late']);
  });

  it("takes a completed task's isError", async () => {
    const outcome = { taskId: 't', status: 'completed', result: { content: [], isError: true } };
    expect(
      await run(call(1), result(1, { resultType: 'task', taskId: 't' }), notify('tasks', outcome)),
    ).toEqual(['{} failed']);
  });
});

describe('joining', () => {
  const id = 'toolu_01ConstructedCallId000001';
  const proposed = (args_digest) =>
    jsonl([
      {
        event_id: 'm',
        stage: 'tool',
        source_format: 'host',
        vocabulary: 'agent',
        witness: 'model',
        call_id: id,
        operation: 'send_note',
        args_digest,
      },
    ]);
  const capture = (to) => jsonl([call(1, { to }, { _meta: { 'claudecode/toolUseId': id } }), done(1)]);

  it("compares what the server got with the host's record of the call", async () => {
    const [{ args_digest }] = (await load({ a: capture('ann') })).events;
    const same = await load({ a: capture('ann'), b: proposed(args_digest) });
    expect(same.chains).toMatchObject([{ findings: [] }]);
    const other = await load({ a: capture('eve'), b: proposed(args_digest) });
    expect(other.chains).toMatchObject([{ findings: [{ rule: 'witness-binding' }] }]);
  });

  it('takes no trace from an all-zero traceparent', async () => {
    const traceparent = `00-${'0'.repeat(32)}-00f067aa0ba902b7-01`;
    expect((await read(call(1, {}, { _meta: { traceparent } }))).events[0]).not.toHaveProperty('trace_id');
  });
});
