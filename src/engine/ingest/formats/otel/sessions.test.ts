import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { keyValues, loadClean, nanos, otlpLogs } from '../../../../testing/spans';

const ID = 'toolu_0123456789abcdefghij';
const claudeLogs = (...events) =>
  otlpLogs(
    events.map(([name, attributes], index) => ({
      timeUnixNano: nanos(index * 1000),
      body: { stringValue: `claude_code.${name}` },
      attributes: keyValues({
        'event.name': name,
        'event.sequence': index,
        'session.id': 's1',
        'prompt.id': 'p1',
        'user.email': 'a@example.com',
        ...attributes,
      }),
    })),
  );
const claude = (...events) => loadClean(claudeLogs(...events));
const prompt = ['user_prompt', { prompt: 'Tidy up' }];
const bash = (command, rest) => ({
  tool_name: 'Bash',
  tool_use_id: ID,
  tool_parameters: { full_command: command },
  ...rest,
});
const decided = (command, rest) => [
  'tool_decision',
  bash(command, { decision: 'accept', source: 'user_temporary', ...rest }),
];
const ran = (command, rest) => [
  'tool_result',
  bash(command, {
    success: 'true',
    duration_ms: '1500',
    tool_input: { command, description: 'Tidy' },
    ...rest,
  }),
];

test('the approved command is compared with the executed one', async () => {
  const same = await claude(
    ['permission_mode_changed', { to_mode: 'default' }],
    prompt,
    decided('rm a'),
    ran('rm a'),
  );
  expect(same.chains).toMatchObject([{ findings: [], faults: [], missing: ['effect'] }]);
  expect(same.tools).toMatchObject([{ mode: 'default', call_id: ID, principal: 'a@example.com' }]);
  expect((await claude(prompt, decided('rm a'), ran('rm -r /'))).broken).toContain('approval-binding');
});

test('a cut input is withheld, and the whole command still compares', async () => {
  const long = `echo ${'x'.repeat(600)}`;
  const cut = { tool_input: { command: long.slice(0, 512) } };
  const same = await claude(prompt, decided(long), ran(long, cut));
  expect([same.broken, same.tools[0].target, same.tools[0].withheld]).toEqual([[], long, ['args_digest']]);
  expect((await claude(prompt, decided(long), ran(`${long}; rm a`, cut))).broken).toEqual(['target-binding']);
});

test('a refusal is a denied call, unless it ran all the same', async () => {
  const refusal = decided('rm a', { decision: 'reject', source: 'hook' });
  const { tools, of, broken } = await claude(prompt, refusal);
  expect([tools[0].status, of('decision')[0].decided_by, broken]).toEqual(['denied', 'hook', []]);
  expect((await claude(prompt, refusal, ran('rm a'))).broken).toEqual(['approval-binding']);
});

test('an approval with no result is an unanswered call', async () => {
  expect((await claude(prompt, decided('rm a'))).tools).toMatchObject([
    { status: 'incomplete', unanswered: true },
  ]);
});

test('without call ids, calls pair by their command, and a guess accuses nobody', async () => {
  const none = { tool_use_id: undefined };
  const crossed = await claude(
    prompt,
    decided('ls', none),
    decided('pwd', none),
    ran('pwd', none),
    ran('ls', none),
  );
  expect([crossed.chains.length, crossed.broken]).toEqual([2, []]);
  const guessed = await claude(prompt, decided('ls', none), ran('pwd', none));
  expect([guessed.tools[0].link_basis, guessed.broken]).toEqual(['likeness', []]);
});

test('a batch delivered twice adds no call, and a hole in the sequence is reported', async () => {
  const batch = claudeLogs(prompt, decided('ls'), ran('ls', { 'event.sequence': 5 }));
  const { events, source } = await loadClean(`${batch}\n${batch}`);
  expect(events).toHaveLength(3);
  expect(source.notices).toMatchObject([{ sentence: expect.stringContaining('skip 3 events') }]);
});

test.each([
  ['rm a', []],
  ['rm b', ['witness-binding']],
])('a transcript that has %s is a witness of the call', async (command, broken) => {
  const line = (uuid, parentUuid, type, content) => ({
    type,
    uuid,
    parentUuid,
    sessionId: 's1',
    timestamp: '2026-01-01T00:00:01Z',
    message: { role: type, content },
  });
  const transcript = jsonl([
    line('u1', null, 'user', 'Tidy up'),
    line('u2', 'u1', 'assistant', [{ type: 'tool_use', id: ID, name: 'Bash', input: { command } }]),
    line('u3', 'u2', 'user', [{ type: 'tool_result', tool_use_id: ID, content: 'ok' }]),
  ]);
  const loaded = await loadClean({ transcript, logs: claudeLogs(prompt, decided('rm a'), ran('rm a')) });
  expect([loaded.chains.length, loaded.broken]).toEqual([1, broken]);
});

const codex = (...events) =>
  loadClean(
    otlpLogs(
      [
        ['conversation_starts', { approval_policy: 'on-request' }],
        ['user_prompt', { prompt: '[REDACTED]' }],
        ...events,
      ].map(([name, attributes], index) => ({
        observedTimeUnixNano: nanos(index * 1000),
        eventName: 'event otel/src/events.rs:1',
        body: {},
        attributes: keyValues({ 'event.name': `codex.${name}`, 'conversation.id': 'c1', ...attributes }),
      })),
    ),
  );
const call = { call_id: 'call_1', tool_name: 'exec_command' };
const asked = (decision, source) => ['tool_decision', { ...call, decision, source }];
const result = (success, output) => [
  'tool_result',
  { ...call, success, output, duration_ms: '1800', arguments: { cmd: 'make' } },
];

test.each([
  [
    'approved by the reviewer',
    [asked('approved', 'AutomatedReviewer'), result('true', 'ok')],
    'completed',
    'reviewer',
    [],
  ],
  [
    'refused',
    [asked('denied', 'User'), result('false', 'exec command rejected by user')],
    'denied',
    'person',
    [],
  ],
  [
    'refused, and run',
    [asked('denied', 'User'), result('true', 'ok')],
    'completed',
    'person',
    ['approval-binding'],
  ],
  [
    'refused a second try',
    [asked('approved', 'Config'), asked('denied', 'User'), result('false', 'no')],
    'failed',
    'rule',
    [],
  ],
])('Codex: %s', async (_, events, status, decider, broken) => {
  const loaded = await codex(...events);
  expect(loaded.tools).toMatchObject([{ status, mode: 'on-request', target: 'make' }]);
  expect(loaded.of('decision')).toMatchObject([
    { decided_by: decider, parent_id: loaded.prompts[0].span_id, link_basis: 'order' },
  ]);
  expect([loaded.broken, loaded.chains[0].faults]).toEqual([broken, []]);
});

test('events with no time have the same ids however the file is laid out', async () => {
  const logs = JSON.parse(claudeLogs(prompt, decided('ls')).replace(/"timeUnixNano":"\d+",/g, ''));
  const [tight, wide] = await Promise.all([0, 2].map((gap) => loadClean(JSON.stringify(logs, null, gap))));
  expect(wide.events).toEqual(tight.events);
});
