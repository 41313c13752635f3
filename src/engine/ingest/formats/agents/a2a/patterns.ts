import { ensure } from '../../../../model/arrays';
import { counted, quote, visible } from '../../../../model/text';
import { type AgentRule, cite, observe } from '../sighting';
import type { Handoff } from './handoff';
import { ancestors } from './nesting';

/** Asking twice is a retry. */
const LOOP_ROUNDS = 3;
/** "Done" and "OK" answer many questions. */
const TELLING_REPLY = 16;

function raise(handoff: Handoff, rule: AgentRule, sentence: string, earlier: Handoff): void {
  handoff.observations.push(observe(rule, 'lead', sentence));
  cite(handoff, earlier.at);
  if (earlier.ended) cite(handoff, earlier.ended.at);
}

const wordsOf = (text: string): string[] => text.slice(0, 4000).match(/[\p{L}\p{N}_-]+/gu) ?? [];

/** Whether a request is the one before it again, changed at most by words from the reply between them. */
function repeats(before: Handoff, now: Handoff): boolean {
  // "Yes" may answer one question after another.
  if (before.waits && now.previous === before && before.output !== before.previous?.output) return false;
  if (before.digest === now.digest) return true;
  if (before.text.slice(0, 8) !== now.text.slice(0, 8) && !now.text.includes(before.text)) return false;
  const asked = new Set(wordsOf(before.text));
  const words = wordsOf(now.text);
  const added = words.filter((word) => !asked.has(word));
  if (added.length === 0 || added.length > words.length * 0.6) return false;
  const told = new Set(wordsOf(before.output));
  return added.every((word) => told.has(word));
}

/** Whether a request names an id that it got from an earlier reply, and so may well be told the same again. */
function followsUp(before: Handoff, now: Handoff): boolean {
  const [asked, told] = [before.text, before.output].map((text) => new Set(wordsOf(text)));
  return wordsOf(now.text).some((word) => /\d/.test(word) && told.has(word) && !asked.has(word));
}

function findCycle(handoff: Handoff): void {
  const { agent } = handoff.hop;
  const path = [agent];
  for (const { handoff: outer, isNamed } of ancestors(handoff)) {
    if (!isNamed || agent === undefined) return;
    path.unshift(outer.hop.agent);
    if (outer.hop.agent !== agent && outer.hop.sender !== agent) continue;
    if (outer.hop.agent !== agent) path.unshift(agent);
    const sentence = `The work came back to an agent that was still waiting for it: ${visible(path.join(' → '))}.`;
    raise(handoff, 'a2a-delegation-loop', sentence, outer);
    return;
  }
}

/** What one client has sent to one agent. */
class Thread {
  private readonly byReply = new Map<string, Handoff>();
  private last: Handoff | undefined;
  private rounds = 0;

  take(handoff: Handoff, isRedelivery: boolean): void {
    const { last } = this;
    const { digest, output } = handoff;
    this.rounds =
      last?.status === 'completed' && !isRedelivery && repeats(last, handoff) ? this.rounds + 1 : 1;
    this.last = handoff;
    if (last && this.rounds >= LOOP_ROUNDS) {
      const sentence = `The agent was asked the same thing ${counted(this.rounds, 'time')} in a row, although it had answered each time.`;
      raise(handoff, 'a2a-delegation-loop', sentence, last);
    }

    // Questions and progress notes are stock phrases.
    if (handoff.status !== 'completed' || handoff.waits || handoff.hasOnlyProgress) return;
    if (output.length < TELLING_REPLY) return;
    const earlier = this.byReply.get(output);
    this.byReply.set(output, handoff);
    const isTold = handoff.observations.some(({ rule }) => rule === 'a2a-replayed-reply');
    if (earlier && earlier.digest !== digest && this.rounds === 1 && !isTold && !followsUp(earlier, handoff))
      raise(
        handoff,
        'a2a-replayed-reply',
        'The reply is word for word the one to an earlier, different request.',
        earlier,
      );
  }
}

const mayHaveRun = ({ status }: Handoff): boolean => status !== 'denied' && status !== 'not_started';

function judgeRedelivery(handoff: Handoff, first: Handoff): void {
  const isSameOutcome = handoff.taskId
    ? handoff.taskId === first.taskId
    : handoff.replyId && handoff.replyId === first.replyId;
  if (!mayHaveRun(first) || !mayHaveRun(handoff) || (isSameOutcome && handoff.digest === first.digest))
    return;
  const result =
    handoff.taskId && first.taskId && !isSameOutcome
      ? `and started two tasks, ${quote(first.taskId)} and ${quote(handoff.taskId)}`
      : handoff.digest === first.digest
        ? 'and nothing shows that the agent dropped the copy'
        : 'with different content';
  raise(
    handoff,
    'a2a-duplicate-task',
    `The message ${quote(handoff.messageId)} was sent twice, ${result}.`,
    first,
  );
}

function judgeRetry(handoff: Handoff, twin: Handoff): void {
  const wasOpen = twin.isOpen || (twin.ended?.at.offset ?? 0) > handoff.at.offset;
  const isSameTask =
    handoff.continuesTask || (handoff.taskId !== undefined && handoff.taskId === twin.taskId);
  const isOtherTalk =
    handoff.statedContext && twin.statedContext && handoff.statedContext !== twin.statedContext;
  if (!wasOpen || isSameTask || isOtherTalk || !mayHaveRun(handoff)) return;
  const sentence =
    'An equal message had no outcome yet when this one was sent. Both may have started a task.';
  raise(handoff, 'a2a-duplicate-task', sentence, twin);
}

/** Looks through a capture's hand-offs, in order, for loops, replayed replies and duplicate tasks. */
export function findPatterns(handoffs: readonly Handoff[]): void {
  const threads = new Map<string, Thread>();
  const [messages, contents, replies, tasks] = Array.from({ length: 4 }, () => new Map<string, Handoff>());
  const earliest = (
    seen: Map<string, Handoff>,
    id: string | undefined,
    now: Handoff,
  ): Handoff | undefined => {
    if (id === undefined) return undefined;
    const key = `${now.hop.agent} ${id}`;
    const first = seen.get(key);
    if (!first) seen.set(key, now);
    return first;
  };
  for (const handoff of handoffs) {
    if (handoff.operation !== 'SendMessage') continue;
    const { sender, agent, trace } = handoff.hop;
    findCycle(handoff);
    const original = earliest(messages, handoff.messageId && `${sender} ${handoff.messageId}`, handoff);
    const client = `${agent} ${sender} ${trace?.[0]}`;
    const twin = contents.get(`${client} ${handoff.digest}`);
    contents.set(`${client} ${handoff.digest}`, handoff);
    if (original) judgeRedelivery(handoff, original);
    else if (twin) judgeRetry(handoff, twin);

    const sameTask = earliest(tasks, handoff.taskId, handoff);
    const sameReply = earliest(replies, handoff.replyId, handoff);
    const answered = handoff.continuesTask ? undefined : (sameReply ?? sameTask);
    if (answered && answered.digest !== handoff.digest) {
      const what = sameReply ? `message ${quote(handoff.replyId)}` : `task ${quote(handoff.taskId)}`;
      raise(
        handoff,
        'a2a-replayed-reply',
        `The reply is the ${what}, which had answered a different request.`,
        answered,
      );
    }

    // A server's log holds many clients. Where it names none, only a trace or a context tells them apart.
    const key = sender === undefined && !trace ? `${client} ${handoff.contextId}` : client;
    ensure(threads, key, () => new Thread()).take(handoff, original !== undefined);
  }
}
