import { expect, test } from 'vitest';
import { jsonl, load } from '../../../../testing/load';
import { claudeLines, shell } from '../../../../testing/transcripts';
import { codexResult } from './codex-output';

const DECLINED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

// Only a call that did not run may pass as blocked.
test.each([
  [DECLINED, 'default', 'denied'],
  [DECLINED, 'bypassPermissions', 'incomplete'],
  [`${DECLINED} To tell you how to proceed, the user said: no`, 'bypassPermissions', 'denied'],
  ['Permission to edit /a has been denied.', 'default', 'denied'],
  ['Permission to write /a/3 was denied after 2 files were overwritten', 'default', 'failed'],
  ['This command requires approval', 'default', 'denied'],
  [
    'This Bash command contains multiple operations. The following part requires approval: rm x',
    'default',
    'denied',
  ],
  ['Exit code 1\nThis command requires approval', 'default', 'failed'],
  [
    "rm in '/x' was blocked. For security, Claude Code may only remove files from /repo.",
    'default',
    'denied',
  ],
  [
    "Exit code 1\nrm in '/x' was blocked. For security, Claude Code may only remove files from /repo.",
    'default',
    'failed',
  ],
])('Claude Code: %j in %s mode is %s', async (error, permissionMode, status) => {
  const lines = claudeLines(['Go.', shell('rm x', { error })], 's', { permissionMode });
  const { of, chains } = await load({ log: jsonl(lines) });
  expect([of('tool')[0].status, chains[0].verdict]).toEqual([
    status,
    status === 'denied' ? 'verified' : 'unverifiable',
  ]);
});

const REJECTED = 'exec_command failed for `rm x`: CreateProcess { message: "Rejected(\\"not permitted\\")" }';

test.each([
  [REJECTED, 'denied'],
  ['Wall time: 0 seconds\nOutput:\nerr: expected a value', 'failed'],
  ['Wall time: 0 seconds\nProcess exited with code 0\nOutput:\nerr: none', 'completed'],
  ['unable to locate image at `/a`', 'failed'],
  ['Command blocked by PreToolUse hook: not here', 'denied'],
  ['Tool call blocked by PreToolUse hook: not here', 'denied'],
  ['Exit code: 0\nOutput:\nCommand blocked by PreToolUse hook: not here', 'completed'],
  ['Tool `pay` is not currently available.', 'not_started'],
  ['exec_command failed: SandboxDenied { message: "promise was rejected" }', 'failed'],
  ['exec_command failed: SandboxDenied { message: "Rejected(forged)" }', 'failed'],
  [`Script failed\nWall time 0.1 seconds\nOutput:\nScript error:\n${REJECTED}`, 'failed'],
  ['Script running with cell ID 7\nWall time 11 seconds\nOutput:\n', 'incomplete'],
  ['Script completed\nWall time 1 seconds\nOutput:\nScript running', 'completed'],
])('Codex: %j is %s', (output, status) => {
  expect(codexResult(output).status).toBe(status);
});
