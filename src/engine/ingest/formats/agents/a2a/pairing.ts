import { asText } from '../../../../model/json';
import { isSent, type Reply } from './dialects';
import type { Handoff } from './handoff';
import type { Asked } from './traffic';

/** How strongly an answer's own ids speak for a request, or against it. An error has none. */
function affinity({ handoff, taskId: named }: Asked, reply: Reply | undefined): number {
  if (!reply) return handoff?.unanswered === false ? -1 : 0;
  const echoed = asText(reply.history.findLast(isSent)?.messageId);
  if (echoed !== undefined && echoed === handoff?.messageId && handoff.unanswered) return 3;
  const task = handoff?.taskId ?? named;
  if (task !== undefined && reply.taskId !== undefined) return task === reply.taskId ? 2 : -1;
  if (handoff?.contextId === undefined || reply.contextId === undefined) return 0;
  return handoff.contextId === reply.contextId ? 1 : -1;
}

/**
 * Picks the request that an answer belongs to, among those that are open under its JSON-RPC id. Of equals it takes the
 * latest, since a nested request is answered first and an old one may have lost its answer.
 */
export function pair<T extends Asked>(
  open: readonly T[],
  reply: Reply | undefined,
): { readonly asked?: T; readonly rivals?: readonly T[] } {
  // A stream that has named its task carries no other.
  const possible = open.filter(
    ({ handoff }) =>
      !handoff || handoff.unanswered || !handoff.taskId || !reply?.taskId || handoff.taskId === reply.taskId,
  );
  if (possible.length < 2) return { asked: possible[0] };
  const scores = possible.map((asked) => affinity(asked, reply));
  const best = Math.max(...scores);
  const equals = possible.filter((_, index) => scores[index] === best);
  return { asked: equals.at(-1), rivals: best < 2 && equals.length > 1 ? equals : undefined };
}

/** Where answers may have been swapped, an outcome stands only if all of them give it. */
export function doubtOutcomes(guesses: readonly (readonly Handoff[])[]): void {
  const doubted = new Map<Handoff, boolean>();
  for (const rivals of guesses) {
    const answered = rivals.filter(({ unanswered }) => !unanswered);
    if (answered.every(({ status }) => status === answered[0].status)) continue;
    const mayNotHaveRun = answered.some(({ status }) => status === 'denied' || status === 'not_started');
    for (const handoff of answered) doubted.set(handoff, mayNotHaveRun || doubted.get(handoff) === true);
  }
  for (const [handoff, mayNotHaveRun] of doubted) {
    handoff.status = 'incomplete';
    handoff.state = undefined;
    handoff.unanswered = mayNotHaveRun;
  }
}
