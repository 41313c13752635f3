import { expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import { loadClean } from '../../../../testing/spans';
import { rolloutLines, shell } from '../../../../testing/transcripts';
import { lineOfAuthority, missingChildren } from '../../../views/answers/asked';

const idAt = (time: number): string => `0000000${time}-0000-7000-8000-000000000000`;
const [PARENT, FIRST_TURN, CHILD, CHILD_TURN] = [1, 2, 3, 4].map(idAt);
const LATER = '2026-01-01T00:01:00.000Z';

const line = (type: string, payload: object): object => ({ timestamp: LATER, type, payload });
const turn = (turn_id: string): object => line('event_msg', { type: 'task_started', turn_id });
const message = (kind: string): object =>
  line('response_item', {
    type: 'agent_message',
    content: [{ type: 'input_text', text: `Message Type: ${kind}\nSender: /root\nPayload:\nLook` }],
  });
const meta = line('session_meta', {
  id: CHILD,
  source: { subagent: { thread_spawn: { parent_thread_id: PARENT } } },
});
const work = rolloutLines([shell('rm a')], CHILD)
  .slice(2)
  .map((record) => ({ ...record, timestamp: LATER }));

const asItem = (id: string, kind: string): object => ({
  type: 'item_completed',
  item: { type: 'SubAgentActivity', id, kind, agent_thread_id: CHILD },
});
const asEvent = (event_id: string, kind: string): object => ({
  type: 'sub_agent_activity',
  event_id,
  kind,
  agent_thread_id: CHILD,
});

function parent(activity = asItem, kind = 'started'): string {
  const lines = rolloutLines(['Go', { name: 'spawn_agent', input: { task_name: 'a' } }], PARENT);
  const last = lines.pop();
  return jsonl([
    ...lines,
    { ...last, type: 'event_msg', payload: activity(last.payload.call_id, kind) },
    { ...last, payload: { ...last.payload, output: '{"task_name":"/root/a"}' } },
  ]);
}

test.each([asItem, asEvent])("a sub-agent's call leads up to the person's prompt (%#)", async (activity) => {
  const child = jsonl([meta, turn(CHILD_TURN), message('NEW_TASK'), ...work]);
  const { analysis } = await loadClean({ parent: parent(activity), child });
  const origins = analysis
    .ordered()
    .map((chain) => lineOfAuthority(analysis, chain).map(({ origin }) => origin));
  expect(origins).toContainEqual(['user_input', 'agent_generated']);
});

test.each([
  ['started', [CHILD]],
  ['interacted', []],
])('the missing sub-agents of a call that %s one are %j', async (kind, sessions) => {
  const { analysis } = await loadClean(parent(asItem, kind));
  expect(missingChildren(analysis).map(({ session }) => session)).toEqual(sessions);
});

test("another agent's answer is no prompt", async () => {
  const { prompts } = await loadClean(jsonl([meta, message('FINAL_ANSWER'), ...work]));
  expect(prompts).toEqual([]);
});

test('copied history does not take the time of the copy', async () => {
  const original = rolloutLines(['Go', shell('ls')], PARENT);
  const [head, , ...copied] = original.map((record) => ({ ...record, timestamp: LATER }));
  const child = jsonl([meta, head, turn(FIRST_TURN), ...copied, turn(CHILD_TURN), ...work]);
  const { events } = await loadClean(child);
  const times = (session: string): unknown[] =>
    events
      .filter(({ session_id }) => session_id === session)
      .map((event) => event.timestamp ?? event.ended_at);
  expect([times(PARENT), times(CHILD)]).toEqual([[undefined, undefined], [LATER]]);

  const both = await loadClean({ parent: jsonl(original), child });
  expect(both.chains.flatMap(({ faults }) => faults)).toEqual([]);
});

test.each([
  ['started', [{ operation: 'spawn_agent', status: 'completed', child_session: CHILD }]],
  ['completed', []],
])("an app-server's notice that a sub-agent has %s gives %j", async (kind, calls) => {
  const params = {
    threadId: PARENT,
    item: { type: 'subAgentActivity', id: 'a', kind, agentThreadId: CHILD },
  };
  const { tools } = await loadClean(
    jsonl(['item/started', 'item/completed'].map((method) => ({ method, params }))),
  );
  expect(tools).toMatchObject(calls);
});
