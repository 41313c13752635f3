import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judge, load } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';
import { approved } from './approved';
import { asked, lineOfAuthority } from './asked';
import { coverage } from './coverage';
import { reached } from './reached';
import { touched } from './touched';

let line = 0;
const imported = (stage, fields) => ({
  event_id: `${++line}`,
  stage,
  source_format: 'claude-code',
  vocabulary: 'agent',
  session_id: 's',
  ...fields,
});
const call = (target, target_kind, fields = {}) =>
  imported('tool', { parent_id: 'ask', operation: 'x', target, target_kind, mode: 'default', ...fields });
const { analysis } = judge([
  imported('prompt', { span_id: 'ask', origin: 'user_input', text: 'tidy up' }),
  call('README', 'file', { access: 'read' }),
  call('notes', 'file', { access: 'write' }),
  imported('decision', { span_id: 'no', parent_id: 'ask', outcome: 'deny', decided_by: 'person' }),
  call('notes', 'file', { access: 'write', status: 'denied', parent_id: 'no' }),
  call('curl https://Drop.example/x', 'command', { privilege: 'egress', status: 'failed' }),
  call(undefined, undefined, { operation: 'Task', child_session: 'here' }),
  call(undefined, undefined, {
    operation: 'Task',
    child_session: 'gone',
    status: 'incomplete',
    unanswered: true,
  }),
  imported('prompt', { span_id: 'sub', session_id: 'here', origin: 'agent_generated', text: 'delete it' }),
  call('rm notes', 'command', { parent_id: 'sub', access: 'write', privilege: 'delete' }),
]);

test('what it touched: writes first, with the endings kept apart', () => {
  expect(
    touched(analysis).things.map(
      ({ kind, name, ran, failed, refused, unknown }) =>
        `${kind} ${name} ${ran}${failed}${refused}${unknown}`,
    ),
  ).toEqual([
    'command rm notes 1000',
    'file notes 1010',
    'command curl https://Drop.example/x 0100',
    'host drop.example 0100',
    'resource Task 1001',
    'file README 1000',
  ]);
});

test('a target that only an effect names is listed, and a guessed link is said to be one', () => {
  const keyless = { parent_id: null, idempotency_key: null, trace_id: null, action_id: null };
  const day = (day) => Date.UTC(2026, 0, day);
  const { analysis } = judge([
    ...workflow('fine', {}, day(1)),
    ...workflow('alike', { effect: { ...keyless, target: 'perhaps' } }, day(2)),
    ...workflow('moved', { effect: { target: 'elsewhere' } }, day(3)),
  ]);
  expect(reached(analysis).targets).toMatchObject([
    { name: 'elsewhere', count: 1, isInViolatedChain: true, isInferred: false, first: { line: 12 } },
    { name: 'perhaps', isInViolatedChain: false, isInferred: true },
  ]);
});

test('who asked: the way through sub-agents, and the child that is not loaded', () => {
  const { instructions, missingChildren } = asked(analysis);
  expect(instructions.map(({ text, depth, actions }) => [text, depth, actions])).toEqual([
    ['tidy up', 0, 6],
    ['delete it', 1, 1],
  ]);
  expect(missingChildren.map(({ session }) => session)).toEqual(['gone']);
  expect(lineOfAuthority(analysis, analysis.ordered().at(-1)).map(({ text }) => text)).toEqual([
    'tidy up',
    'delete it',
  ]);
});

test('who approved: a mode is not an approval', () => {
  expect(approved(analysis)).toMatchObject({
    approvers: [
      { who: 'Not recorded', open: 6, allowed: 0 },
      { who: 'A person', denied: 1 },
    ],
    modes: [{ mode: 'default', calls: 7 }],
  });
});

test('coverage is said once, privileged operations first', () => {
  const { highestProfile, gaps, sources } = coverage(analysis);
  expect(highestProfile).toBe('p2');
  expect(gaps[0]).toMatchObject({
    sentence: 'No source covers effects: 6 calls cannot be confirmed.',
    collect: [expect.stringMatching(/^For 1 deletion/), expect.stringMatching(/^For 1 outbound call/)],
  });
  expect(sources[0].rules).toMatchObject({
    'source-authority': 'all',
    'effect-once': 'part',
    'scope-binding': 'none',
  });
});

test('whole receipts support P3, and a missing field is named', () => {
  expect(coverage(judge(workflow()).analysis)).toMatchObject({ highestProfile: 'p3', gaps: [] });
  expect(coverage(judge(workflow('a', { tool: { args_digest: null } })).analysis)).toMatchObject({
    highestProfile: 'p2',
    gaps: [{ collect: ['Record args_digest on each tool.'] }],
  });
});

test('who asked: a first hand-off is an instruction whose sender is not on record', async () => {
  const folder = new URL('../../../../sample-traces/a2a-spoofed-card/', import.meta.url);
  const answer = asked((await load({ log: readFileSync(new URL('gateway.jsonl', folder)) })).analysis);
  const first = answer.instructions.filter(({ missingParent }) => missingParent);
  expect(first.map(({ principal, depth, actions }) => [principal, depth, actions])).toEqual([
    ['planner', 0, 1],
    ['planner', 0, 1],
  ]);
  expect(answer.unprompted).toBe(0);
});

test('who asked: a call that starts a sub-agent still lacks its own prompt', () => {
  const { analysis } = judge([
    imported('tool', { operation: 'Task', component: 'tools', child_session: 'sub' }),
    imported('prompt', { session_id: 'sub', component: 'sub-agent', origin: 'agent_generated' }),
  ]);
  expect(asked(analysis)).toMatchObject({ unprompted: 1, instructions: [{ missingParent: undefined }] });
});
