import { DECISION, EFFECT, PROMPT, TOOL } from '../model/words';
import type { Linking, Links } from './links';
import type { Scene } from './scene';

/** The analyst's word on whether one event caused another. */
export interface LinkJudgement {
  /** Event ids. */
  readonly child: string;
  readonly parent: string;
  readonly action: 'confirm' | 'reject';
}

export interface ResolvedJudgement {
  readonly links: Links;
  readonly child: number;
  readonly parent: number;
  readonly action: LinkJudgement['action'];
}

const PARENT_STAGE = { [PROMPT]: TOOL, [DECISION]: PROMPT, [TOOL]: DECISION, [EFFECT]: TOOL } as Record<
  number,
  number
>;

/** The judgements whose two events are in the case and can be linked. */
export function resolveJudgements(
  { table, folding }: Scene,
  linking: Linking,
  judgements: readonly LinkJudgement[],
): ResolvedJudgement[] {
  if (judgements.length === 0) return [];
  const { strings } = table;
  const ids = table.column('event_id');
  const stage = table.column('stage');
  const wanted = new Set(
    judgements.flatMap(({ child, parent }) => [strings.find(child), strings.find(parent)]),
  );
  const rows = new Map<number, number>();
  for (let row = 0; row < table.size; row++)
    if (wanted.has(ids[row])) rows.set(ids[row], folding.primaryOf(row));

  return judgements.flatMap(({ action, ...ends }) => {
    const child = rows.get(strings.find(ends.child));
    const parent = rows.get(strings.find(ends.parent));
    if (child === undefined || parent === undefined) return [];
    if (stage[child] === TOOL && stage[parent] === PROMPT)
      return [{ links: linking.prompt, child, parent, action }];
    return PARENT_STAGE[stage[child]] === stage[parent]
      ? [{ links: linking.cause, child, parent, action }]
      : [];
  });
}
