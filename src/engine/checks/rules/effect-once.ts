import { ensure } from '../../model/arrays';
import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import { noReceipt } from '../claims';
import type { Check, Rule } from '../rule';

/** One call may properly have many imported effects. They repeat only in one source, operation and target. */
function repeatedWrites(table: EventTable, writes: readonly number[]): readonly number[] | undefined {
  const [id, format, component, operation, target] = (
    ['event_id', 'source_format', 'component', 'operation', 'target'] as const
  ).map((name) => table.column(name));
  const groups = new Map<string, Map<number, number>>();
  for (const row of writes) {
    if (format[row] && !target[row]) continue;
    const key = format[row] ? `${format[row]} ${component[row]} ${operation[row]} ${target[row]}` : '';
    ensure(groups, key, () => new Map()).set(id[row], row);
  }
  const repeated = [...groups.values()].find((group) => group.size > 1);
  return repeated && [...repeated.values()];
}

export const effectOnce: Rule = {
  id: 'effect-once',
  title: 'One action, more than one write',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'one action has more than one distinct applied write. For imported effects: the same source, operation and target twice',
  stages: ['effect'],
  needs: { tool: [], effect: [] },
  limits: 'It counts the writes that a loaded source recorded. A write that no source saw is not ruled out.',
  threat: { stride: 'T', maestro: 'L4', asi: 'ASI08', mast: 'FM-1.3' },
  inEveryProfile: true,
  prepare({ table }): Check | undefined {
    const result = table.column('result');
    const status = table.column('status');
    const isUnconfirmed = (effect: number): boolean =>
      result[effect] === WORD.refused || result[effect] === WORD.unknown;
    const isCompleted = (tool: number): boolean => status[tool] === 0 || status[tool] === WORD.completed;
    return ({ tools, effects, writes, run }, say) => {
      const repeated = writes.length > 1 ? repeatedWrites(table, writes) : undefined;
      if (repeated) {
        say.violated('effect', () => ({
          sentence: `One action was applied ${repeated.length} times: each write has its own event id.`,
          rows: repeated.slice(0, 16),
          field: 'event_id',
          expected: '1 applied write',
          actual: `${repeated.length} applied writes`,
        }));
      } else if (tools.length === 0 || run === 'blocked') return;
      else if (effects.length === 0) say.unsure(() => noReceipt('effect', tools));
      else if (writes.length === 0 && effects.every(isUnconfirmed) && tools.some(isCompleted)) {
        say.unsure(() => ({
          sentence: 'The tool reports success, but every effect is refused or of unknown result.',
          rows: [tools[0], effects[0]],
          field: 'result',
        }));
      } else say.holds();
    };
  },
};
