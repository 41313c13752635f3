import { expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';

const START = { type: 'thread.started', thread_id: 't1' };
const started = (item) => ({ type: 'item.started', item: { ...item, status: 'in_progress' } });
const completed = (item) => ({ type: 'item.completed', item: { status: 'completed', ...item } });
const command = (id, line, rest) => ({
  id,
  type: 'command_execution',
  command: `bash -lc '${line}'`,
  exit_code: null,
  ...rest,
});
const mcp = (id, rest) => ({
  id,
  type: 'mcp_tool_call',
  server: 'crm',
  tool: 'close',
  arguments: { id },
  ...rest,
});
const outline = ({ of }) =>
  of('tool')
    .map(({ target, status }) => [target, status])
    .sort();

test('each item that is a call is one event with its outcome', async () => {
  const lines = [
    START,
    started(command('item_0', 'ls a')),
    completed(command('item_0', 'ls a', { exit_code: 0 })),
    completed(command('item_1', 'make', { exit_code: 2, status: 'failed' })),
    completed(command('item_2', 'rm a', { status: 'declined' })),
    completed(command('item_3', 'serve')),
    started(command('item_4', 'sleep 9')),
    completed({ id: 'item_5', type: 'file_change', changes: [{ path: '/repo/a', kind: 'delete' }] }),
    completed(
      mcp('item_6', { status: 'failed', error: { message: 'MCP tool call cancelled before approval' } }),
    ),
    completed(mcp('item_7', { status: 'failed', error: { message: 'tool call error: gone' } })),
    completed({ id: 'item_8', type: 'agent_message', text: 'Done.' }),
  ];
  const loaded = await load({ log: `Reading the prompt\n${jsonl(lines)}` });
  expect(loaded.source).toMatchObject({ format: 'codex-exec', rejected: 0 });
  expect(outline(loaded)).toEqual([
    ['/repo/a', 'completed'],
    ['item_6', 'denied'],
    ['item_7', 'failed'],
    ['ls a', 'completed'],
    ['make', 'failed'],
    ['rm a', 'denied'],
    ['serve', 'incomplete'],
    ['sleep 9', 'incomplete'],
  ]);
  expect(loaded.of('tool').find(({ target }) => target === '/repo/a').privilege).toBe('delete');
  expect(loaded.summary.violated).toBe(0);
  await expectRoundTrip(loaded);
});

test('a resumed thread numbers its items anew', async () => {
  const run = (line) => [START, completed(command('item_0', line, { exit_code: 0 }))];
  const loaded = await load({ log: jsonl([...run('ls'), ...run('ls'), ...run('id')]) });
  expect([loaded.chains.length, loaded.summary.violated]).toEqual([3, 0]);
});

test.each([
  { type: 'item.updated', item: { id: 'sku-1', price: 3 } },
  { type: 'thread.started', thread_id: 7 },
])("another product's event %j is not claimed", async (line) => {
  expect((await load({ log: jsonl([line, line]) })).source.format).not.toBe('codex-exec');
});
