import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';
import { rolloutLines, shell } from '../../../../testing/transcripts';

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
