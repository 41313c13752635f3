import type { Analysis } from '../../checks/analysis';
import { ensure } from '../../model/arrays';
import { NONE } from '../../model/words';
import { type EventRef, eventRef } from '../claims';
import type { ChainFilter } from '../filter';

export interface Approver {
  readonly who: string;
  readonly allowed: number;
  readonly denied: number;
  /** Asked or deferred with no answer, or with no decision at all. */
  readonly open: number;
  readonly example: EventRef;
  readonly filter?: ChainFilter;
}

export interface Approved {
  readonly approvers: readonly Approver[];
  /** The standing modes that calls were made under. A mode is no approval of any one call. */
  readonly modes: readonly { readonly mode: string; readonly calls: number; readonly example: EventRef }[];
}

export const DECIDER_NAMES: Record<string, string> = {
  person: 'A person',
  rule: 'A rule',
  mode: 'The standing mode',
  hook: 'A hook',
  reviewer: 'An automatic reviewer',
  not_recorded: 'Someone not recorded',
};

const LISTED = 12;

export function approved(analysis: Analysis): Approved {
  const { merged: table, chains } = analysis;
  const [decidedBy, component, mode] = (['decided_by', 'component', 'mode'] as const).map((name) =>
    table.column(name),
  );
  const outcome = table.column('outcome');
  const [allow, deny] = ['allow', 'deny'].map((word) => table.strings.find(word));
  const approvers = new Map<number, { row: number; allowed: number; denied: number; open: number }>();
  const modes = new Map<number, { row: number; calls: number }>();
  for (const chain of analysis.ordered()) {
    const [decision, tool] = [chains.decisions.first(chain), chains.tools.first(chain)];
    if (decision === NONE && tool === NONE) continue;
    const who = decision === NONE ? NONE : decidedBy[decision] || component[decision];
    const tally = ensure(approvers, who, () => ({
      row: decision === NONE ? tool : decision,
      allowed: 0,
      denied: 0,
      open: 0,
    }));
    tally[outcome[decision] === allow ? 'allowed' : outcome[decision] === deny ? 'denied' : 'open']++;
    const row = mode[tool] ? tool : decision;
    if (mode[row]) ensure(modes, mode[row], () => ({ row, calls: 0 })).calls++;
  }

  const describe = (who: number, row: number): Pick<Approver, 'who' | 'filter'> => {
    if (who === NONE) return { who: 'Not recorded', filter: { stage: 'decision' } };
    const value = table.strings.text(who);
    if (decidedBy[row])
      return { who: DECIDER_NAMES[value], filter: { pivot: { field: 'decided_by', value } } };
    return who
      ? { who: `The gate ${value}`, filter: { component: value } }
      : { who: DECIDER_NAMES.not_recorded };
  };
  const total = ({ allowed, denied, open }: Omit<Approver, 'who' | 'example'>): number =>
    allowed + denied + open;
  return {
    approvers: [...approvers]
      .sort(([, a], [, b]) => total(b) - total(a))
      .slice(0, LISTED)
      .map(([who, { row, ...counts }]) => ({
        ...describe(who, row),
        ...counts,
        example: eventRef(analysis, row),
      })),
    modes: [...modes].slice(0, LISTED).map(([code, { row, calls }]) => ({
      mode: table.strings.text(code),
      calls,
      example: eventRef(analysis, row),
    })),
  };
}
