import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';
import { hookLines, rolloutLines, shell } from '../../../../testing/transcripts';

/** A constructed paginated rollout: one call, with these items between it and its output. */
function paginated(step, ...items) {
  const lines = rolloutLines(['Go', step]);
  const output = lines.pop();
  const completed = items.map((item) => ({
    timestamp: output.timestamp,
    type: 'event_msg',
    payload: { type: 'item_completed', item: { id: output.payload.call_id, status: 'completed', ...item } },
  }));
  return loadClean(jsonl([...lines, ...completed, output]));
}
const command = (line, rest) => ({
  type: 'CommandExecution',
  command: ['/bin/zsh', '-lc', line],
  exit_code: 0,
  ...rest,
});

test('a completed item is compared with the call that was proposed', async () => {
  const same = await paginated(shell('ls'), command('ls'));
  expect(same).toMatchObject({ broken: [], tools: [{ target: 'ls', witness: 'client' }] });
  expect((await paginated(shell('ls'), command('rm a'))).broken).toEqual(['witness-binding']);
});

test("what the model's script ran is found in the items alone", async () => {
  const { tools, broken } = await paginated(
    { name: 'exec', input: 'await tidy()' },
    command('rm a', { id: 'exec-1', exit_code: 1, status: 'failed' }),
    command('rm a', { id: 'exec-2', source: 'unified_exec_interaction' }),
    command('rm b', { id: 'exec-3', exit_code: undefined, status: 'declined' }),
    { type: 'FileChange', id: 'exec-4', changes: { '/repo/a': { type: 'add' } } },
    { type: 'McpToolCall', id: 'exec-5', server: 'crm', tool: 'close', arguments: { id: 7 } },
    {
      type: 'McpToolCall',
      id: 'exec-6',
      server: 'crm',
      tool: 'close',
      arguments: { id: 8 },
      status: 'failed',
    },
    { type: 'Reasoning', id: 'r1' },
  );
  expect(broken).toEqual([]);
  expect(tools.map(({ operation, target, status }) => [operation, target, status]).sort()).toEqual([
    ['apply_patch', '/repo/a', 'completed'],
    ['close', '7', 'completed'],
    ['close', '8', 'failed'],
    ['exec', undefined, 'completed'],
    ['exec_command', 'rm a', 'failed'],
    ['exec_command', 'rm b', 'denied'],
  ]);
});

test('the item of a spawn names the sub-agent', async () => {
  const { tools } = await paginated(
    { name: 'spawn_agent', input: { message: 'Look' } },
    { type: 'CollabAgentToolCall', tool: 'spawn_agent', receiver_thread_ids: ['child'] },
  );
  expect(tools).toMatchObject([{ child_session: 'child', status: 'completed' }]);
});

test.each([
  [
    'await tools.exec_command({ workdir: "/r", cmd: "rm \\"a b\\"" }); tools.exec_command({"cmd": \'ls\'})',
    'rm "a b"\nls',
    'delete',
  ],
  ['await tools.exec_command({ cmd: `ls` })', 'ls', 'execute'],
  ['await tools.exec_command({ cmd: "ls " + folder })', undefined, 'execute'],
])('with no items, the commands that %j spells out are its target', async (input, target, privilege) => {
  const lines = rolloutLines(['Go', { name: 'exec', input }]);
  Object.assign(lines.at(-2).payload, { type: 'custom_tool_call', arguments: undefined, input });
  const { tools } = await loadClean(jsonl(lines));
  expect(tools.map((tool) => [tool.target, tool.privilege])).toEqual([[target, privilege]]);

  const item = { ...command('ls'), id: 'exec-1' };
  lines.splice(-1, 0, { type: 'event_msg', payload: { type: 'item_completed', item } });
  expect((await loadClean(jsonl(lines))).tools.map((tool) => tool.target).sort()).toEqual(['ls', undefined]);
});

test("a patch that Codex's hooks report inside a command is that command", async () => {
  const patch = '*** Begin Patch\n*** Add File: a\n+1\n*** End Patch';
  const read = (text) => {
    const [pre] = hookLines([shell(`apply_patch <<EOF\n${patch}\nEOF`)]);
    const inner = hookLines([{ name: 'apply_patch', input: { command: text } }]).map((payload) => ({
      ...payload,
      tool_use_id: 'inner',
      parent_tool_use_id: pre.tool_use_id,
    }));
    return loadClean(jsonl([pre, ...inner]));
  };
  expect((await read(patch)).tools).toMatchObject([{ operation: 'Bash', status: 'completed' }]);
  expect((await read(patch.replace('+1', '+2'))).tools).toHaveLength(2);
});
