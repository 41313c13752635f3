import { expect, test } from 'vitest';
import { load } from '../../../../testing/load';

const calling = (tool, id = 'call_1') => `Calling tool '${tool}' with toolCallId: ${id}`;
const done = (tool) => `Successfully called tool '${tool}'`;
const failed = (tool, why) => `Error calling tool '${tool}': ${why}`;
const read = (lines) =>
  load(
    {
      log: ['Handling ListOfferings action', ...lines]
        .map((line) => `2026-01-01 10:00:00.000 [info] ${line}\n`)
        .join(''),
    },
    { zone: 'UTC' },
  );

test.each([
  [[calling('a'), done('a')], ['completed']],
  [[calling('a'), failed('a', 'MCP error -32603: broken')], ['failed']],
  [[calling('a'), failed('a', 'MCP error -32001: Request timed out')], ['incomplete']],
  [[calling('a'), failed('a', 'Aborted')], ['incomplete']],
  [
    [calling('a'), calling('a', 'call_2'), done('a'), done('a')],
    ['completed', 'completed'],
  ],
  [
    [calling('a'), calling('a', 'call_2'), done('a'), failed('a', 'MCP error -32603')],
    ['incomplete', 'incomplete'],
  ],
  [
    [calling('a'), 'Handling CreateClient action', calling('a', 'call_2'), done('a')],
    ['incomplete', 'completed'],
  ],
])('%j ends as %j', async (lines, statuses) => {
  const { source, of } = await read(lines);
  expect([source.format, of('tool').map(({ status }) => status)]).toEqual(['cursor-mcp', statuses]);
});

test('an older log names the server on each line, and a call has no arguments', async () => {
  const { of } = await read(["crm: Calling tool 'close'", `files: ${done('close')}`]);
  expect(of('tool')).toMatchObject([
    {
      server: 'crm',
      operation: 'close',
      unanswered: true,
      timestamp: '2026-01-01T10:00:00.000Z',
      withheld: ['args_digest', 'target'],
    },
  ]);
});

test("another program's log of its own actions is not claimed", async () => {
  const log = '2026-01-01 10:00:00.000 [info] Handling CreateClient action for user bob\n';
  expect((await load({ log })).source.format).not.toBe('cursor-mcp');
});
