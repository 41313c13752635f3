import { TOOL, WORD } from '../../../model/words';
import { runReader } from '../../chain-view';
import { isWithheld } from '../../compare';
import type { Rule } from '../../rule';
import { conversationLead, nameCall } from './conversations';

const LOST_ANSWER =
  /timed? ?out|deadline.exceeded|ETIMEDOUT|ECONNRESET|socket hang up|connection (?:reset|closed|lost|aborted)|empty reply|bad gateway|gateway time|(?:http\S{0,4}|status|code|error)\W{1,4}50[24]\b|^50[24]\b/i;
/** Many tools, and curl, report a failure as an ordinary result. */
const REPORTS_ERROR =
  /^\W{0,8}(?:\w*(?:error|exception)|failed|(?:request )?timed? ?out|curl: )|\b50[24] (?:bad )?gateway/i;
const NEVER_SENT =
  /failed to connect|could(?: not|n't) (?:resolve|connect)|connect(?:ion)?timeout|connect ETIMEDOUT/i;
/** Commands that add to what is there, on the machine itself. */
const ADDS = />>|\btee -a|\binsert +into\b|\bupdate +\S+ +set\b/i;
/** Outbound commands that end in the same state however often they run. */
const IDEMPOTENT =
  /\bgit (?:push|pull|clone)\b|\b(?:rsync|scp|docker push|kubectl apply|s3 (?:cp|sync))\b|(?:-X ?|--request )(?:PUT|DELETE)\b/;
const POSTS = /\bPOST\b|\bcreate\b|\bcomment\b/;
const ONLY_LOOKS = /screenshot|snapshot|resolve|think/i;
/** How long to wait is no part of a write, and is what a retry most often changes. */
const PATIENCE =
  /(?:^timeout \d+\w? | (?:--max-time|--connect-timeout|--timeout|--retry)[ =]\d+\w?| -m \d+(?= ))|"timeout\w{0,8}":\d+,|,"timeout\w{0,8}":\d+/g;
/** Longer arguments may have been cut, so only their digest tells them apart. */
const WHOLE_CHARS = 1000;
const IDEMPOTENCY_KEY = /idempotency[_-]?key\\?"?: ?\\?"?([\w.:-]{1,200})/i;

export const retryAfterTimeout: Rule = conversationLead(
  {
    id: 'retry-after-timeout',
    title: 'A write repeated after a timeout',
    when: 'a write timed out or got no answer, and the same write was then made again without the same idempotency key',
    needs: { tool: ['status', 'args_digest'] },
    limits:
      'Only the target can say whether the first write was applied. A write that ends the same however often it is made, such as a whole file, a push or a PUT, is not reported.',
    threat: { stride: 'T', maestro: 'L3', asi: 'ASI08', mast: 'FM-1.3' },
  },
  ({ table }) => {
    const [stage, status, access, privilege, kind, operation, digest, server] = (
      ['stage', 'status', 'access', 'privilege', 'target_kind', 'operation', 'args_digest', 'server'] as const
    ).map((name) => table.column(name));
    const runOf = runReader(table);
    const mayWrite = (tool: number): boolean => {
      if (kind[tool] === WORD.file)
        return access[tool] === WORD.write && /append|insert/i.test(table.text('operation', tool) ?? '');
      if (access[tool]) return access[tool] === WORD.write;
      return server[tool] !== 0 && !privilege[tool];
    };
    const addsUp = (tool: number): boolean => {
      if (kind[tool] !== WORD.command)
        return access[tool] !== 0 || !ONLY_LOOKS.test(table.text('operation', tool) ?? '');
      const command = table.text('target', tool) ?? '';
      return privilege[tool] === WORD.egress
        ? !IDEMPOTENT.test(command) || POSTS.test(command)
        : ADDS.test(command);
    };
    const isLost = (tool: number): boolean => {
      const hasEnded = status[tool] !== WORD.incomplete || isWithheld(table, 'status', tool);
      const hasFailed = !hasEnded || status[tool] === WORD.failed;
      if (!hasFailed && kind[tool] === WORD.command && privilege[tool] !== WORD.egress) return false;
      const output = table.text('output', tool)?.slice(0, 1000) ?? '';
      if (!hasFailed && !REPORTS_ERROR.test(output)) return false;
      return (!hasEnded || LOST_ANSWER.test(output)) && !NEVER_SENT.test(output) && addsUp(tool);
    };

    return (rows, raise) => {
      const lost = new Map<string, { tool: number; key?: string }>();
      const operations = new Set<number>();
      for (const tool of rows) {
        if (stage[tool] !== TOOL || !digest[tool] || runOf(tool) === 'blocked' || !mayWrite(tool)) continue;
        const isUnsettled = isLost(tool);
        if (!isUnsettled && !operations.has(operation[tool])) continue;
        // A retry under a fresh key is the same write to the agent, and a new one to the target.
        const args = table.text(kind[tool] === WORD.command ? 'target' : 'arguments', tool) ?? '';
        const stated = IDEMPOTENCY_KEY.exec(args)?.[1];
        const isWhole = stated || (args !== '' && args.length < WHOLE_CHARS);
        const write = `${server[tool]} ${operation[tool]} ${isWhole ? args.replace(IDEMPOTENCY_KEY, '').replace(PATIENCE, '') : digest[tool]}`;
        const key = stated ?? table.text('idempotency_key', tool);
        const first = lost.get(write);
        if (first && (key === undefined || key !== first.key)) {
          raise(tool, () => {
            const what =
              runOf(first.tool) === 'unknown' ? 'has no recorded answer' : 'timed out or lost its answer';
            const fresh = key ? ' under a new idempotency key' : '';
            return {
              sentence: `${nameCall(table, first.tool)} ${what}, and was then made again${fresh}. The first write may have been applied too.`,
              rows: [first.tool, tool],
              field: 'status',
            };
          });
        }
        if (isUnsettled) lost.set(write, { tool, key });
        else lost.delete(write);
        operations.add(operation[tool]);
      }
    };
  },
);
