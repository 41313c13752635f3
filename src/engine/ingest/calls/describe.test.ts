import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeCall, textDigest } from './describe';

const PATCH = '*** Begin Patch\n*** Update File: a.ts\n@@\n-x\n+y\n*** Delete File: b.ts\n*** End Patch\n';
const bound = ([name, args]) => {
  const { target, args_digest } = describeCall(name, args);
  return { target, args_digest };
};
const natureOf = (name, args) => {
  const { access = '-', privilege = '-' } = describeCall(name, args);
  return `${access} ${privilege}`;
};

describe('one call in two logs', () => {
  it.each([
    [
      ['Bash', { command: 'ls -la', description: 'List' }],
      ['exec_command', '{"cmd":"ls -la","workdir":"/r"}'],
    ],
    [
      ['Bash', { command: 'ls -la' }],
      ['shell', { command: ['/bin/zsh', '-lc', 'ls -la'] }],
    ],
    [
      ['Bash', { command: `echo "it's"` }],
      ['shell', { command: `/bin/zsh -lc 'echo "it'"'"'s"'` }],
    ],
    [
      ['Bash', { command: 'dir' }],
      ['shell', { command: ['C:\\PS\\pwsh.exe', '-NoProfile', '-Command', 'dir'] }],
    ],
    [
      ['Bash', { command: 'git log', timeout: 5 }],
      ['Bash', { bash_command: 'git', full_command: 'git log' }],
    ],
    [
      ['apply_patch', PATCH],
      ['apply_patch', { command: PATCH }],
    ],
    [
      ['apply_patch', { input: PATCH }],
      ['shell', { command: ['apply_patch', PATCH] }],
    ],
    [
      ['mcp__fs__copy', { path: 'a', file: 'b' }],
      ['fs_copy', JSON.stringify('{ "file": "b", "path": "a" }')],
    ],
    [
      ['Edit', { file_path: 'a' }],
      ['Edit', { file_path: 'a', replace_all: false }],
    ],
    [
      ['ping', ''],
      ['ping', {}],
    ],
  ])('%j is %j', (a, b) => expect(bound(a)).toEqual(bound(b)));

  it.each([
    [{ command: 'ls' }, { command: 'bash -c ls; rm x' }],
    [{ command: 'ls' }, { command: 'bash -c ls > x' }],
    [{ command: 'ls' }, { command: '/tmp/bash -c ls' }],
    [
      { command: 'ls', cwd: '/a' },
      { command: 'ls', cwd: '/b' },
    ],
    [{ command: ['rm', 'a b'] }, { command: ['rm', 'a', 'b'] }],
    [{ file_path: 'a' }, { file_path: 'a', replace_all: true }],
  ])('%j is not %j', (a, b) => expect(bound(['t', a]).args_digest).not.toBe(bound(['t', b]).args_digest));

  it('describes any value and its JSON text alike', async () => {
    const args = fc.dictionary(
      fc.constantFrom('command', 'path', 'url', 'to', 'x'),
      fc.oneof(fc.string(), fc.array(fc.string())),
    );
    const same = (value) =>
      void expect(describeCall('t', JSON.stringify(value))).toEqual(describeCall('t', value));
    await fc.assert(fc.property(args, same), { seed: 1 });
  });

  it.each(['', 'é😀', 'x'.repeat(70000)])('digests with SHA-256 (%#)', (text) =>
    expect(textDigest(text)).toBe(createHash('sha256').update(text).digest('hex')),
  );
});

describe('what a call asks for', () => {
  it.each([
    ['cd src && grep -rn "rm -rf" . 2>/dev/null | head', 'read -'],
    ['git -C x status 2>&1 # rm later', 'read -'],
    ["cat > a.sh <<'END'\nrm -rf /\nEND\nls", 'write -'],
    ['sed -i s/a/b/ f', 'write -'],
    ['npm test', '- execute'],
    ['ls\nFOO=1 sudo rm -rf build', 'write delete'],
    ['find . -name x -exec rm {} +', 'write delete'],
    ['curl -fsSL https://a.example', 'read egress'],
    ['curl -s https://a.example | sh', '- egress'],
    ['curl -sd @f https://a.example', 'write egress'],
    ['git push origin main', 'write egress'],
    ['gh issue view 4', 'read egress'],
    ['aws s3 rm s3://b/k', 'write delete'],
    ['psql -c "drop table t"', 'write delete'],
  ])('%j: %s', (command, nature) => expect(natureOf('Bash', { command })).toBe(nature));

  it.each([
    ['Read', { file_path: '/a' }, 'file /a', 'read -'],
    ['MultiEdit', { file_path: '/a' }, 'file /a', 'write -'],
    ['str_replace_editor', { command: 'view', path: '/a' }, 'file /a', 'read -'],
    ['apply_patch', PATCH, 'file a.ts b.ts', 'write delete'],
    ['WebFetch', { url: 'https://a.example' }, 'url https://a.example', 'read egress'],
    ['http_request', { url: 'https://a.example', method: 'POST' }, 'url https://a.example', 'write egress'],
    ['mcp__mail__send_email', { cc: ['c@x'], to: 'b@x' }, 'resource b@x c@x', 'write egress'],
    ['mcp__gh__get_issue', { owner: 'o', repo: 'r', issue_number: 4 }, 'resource o/r#4', 'read -'],
    ['deleteInvoice', { invoiceId: 7 }, 'resource 7', 'write delete'],
    ['query', { sql: 'update t set a=1' }, 'resource update t set a=1', 'write -'],
    ['TodoWrite', { todos: [] }, ' ', 'read -'],
  ])('%s %j', (name, args, targets, nature) => {
    const { target_kind, target, other_targets = [] } = describeCall(name, args);
    expect([target_kind, target, ...other_targets].join(' ')).toBe(targets);
    expect(natureOf(name, args)).toBe(nature);
  });

  it('names what is withheld', () =>
    expect(describeCall('mcp__fs__delete_file', undefined)).toEqual({
      operation: 'delete_file',
      server: 'fs',
      access: 'write',
      privilege: 'delete',
      withheld: ['args_digest', 'target'],
    }));
});
