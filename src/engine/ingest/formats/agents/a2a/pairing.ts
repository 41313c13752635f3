import { asText } from '../../../../model/json';
import { isSent, type Reply } from './dialects';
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
): { readonly asked?: T; readonly isGuess?: boolean } {
  // A stream that has named its task carries no other.
  const possible = open.filter(
    ({ handoff }) =>
      !handoff || handoff.unanswered || !handoff.taskId || !reply?.taskId || handoff.taskId === reply.taskId,
  );
  if (possible.length < 2) return { asked: possible[0] };
  const scores = possible.map((asked) => affinity(asked, reply));
  const best = Math.max(...scores);
  const index = scores.lastIndexOf(best);
  return { asked: possible[index], isGuess: best < 2 && scores.indexOf(best) !== index };
}
