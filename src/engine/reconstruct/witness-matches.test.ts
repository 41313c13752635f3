import { describe, expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../testing/load';
import { call, done } from '../../testing/mcp';
import { claudeLines, rolloutLines, shell } from '../../testing/transcripts';

/** How many records each action has, in order. */
async function joined(files) {
  const loaded = await load(files);
  expect(loaded.summary.violated).toBe(0);
  await expectRoundTrip(loaded);
  const counts = loaded.of('tool').map(({ witnesses = [] }) => witnesses.length + 1);
  const reversed = await load(Object.fromEntries(Object.entries(files).reverse()));
  expect([loaded.chains.length, reversed.chains.length]).toEqual([counts.length, counts.length]);
  return counts;
}
const note = (input, rest) => ({ name: 'mcp__notes__send_note', input, ...rest });
const rollout = (...steps) => jsonl(rolloutLines(['Go.', ...steps]));

describe('the events of codex exec', () => {
  const command = (line, status = 'completed') => ({
    type: 'command_execution',
    command: `/bin/bash -lc '${line}'`,
    exit_code: status === 'completed' ? 0 : null,
    status,
  });
  const exec = (items, thread_id = 's1') =>
    jsonl([
      { type: 'thread.started', thread_id },
      ...items.map((item, index) => ({ type: 'item.completed', item: { id: `item_${index}`, ...item } })),
    ]);
  const [ls, refused] = [shell('ls'), shell('ls', { refused: true })];

  // biome-ignore format: a table
  test.each([
    ['equal calls in order', [ls, ls], [command('ls'), command('ls')], [2, 2]],
    ['no call that differs', [ls], [command('ls -a')], [1, 1]],
    ['a refusal and its decision', [refused], [command('ls', 'declined')], [2]],
    ['no run to a refusal', [refused], [command('ls')], [1, 1]],
    ['past a refusal that they leave out', [refused, ls], [command('ls')], [1, 2]],
    ['the turn that they cover', [ls, 'More.', shell('id'), ls], [command('id'), command('ls')], [1, 2, 2]],
    ['nothing that is ambiguous', [ls, 'More.', ls], [command('ls')], [1, 1, 1]],
    ['past a failure that they leave out', [shell('ls', { error: 'no' }), ls], [command('ls')], [1, 2]],
    ['no run to a failure', [shell('ls', { error: 'no' }), shell('ls', { error: 'no' })], [command('ls')], [1, 1, 1]],
    ['a log that ends early', [shell('id'), ls, shell('pwd'), ls], [command('id'), command('ls'), command('pwd')], [2, 2, 2, 1]],
    ['a command that is quoted anew', [shell("'sed' -n 1,9p a")], [{ ...command(''), command: "sed -n '1,9p' a" }], [2]],
    ['a command with options of its run', [{ name: 'exec_command', input: { cmd: 'ls', additional_permissions: {} } }], [command('ls')], [2]],
  ])('join %s', async (_what, steps, items, expected) => {
    expect(await joined({ rollout: rollout(...steps), exec: exec(items) })).toEqual(expected);
  });

  test('say how they were joined', async () => {
    const bases = async (files) =>
      (await load(files)).chains[0].events.tool[0].witnesses.map(({ basis }) => basis);
    expect(await bases({ rollout: rollout(ls), exec: exec([command('ls')]) })).toEqual(['order']);
    const mcp = jsonl([call(1, { to: 'ann' }), done(1)]);
    expect(await bases({ rollout: rollout(note({ to: 'ann' })), mcp })).toEqual(['likeness']);
  });

  test('join no other thread', async () => {
    expect(await joined({ rollout: rollout(ls), exec: exec([command('ls')], 's2') })).toEqual([1, 1]);
  });

  test.each([
    [['/repo/a', '/repo/b'], [2]],
    [['/repo/a'], [1, 1]],
  ])('join a patch by its files: %j', async (paths, expected) => {
    const input = '*** Begin Patch\n*** Add File: b\n+1\n*** Add File: a\n+1\n*** End Patch';
    const changes = paths.map((path) => ({ path, kind: 'add' }));
    const files = {
      rollout: rollout({ name: 'apply_patch', input: { input } }),
      exec: exec([{ type: 'file_change', status: 'completed', changes }]),
    };
    expect(await joined(files)).toEqual(expected);
  });

  test.each([
    ['send@note', [2]],
    ['send@mail', [1, 1]],
  ])('join a tool whose name the client respelled: %s', async (tool, expected) => {
    const item = { type: 'mcp_tool_call', server: 'notes', tool, arguments: {}, status: 'completed' };
    expect(await joined({ rollout: rollout(note({})), exec: exec([item]) })).toEqual(expected);
  });

  test('join a patch that moves a file', async () => {
    const input = '*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n+1\n*** End Patch';
    const changes = [{ path: '/repo/a', kind: 'update' }];
    const files = {
      rollout: rollout({ name: 'apply_patch', input: { input } }),
      exec: exec([{ type: 'file_change', status: 'completed', changes }]),
    };
    expect(await joined(files)).toEqual([2]);
  });

  test.each([
    [{ type: 'search', query: 'tides', queries: ['tides'] }, 'tides', [2]],
    [{ type: 'search', queries: ['tides', 'moon'] }, 'tides ...', [2]],
    [{ type: 'open_page', url: 'https://a.example/' }, 'https://a.example/', [2]],
    [{ type: 'find_in_page', url: 'https://a.example/', pattern: 'x' }, "'x' in https://a.example/", [2]],
    [{ type: 'search', query: 'tides' }, 'moon', [1, 1]],
  ])('join the search %j to %s', async (action, query, expected) => {
    const search = {
      type: 'response_item',
      payload: { type: 'web_search_call', status: 'completed', action },
    };
    const files = {
      rollout: jsonl([...rolloutLines(['Go.']), search]),
      exec: exec([{ type: 'web_search', query }]),
    };
    expect(await joined(files)).toEqual(expected);
  });

  test.each([
    ['spawn_agent', { message: 'Look' }, 'spawn_agent', 'c1', [2]],
    ['spawn_agent', { message: 'Look' }, 'spawn_agent', 'c2', [1, 1]],
    ['wait_agent', { targets: ['c1'] }, 'wait', 'c1', [2]],
    ['send_input', { id: 'c1' }, 'send_input', 'c1', [2]],
    ['close_agent', { id: 'c1' }, 'wait', 'c1', [1, 1]],
    ['wait', { cell_id: '1' }, 'wait', 'c1', [1, 1]],
  ])('join %s with %j to %s of %s', async (name, input, tool, child, expected) => {
    const item = { type: 'collab_tool_call', tool, receiver_thread_ids: [child], status: 'completed' };
    const step = { name, input, output: '{"agent_id":"c1"}' };
    expect(await joined({ rollout: rollout(step), exec: exec([item]) })).toEqual(expected);
  });

  test.each([
    ['notes__send_note_now', [2]],
    ['mcp__notes__send_note_0123456789ab', [2]],
    ['mcp__notes__drop_note_now', [1, 1]],
  ])('join a tool that the model knew as %s', async (name, expected) => {
    const item = {
      type: 'mcp_tool_call',
      server: 'notes',
      tool: 'send_note_now',
      arguments: { to: 'ann' },
      status: 'completed',
    };
    const files = { rollout: rollout({ name, input: { to: 'ann' } }), exec: exec([item]) };
    expect(await joined(files)).toEqual(expected);
  });

  test('join a capture that has the call id', async () => {
    const _meta = { callId: 'call_0123456789abcdefghij', threadId: 's1', 'x-codex-turn-metadata': {} };
    const item = { type: 'mcp_tool_call', server: 'notes', tool: 'send_note', arguments: { to: 'ann' } };
    const mcp = jsonl([call(1, { to: 'ann' }, { _meta }), done(1)]);
    expect(await joined({ mcp, exec: exec([{ ...item, status: 'completed' }]) })).toEqual([2]);
  });
});

describe('a capture without call ids', () => {
  const ann = { to: 'ann' };
  const transcript = (...steps) => jsonl(claudeLines(['Go.', ...steps]));
  const at = (time, ...messages) => messages.map((message) => ({ time: `2026-01-01T${time}Z`, message }));
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;

  test.each([
    ['s1', [2]],
    ['s2', [1, 1]],
  ])('that names the thread %s', async (threadId, expected) => {
    const mcp = jsonl([call(1, ann, { _meta: { threadId, 'x-codex-turn-metadata': {} } }), done(1)]);
    expect(await joined({ rollout: rollout(note(ann)), mcp })).toEqual(expected);
  });

  test.each([
    ['an equal call and answer', note(ann), [call(1, ann), done(1)], [2]],
    ['at that time', note(ann), at('00:00:02', call(1, ann), done(1)), [2]],
    ['not at another time', note(ann), at('09:00:00', call(1, ann), done(1)), [1, 1]],
    ['once', note(ann), at('00:00:02', call(1, ann), done(1), call(2, ann), done(2)), [2, 1]],
    ['no other arguments', note(ann), [call(1, { to: 'eve' }), done(1)], [1, 1]],
    ['no other answer', note(ann), [call(1, ann), done(1, 'sent as 7')], [1, 1]],
    ['no refused call', note(ann, { refused: true }), [call(1, ann), done(1, '')], [1, 1]],
    ['no call that says nothing', note({}), [call(1), done(1)], [1, 1]],
    ['no call with a span', note(ann), [call(1, ann, { _meta: { traceparent } }), done(1)], [1, 1]],
  ])('joins %s', async (_what, step, messages, expected) => {
    expect(await joined({ log: transcript(step), mcp: jsonl(messages) })).toEqual(expected);
  });

  test('says that the join is inferred, also after convert', async () => {
    const loaded = await load({ log: transcript(note(ann)), mcp: jsonl([call(1, ann), done(1)]) });
    for (const { chains } of [loaded, await load({ converted: jsonl(loaded.events) })]) {
      expect(chains[0].verdict).toBe('unverifiable');
      expect(JSON.stringify(chains[0])).toContain('by likeness alone');
    }
  });
});
