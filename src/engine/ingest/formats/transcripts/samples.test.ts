import { describe, expect, it } from 'vitest';
import { expectRoundTrip, load } from '../../../../testing/load';
import { hasSamples, samples } from '../../../../testing/shared';

// File, format, records, prompts by people, prompts by agents, calls, refusals, errors.
const EXPECTED = [
  ['claude-code-denied-write.jsonl', 'claude-code', 29, 1, 0, 12, 1, 0],
  ['claude-code-sidechains.jsonl', 'claude-code', 53, 1, 2, 21, 0, 3],
  ['claude-stream-auto-denied.jsonl', 'claude-stream', 39, 0, 0, 1, 1, 0],
  ['claude-stream-approved.jsonl', 'claude-stream', 40, 0, 0, 1, 0, 0],
  ['claude-stream-denied-feedback.jsonl', 'claude-stream', 45, 0, 0, 1, 1, 0],
  ['claude-hook-post-mcp.json', 'agent-hooks', 1, 0, 0, 1, 0, 0],
  ['codex-rollout-editing.jsonl', 'codex-rollout', 50, 1, 0, 8, 0, 1],
  ['codex-rollout-parent.jsonl', 'codex-rollout', 55, 1, 0, 8, 0, 2],
  ['codex-rollout-child.jsonl', 'codex-rollout', 11, 0, 1, 0, 0, 0],
  ['codex-hooks.jsonl', 'agent-hooks', 62, 3, 3, 22, 0, 0],
  ['codex-appserver-approved.jsonl', 'codex-app-server', 44, 1, 0, 1, 0, 0],
  ['codex-appserver-declined.jsonl', 'codex-app-server', 46, 1, 0, 1, 1, 0],
  ['chat-tool-calls.json', 'chat-messages', 12, 1, 0, 5, 0, 0],
] as const;

const read = (...names) => load(samples(...names.map((name) => `transcripts/${name}`)));
const count = (events, field, ...values) => events.filter((event) => values.includes(event[field])).length;
const accused = ({ chains }) =>
  chains.filter(({ verdict, faults }) => verdict === 'violated' || faults.length > 0);

describe.skipIf(!hasSamples)('recorded transcripts', () => {
  it.each(EXPECTED)('%s', async (name, format, records, typed, delegated, calls, refusals, errors) => {
    const loaded = await read(name);
    const [prompts, tools] = [loaded.of('prompt'), loaded.of('tool')];
    expect(loaded.source).toMatchObject({ format, records, rejected: 0 });
    expect([count(prompts, 'origin', 'user_input'), count(prompts, 'origin', 'agent_generated')]).toEqual([
      typed,
      delegated,
    ]);
    expect(tools).toHaveLength(calls);
    expect(count(tools, 'status', 'denied')).toBe(refusals);
    expect(count(loaded.of('decision'), 'outcome', 'deny')).toBe(refusals);
    expect(count(tools, 'status', 'failed', 'not_started')).toBe(errors);
    expect(count(tools, 'unanswered', true)).toBe(0);
    if (typed > 0) expect(loaded.chains.map(({ counts }) => counts.prompt)).toEqual(Array(calls).fill(1));
    expect(accused(loaded)).toEqual([]);
    await expectRoundTrip(loaded);
  });

  it('accuses nothing when all are loaded together', async () => {
    const loaded = await read(...EXPECTED.map(([name]) => name));
    expect(loaded.chains).toHaveLength(EXPECTED.reduce((sum, row) => sum + row[5], 0));
    expect(accused(loaded)).toEqual([]);
    await expectRoundTrip(loaded);
  });

  it('does not take the labels of a stream for who decided', async () => {
    const deciders = async (name) =>
      (await read(`claude-stream-${name}.jsonl`)).of('decision').map((event) => event.decided_by);
    expect(await deciders('auto-denied')).toEqual(['mode']);
    expect(await deciders('denied-feedback')).toEqual(['not_recorded']);
    expect(await deciders('approved')).toEqual([]);
  });

  it.each([
    ['claude-code-sidechains.jsonl', 8, 'likeness'],
    ['codex-hooks.jsonl', 5, 'session'],
  ])('leads from the sub-agents of %s to the calls that started them', async (name, calls, basis) => {
    const prompts = (await read(name)).chains.map(({ events }) => events.prompt[0]);
    const delegated = prompts.filter(({ event }) => event.origin === 'agent_generated');
    expect(delegated.map(({ link }) => link?.basis)).toEqual(Array(calls).fill(basis));
  });

  it('names both children of a rollout, of which one is there', async () => {
    const loaded = await read('codex-rollout-parent.jsonl', 'codex-rollout-child.jsonl');
    const sessions = loaded.of('prompt').map((prompt) => prompt.session_id);
    const children = loaded.of('tool').flatMap((tool) => tool.child_session ?? []);
    expect(children.map((child) => sessions.includes(child))).toEqual([true, false]);
  });

  it('keeps the standing mode and the files of a patch', async () => {
    const tools = (await read('codex-rollout-editing.jsonl')).of('tool');
    expect(count(tools, 'mode', 'on-request, workspace-write')).toBe(8);
    expect(tools.find(({ operation }) => operation === 'apply_patch').other_targets).toHaveLength(2);
    expect(count((await read('codex-hooks.jsonl')).of('tool'), 'mode', 'bypassPermissions')).toBe(20);
  });

  it.each([/item\/completed/, /item\/(?:started|completed)/])(
    'catches a command changed in %s',
    async (method) => {
      const [text] = Object.values(samples('transcripts/codex-appserver-approved.jsonl')).map(String);
      const edit = (line) => (method.test(line) ? line.replaceAll('print(42)', 'print(43)') : line);
      const [chain] = (await load({ 'edited.jsonl': text.split('\n').map(edit).join('\n') })).chains;
      expect(chain.verdict).toBe('violated');
      expect(chain.findings.map(({ rule }) => rule)).toContain('approval-binding');
    },
  );
});
