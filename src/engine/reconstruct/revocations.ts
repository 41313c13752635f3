import { differs } from '../model/arrays';
import { rowOrder } from '../model/order';
import { NONE, WORD } from '../model/words';
import type { SideEdges } from './edges';
import type { Linking } from './links';
import { type Scene, where } from './scene';

/**
 * A call may run on an approval although a later decision denied the same action. Nothing says whether that denial
 * took the approval back or met another attempt, so the call is not verified and the denial is not shown as blocked.
 * A denial that came before the approval was overruled, and one that came after the call did not apply to it.
 */
export function doubtRevokedCalls(
  { table, decisions, tools }: Scene,
  { cause, doubts }: Linking,
  { sameStage }: SideEdges,
): void {
  const [outcome, format, action, digest, status] = (
    ['outcome', 'source_format', 'action_id', 'args_digest', 'status'] as const
  ).map((name) => table.column(name));
  const denials = new Set(where(decisions, (row) => outcome[row] === WORD.deny && !format[row]));
  if (denials.size === 0) return;
  for (const tool of tools) {
    const decision = cause.parent[tool];
    if (decision !== NONE && outcome[decision] === WORD.deny) denials.delete(decision);
  }
  if (denials.size === 0) return;

  /** The last call that ran, by its approval and by its action id. */
  const [byApproval, byAction] = [new Int32Array(table.size), new Int32Array(table.strings.size)];
  const order = rowOrder(table);
  const keepLast = (last: Int32Array, at: number, tool: number): void => {
    if (!last[at] || order(last[at] - 1, tool) < 0) last[at] = tool + 1;
  };
  for (const tool of tools) {
    if (status[tool] === WORD.denied || status[tool] === WORD.not_started) continue;
    if (!cause.isFirm(tool) || outcome[cause.parent[tool]] !== WORD.allow) continue;
    keepLast(byApproval, cause.parent[tool], tool);
    if (action[tool]) keepLast(byAction, action[tool], tool);
  }

  const isOverruled = (denial: number, approval: number): boolean => {
    if (sameStage.get(denial) === approval) return false;
    if (sameStage.get(approval) === denial) return true;
    const gap = table.gap(denial, approval);
    return Number.isNaN(gap) ? order(denial, approval) < 0 : gap > 0;
  };
  for (const denial of denials) {
    const followed = sameStage.get(denial);
    const tool = ((followed !== undefined && byApproval[followed]) || byAction[action[denial]]) - 1;
    if (tool === NONE || differs(digest, denial, tool)) continue;
    if (isOverruled(denial, cause.parent[tool]) || table.gap(tool, denial) > 0) continue;
    doubts.add(denial, tool);
    doubts.raisedBy.set(denial, tool);
  }
}
