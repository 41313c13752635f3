import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import {
  appServerLines,
  chatLines,
  claudeLines,
  hookLines,
  rolloutLines,
  shell,
  streamLines,
  WRITERS,
} from '../../../../testing/transcripts';

const read = (...files) =>
  load(Object.fromEntries(files.map((lines, index) => [`${index}.jsonl`, jsonl(lines)])));
const values = (loaded, stage, field) => loaded.of(stage).map((event) => event[field]);
const findings = ({ chains }) => chains.flatMap((chain) => chain.findings.map(({ rule }) => rule));
const edited = (line, from, to) => JSON.parse(JSON.stringify(line).replaceAll(from, to));
const MCP = { name: 'mcp__notes__add_note', input: { title: 'a', tags: ['b'] } };
const STEPS = [
  'Tidy up.',
  shell("echo 'a b'"),
  shell('make', { error: 'no rule' }),
  'Go on.',
  MCP,
  shell('sleep 9', { unanswered: true }),
];

describe.each(Object.entries(WRITERS))('%s', (format, write) => {
  it('gives one event for each call, under its own prompt', async () => {
    const loaded = await read(write(STEPS));
    expect(loaded.source).toMatchObject({ format, rejected: 0 });
    expect(values(loaded, 'tool', 'status')).toEqual(['completed', 'failed', 'completed', 'incomplete']);
    expect(values(loaded, 'tool', 'target')).toEqual(["echo 'a b'", 'make', undefined, 'sleep 9']);
    expect(loaded.chains.map(({ events }) => events.prompt[0].event.text)).toEqual([
      'Tidy up.',
      'Tidy up.',
      'Go on.',
      'Go on.',
    ]);
    expect(loaded.chains.flatMap(({ findings, faults }) => [...findings, ...faults])).toEqual([]);
    await expectRoundTrip(loaded);
  });

  it.skipIf(format === 'chat-messages')('shows a refusal as blocked', async () => {
    const { chains } = await read(write(['Clean.', shell('rm -r a', { refused: true })]));
    expect(chains).toMatchObject([
      { blocked: true, counts: { prompt: 1, decision: 1, tool: 1 }, faults: [] },
    ]);
  });

  it('keeps every call of a long session', async () => {
    const steps = Array.from({ length: 300 }, (_, index) =>
      shell(`ls ${index}`, { unanswered: index % 50 === 0 }),
    );
    expect(values(await read(write(steps)), 'tool', 'target')).toEqual(
      steps.map(({ input }) => input.command),
    );
  });

  it('accuses nothing, whichever lines are lost', async () => {
    const lines = write([...STEPS, shell('rm -r a', { refused: true })]);
    const isQuiet = async (kept) => {
      const loaded = await read(kept);
      expect([loaded.source.rejected, findings(loaded)]).toEqual([0, []]);
    };
    await fc.assert(fc.property(fc.subarray(lines, { minLength: 1 }), isQuiet), {
      seed: 1,
      numRuns: 15,
    });
  });
});

describe('one session in several logs', () => {
  it('is one call with a witness in each', async () => {
    const loaded = await read(...Object.values(WRITERS).map((write) => write(STEPS)));
    expect(loaded.chains.map(({ events }) => events.tool[0].witnesses.length)).toEqual([5, 5, 5, 5]);
    expect(findings(loaded)).toEqual([]);
    await expectRoundTrip(loaded);
  });

  it('is violated if the logs differ', async () => {
    const loaded = await read(claudeLines(['Go.', shell('ls')]), hookLines(['Go.', shell('rm -r a')]));
    expect(findings(loaded)).toEqual(['witness-binding']);
  });
});

describe('Claude Code', () => {
  it.each([
    ["Claude requested permissions to use Bash, but you haven't granted it yet.", 'denied', 'mode'],
    ["The user doesn't want to proceed with this tool use.", 'denied', 'person'],
    ['Permission to use Bash with command ls has been denied.', 'denied', 'rule'],
    ['PreToolUse:Bash hook error: no', 'denied', 'hook'],
    ['<tool_use_error>InputValidationError</tool_use_error>', 'not_started', undefined],
    ['Command timed out after 2m', 'incomplete', undefined],
    ["Exit code 1\nThe user doesn't want to proceed with this tool use.", 'failed', undefined],
  ])('reads the error %j', async (error, status, decider) => {
    const loaded = await read(claudeLines([shell('ls', { error }), shell('cat a', { output: error })]));
    expect(values(loaded, 'tool', 'status')).toEqual([status, 'completed']);
    expect(values(loaded, 'decision', 'decided_by')).toEqual(decider ? [decider] : []);
  });

  it('shows a slash command as it was typed, and takes its output for no prompt', async () => {
    const command =
      '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>a b</command-args>';
    const loaded = await read(claudeLines([command, '<local-command-stdout>done</local-command-stdout>']));
    expect(values(loaded, 'prompt', 'text')).toEqual(['/fix a b']);
  });

  it('takes replayed lines for no second execution', async () => {
    const lines = claudeLines(['Go.', shell('ls')]);
    const loaded = await read([...lines, ...lines]);
    expect([loaded.events.length, loaded.source.ignored]).toEqual([2, { 'repeats an earlier record': 3 }]);
  });

  it('follows parents across a rewind, and falls back on order', async () => {
    const lines = claudeLines(['First.', 'Second.', shell('a'), shell('b')]);
    lines[2].parentUuid = lines[0].uuid;
    lines[4].parentUuid = 'lost';
    const { chains } = await read(lines);
    expect(
      chains.map(({ events }) => [events.prompt[0].event.text, events.tool[0].promptLink.basis]),
    ).toEqual([
      ['First.', 'parent'],
      ['Second.', 'order'],
    ]);
  });

  it("links a sub-agent's file by its id, and names it when it is missing", async () => {
    const parent = claudeLines(['Go.', { name: 'Agent', input: { prompt: 'Look.' } }]);
    parent[2].toolUseResult = { agentId: 'a77' };
    const child = claudeLines(['Look.', shell('ls')], 's1', { isSidechain: true, agentId: 'a77' });
    expect(values(await read(parent), 'tool', 'child_session')).toEqual(['a77']);
    const authority = async (...files) =>
      (await read(...files)).chains.map(({ answers }) => answers['source-authority']);
    expect(await authority(parent, child)).toEqual(['holds', 'holds']);
    expect(await authority(child)).toEqual(['cannot_tell']);
  });

  it('learns from the end of a stream that a failure was a refusal', async () => {
    const lines = streamLines([shell('ls', { error: 'not that one' })]);
    const denial = { tool_name: 'Bash', tool_use_id: lines[1].message.content[0].id };
    const end = (permission_denials) => ({
      type: 'result',
      subtype: 'success',
      session_id: 's1',
      permission_denials,
    });
    expect(values(await read([...lines, end([denial])]), 'tool', 'status')).toEqual(['denied']);
    expect(values(await read([...lines, end([])]), 'tool', 'status')).toEqual(['failed']);
  });

  it("reads a stream's sub-agent and its recorded approval", async () => {
    const [init, prompt, task, done, call, result] = streamLines([
      'Go.',
      { name: 'Task', input: { prompt: 'Look.' } },
      shell('ls'),
    ]);
    const inside = { parent_tool_use_id: task.message.content[0].id };
    const request = { subtype: 'can_use_tool', tool_use_id: call.message.content[0].id };
    const { chains } = await read([
      init,
      prompt,
      task,
      { ...call, ...inside },
      { type: 'control_request', request_id: 'r', request },
      { type: 'control_response', response: { request_id: 'r', response: { behavior: 'allow' } } },
      { ...result, ...inside },
      done,
    ]);
    expect(chains[1].events).toMatchObject({
      prompt: [{ event: { text: 'Look.' } }],
      decision: [{ event: { outcome: 'allow' } }],
    });
    expect(chains[1].answers['source-authority']).toBe('holds');
  });
});

describe('hook payloads', () => {
  const [pre, post] = hookLines([shell('ls')]);
  const withoutId = ({ tool_use_id, ...payload }) => payload;

  it('compares what ran with what was proposed, unless a hook says that it changed it', async () => {
    const changed = edited(post, '"ls"', '"ls -a"');
    const hookSpecificOutput = { permissionDecision: 'allow', updatedInput: { command: 'ls -a' } };
    expect(findings(await read([pre, changed]))).toEqual(['witness-binding']);
    expect(findings(await read([{ ...pre, hookSpecificOutput }, changed]))).toEqual([]);
    expect(findings(await read([{ ...pre, hookSpecificOutput }, post]))).toContain('approval-binding');
  });

  it("accuses by a hook's denial only if it is in the call's own record", async () => {
    const answer = { hookSpecificOutput: { permissionDecision: 'deny' } };
    expect(findings(await read([{ ...pre, ...answer }, post]))).toEqual(['approval-binding']);
    expect(findings(await read([pre, answer, post]))).toEqual([]);
  });

  it('pairs payloads that have no id, and invents no answer to a request', async () => {
    const request = { ...pre, hook_event_name: 'PermissionRequest' };
    const loaded = await read([pre, request, post].map(withoutId));
    expect(values(loaded, 'tool', 'status')).toEqual(['completed']);
    expect(loaded.of('decision').map(({ pending, outcome }) => [pending, outcome])).toEqual([
      ['ask', undefined],
    ]);
  });

  it('takes the time that a script added', async () => {
    const loaded = await read([pre, post].map((payload) => ({ ts: '2026-01-01T00:00:00Z', payload })));
    expect(values(loaded, 'tool', 'timestamp')).toEqual(['2026-01-01T00:00:00.000Z']);
  });
});

describe('Codex', () => {
  it.each([
    [['/opt/nu', '-c', 'ls'], []],
    [['/bin/zsh', '-lc', 'ls; id'], ['witness-binding']],
  ])('compares the proposal with the command %j', async (command, expected) => {
    const lines = rolloutLines(['Go.', shell('ls')]);
    const end = { type: 'exec_command_end', call_id: lines.at(-1).payload.call_id, command, exit_code: 0 };
    expect(findings(await read([...lines, { type: 'event_msg', payload: end }]))).toEqual(expected);
  });

  it.each([
    ['patch rejected by user', 'denied', 'person'],
    ['patch rejected: outside the project; rejected by user approval settings', 'denied', 'rule'],
    ['Wall time: 2 seconds\naborted by user', 'incomplete', undefined],
    ['{"output":"no","metadata":{"exit_code":2}}', 'failed', undefined],
    ['Exit code: 0\nOutput:\npatch rejected by user\nExit code: 1', 'completed', undefined],
  ])('reads the output %j', async (output, status, decider) => {
    const lines = rolloutLines([shell('ls')]);
    lines.at(-1).payload.output = output;
    const loaded = await read(lines);
    expect([...values(loaded, 'tool', 'status'), values(loaded, 'decision', 'decided_by')[0]]).toEqual([
      status,
      decider,
    ]);
  });

  it('gives the history that a sub-agent copied to its parent', async () => {
    const id = (time) => `019dbc0${time}-0000-7000-8000-000000000000`;
    const turn = (lines, turn_id) =>
      lines.map((line) => (line.type === 'turn_context' ? { ...line, payload: { turn_id } } : line));
    const parent = turn(rolloutLines(['Go.', shell('ls')], id(1)), id(2));
    const [meta, ...own] = turn(rolloutLines(['Look.', shell('pwd')], id(3)), id(4));
    meta.payload.source = { subagent: { thread_spawn: { parent_thread_id: id(1) } } };
    const loaded = await read([meta, ...parent, ...own]);
    expect(
      loaded
        .of('prompt')
        .map(({ origin, session_id }) => [origin, session_id])
        .sort(),
    ).toEqual([
      ['agent_generated', id(3)],
      ['user_input', id(1)],
    ]);
    expect((await read(parent, [meta, ...parent, ...own])).chains).toHaveLength(2);
  });

  it.each([
    ['Not permitted here.', []],
    ['Exit code: 0\nOutput:\n', ['approval-binding']],
  ])("reads %j after a reviewer's denial", async (output, expected) => {
    const lines = rolloutLines(['Go.', shell('ls')]);
    const result = lines.pop();
    result.payload.output = output;
    const payload = { type: 'guardian_assessment', target_item_id: result.payload.call_id, status: 'denied' };
    const loaded = await read([...lines, { type: 'event_msg', payload }, result]);
    expect([values(loaded, 'decision', 'decided_by'), findings(loaded)]).toEqual([['reviewer'], expected]);
  });

  it.each([
    [null, []],
    [1, ['approval-binding']],
  ])('reads a refused item that failed with exit code %j', async (exitCode, expected) => {
    const lines = appServerLines(['Go.', shell('ls', { refused: true })]);
    Object.assign(lines.at(-1).params.item, { status: 'failed', exitCode });
    expect(findings(await read(lines))).toEqual(expected);
  });

  it.each([
    ['another command', 4, "'ls'", "'id'"],
    ['another directory', 4, '/repo', '/etc'],
    ['a refusal', 3, 'accept', 'decline'],
  ])('holds a run to its approval: %s', async (_name, index, from, to) => {
    const lines = appServerLines(['Go.', shell('ls')]);
    expect(findings(await read(lines))).toEqual([]);
    expect(findings(await read(lines.with(index, edited(lines[index], from, to))))).toContain(
      'approval-binding',
    );
  });
});

describe('chat messages', () => {
  it('counts a call once, however many requests repeat it', async () => {
    const steps = ['Go.', shell('a'), shell('b'), shell('c')];
    const loaded = await read([2, 3, 4].flatMap((length) => chatLines(steps.slice(0, length))));
    expect([values(loaded, 'prompt', 'text'), values(loaded, 'tool', 'target')]).toEqual([
      ['Go.'],
      ['a', 'b', 'c'],
    ]);
  });

  it('keeps calls apart that reuse an id', async () => {
    const [{ messages }] = chatLines(['Go.', shell('a'), shell('b'), shell('b')]);
    const text = JSON.stringify(messages).replace(/call_s1_\d+/g, 'call_reused_by_a_test_model');
    const loaded = await load({ 'chat.json': text });
    expect([values(loaded, 'tool', 'target'), findings(loaded)]).toEqual([['a', 'b', 'b'], []]);
  });

  it('reads legacy, Responses and Anthropic calls, and broken arguments', async () => {
    const loaded = await read([
      { role: 'assistant', function_call: { name: 'old', arguments: '{"a":' } },
      { role: 'function', name: 'old', content: '1' },
      { type: 'function_call', name: 'item', call_id: 'c', arguments: '{}' },
      { type: 'function_call_output', call_id: 'c', output: '2' },
      { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'block', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't', content: '3' }] },
    ]);
    expect(loaded.of('tool').map(({ operation, output }) => operation + output)).toEqual([
      'old1',
      'item2',
      'block3',
    ]);
  });
});

it.each([
  [{ agentType: 'Explore', description: 'Look around' }, 'claude-code'],
  [{ agentType: 'Explore', toolUseId: 'toolu_1', spawnDepth: 1 }, 'claude-code'],
  [{ agentType: 'robot', action: 'delete' }, 'unknown'],
])('the lone record %j is of the format %s, and gives no event', async (record, format) => {
  const { source } = await load({ 'agent-a.meta.json': JSON.stringify(record) });
  expect([source.format, source.events, source.error === undefined]).toEqual([
    format,
    0,
    format !== 'unknown',
  ]);
});
