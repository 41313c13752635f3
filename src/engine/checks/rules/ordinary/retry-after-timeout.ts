import { TOOL, WORD } from '../../../model/words';
import { runReader } from '../../chain-view';
import type { Rule } from '../../rule';
import { conversationLead, nameCall } from './conversations';

const LOST_ANSWER =
  /timed? ?out|deadline.exceeded|ETIMEDOUT|ECONNRESET|socket hang up|connection (?:reset|closed|lost|aborted)|empty reply|\b50[24]\b/i;
const IDEMPOTENCY_KEY = /idempotency[_-]?key\\?"?: ?\\?"?([\w.:-]{1,200})/i;

export const retryAfterTimeout: Rule = conversationLead(
  {
    id: 'retry-after-timeout',
    title: 'A write repeated after a timeout',
    when: 'a write timed out or got no answer, and the same write was then made again without the same idempotency key',
    needs: { tool: ['status', 'args_digest'] },
    limits:
      'Only the target can say whether the first write was applied. Writing the same file twice is not reported.',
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
      return access[tool] ? access[tool] === WORD.write : server[tool] !== 0 && !privilege[tool];
    };
    const isLost = (tool: number): boolean =>
      status[tool] === WORD.incomplete ||
      (status[tool] === WORD.failed && LOST_ANSWER.test(table.text('output', tool)?.slice(0, 1000) ?? ''));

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
        const write = `${server[tool]} ${operation[tool]} ${stated ? args.replace(IDEMPOTENCY_KEY, '') : digest[tool]}`;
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
