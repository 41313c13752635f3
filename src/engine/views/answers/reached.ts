import type { Analysis } from '../../checks/analysis';
import { ensure } from '../../model/arrays';
import { clip } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { type EventRef, eventRef } from '../claims';
import type { ChainFilter } from '../filter';

/** The effects with one target, access and result. */
export interface Reached {
  readonly name: string;
  readonly access: 'write' | 'read';
  readonly result?: string;
  readonly count: number;
  readonly isInViolatedChain: boolean;
  /** Only an inference ties these effects to their chains. */
  readonly isInferred: boolean;
  /** The first in a violated chain, if there is one. */
  readonly first: EventRef;
  readonly filter: ChainFilter;
}

export interface ReachedList {
  /** Those of violated chains first, then writes. */
  readonly targets: readonly Reached[];
  readonly total: number;
}

interface Entry {
  row: number;
  count: number;
  isInViolatedChain: boolean;
  isInferred: boolean;
}

const LISTED = 200;

/** The targets that an effect names and its call does not. A redirected write shows only here. */
export function reached(analysis: Analysis): ReachedList {
  const { merged: table, chains, linking } = analysis;
  const [target, access, result] = (['target', 'access', 'result'] as const).map((name) =>
    table.column(name),
  );
  const isRead = (row: number): boolean => access[row] === WORD.read;
  const found = new Map<string, Entry>();
  for (const chain of analysis.ordered()) {
    const tool = chains.tools.first(chain);
    const named = tool === NONE ? 0 : target[tool];
    const count = chains.effects.count(chain);
    if (count === 0 || (count === 1 && target[chains.effects.first(chain)] === named)) continue;
    for (const row of chains.effects.all(chain)) {
      if (!target[row] || target[row] === named || linking.cause.parent[row] === NONE) continue;
      const entry = ensure(found, `${target[row]} ${isRead(row)} ${result[row]}`, () => ({
        row,
        count: 0,
        isInViolatedChain: false,
        isInferred: true,
      }));
      entry.count++;
      if (!entry.isInViolatedChain && analysis.verdict(chain) === 'violated') {
        entry.row = row;
        entry.isInViolatedChain = true;
      }
      entry.isInferred &&= !linking.cause.isFirm(row);
    }
  }
  const rank = ({ row, isInViolatedChain }: Entry): number =>
    (isInViolatedChain ? 0 : 2) + Number(isRead(row));
  const targets = [...found.values()]
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, LISTED)
    .map(({ row, ...tally }): Reached => {
      const value = table.strings.text(target[row]);
      return {
        ...tally,
        name: clip(value, 400),
        access: isRead(row) ? 'read' : 'write',
        result: table.text('result', row),
        first: eventRef(analysis, row),
        filter: { pivot: { field: 'target', value } },
      };
    });
  return { targets, total: found.size };
}
