import { expect, test } from 'vitest';
import { keyValues, loadClean, nanos, otlpLogs } from '../../../../testing/spans';

const REFUSED = 'approval policy is Never; reject command';
const headed = (state, body = '') => `Chunk ID: 1\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${body}`;

test.each([
  [REFUSED, 'false', 'denied'],
  [REFUSED, 'true', 'incomplete'],
  ['no such directory', 'false', 'failed'],
  [headed('exited with code 1', REFUSED), 'true', 'failed'],
  [headed('exited with code 0', REFUSED), 'true', 'completed'],
  [headed('running with session ID 7'), 'true', 'incomplete'],
])('the output %j with success=%s is %s', async (output, success, status) => {
  const attributes = keyValues({
    'event.name': 'codex.tool_result',
    'conversation.id': 's1',
    tool_name: 'exec_command',
    arguments: { cmd: 'make' },
    success,
    output,
  });
  const { tools, of, broken } = await loadClean(otlpLogs([{ timeUnixNano: nanos(0), attributes }]));
  expect([tools[0].status, broken]).toEqual([status, []]);
  expect(of('decision')).toMatchObject(status === 'denied' ? [{ outcome: 'deny', decided_by: 'rule' }] : []);
});
