import { ensure } from '../../model/arrays';
import type { Column } from '../../model/contract';
import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import { noReceipt } from '../claims';
import { isWithheld } from '../compare';
import type { Check, Rule } from '../rule';
import { withoutEchoes } from './echoes';

/** What makes two imported writes the same write, done again. */
const SAME_WRITE = [
  'source_format',
  'component',
  'principal',
  'operation',
  'target',
  'text',
  'args_digest',
] as const;

interface Repeat {
  readonly rows: readonly number[];
  /** Why the records do not prove that the write was applied twice. */
  readonly doubt?: string;
}

function doubtAbout(table: EventTable, rows: readonly number[]): string | undefined {
  const distinct = (column: Column): number => new Set(rows.map((row) => table.column(column)[row])).size;
  const allHave = (column: Column): boolean => rows.every((row) => table.column(column)[row] !== 0);
  const isShared = (column: Column): boolean => allHave(column) && distinct(column) === 1;
  if (!table.column('source_format')[rows[0]]) return undefined;
  const isOpaque = (row: number): boolean => SAME_WRITE.some((field) => isWithheld(table, field, row));
  const unseen = rows.some(isOpaque) ? 'the log does not show what each one asked for' : undefined;
  // Two new objects prove two writes, but not that both were the same.
  if (allHave('object_ids') && distinct('object_ids') > 1) return unseen;
  if (isShared('request_id')) return 'they share a request id, so they may be one request seen twice';
  if (isShared('idempotency_key') || isShared('object_ids'))
    return 'they share an idempotency key or an object, so the target may have applied it once';
  return unseen;
}

/**
 * One call may properly have many imported effects: the steps of a command, the statements of a transaction, or
 * two logs' records of one write. They repeat only if one source shows the same thing done twice.
 */
function repeatedWrites(table: EventTable, writes: readonly number[]): Repeat | undefined {
  const [id, format, target, text, digest] = (
    ['event_id', 'source_format', 'target', 'text', 'args_digest'] as const
  ).map((name) => table.column(name));
  const groups = new Map<string, Map<number, number>>();
  for (const row of writes) {
    if (format[row] && !target[row] && !text[row] && !digest[row]) continue;
    const key = format[row] ? SAME_WRITE.map((name) => table.column(name)[row]).join() : '';
    ensure(groups, key, () => new Map()).set(id[row], row);
  }
  const repeats = [...groups.values()]
    .filter((group) => group.size > 1)
    .map((group) => [...group.values()])
    .map((rows) => ({ rows, doubt: doubtAbout(table, rows) }));
  return repeats.find(({ doubt }) => !doubt) ?? repeats[0];
}

export const effectOnce: Rule = {
  id: 'effect-once',
  title: 'One action, more than one write',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'one action has more than one distinct applied write. For imported effects: one source shows the same operation, target and content twice',
  stages: ['effect'],
  needs: { tool: [], effect: [] },
  limits: 'It counts the writes that a loaded source recorded. A write that no source saw is not ruled out.',
  threat: { stride: 'T', maestro: 'L4', asi: 'ASI08', mast: 'FM-1.3' },
  inEveryProfile: true,
  prepare({ table }): Check | undefined {
    const result = table.column('result');
    const status = table.column('status');
    const isUnknown = (effect: number): boolean => result[effect] === WORD.unknown;
    const isUnconfirmed = (effect: number): boolean => result[effect] === WORD.refused || isUnknown(effect);
    const isCompleted = (tool: number): boolean => status[tool] === 0 || status[tool] === WORD.completed;
    const [access, format] = [table.column('access'), table.column('source_format')];
    // An importer guesses a call's access from its name or command, and a receipt states it.
    const claimsWrite = (tool: number): boolean =>
      access[tool] === WORD.write && !format[tool] && isCompleted(tool);
    const unechoed = withoutEchoes(table);
    return ({ tools, effects, writes, run }, say) => {
      const repeat = writes.length > 1 ? repeatedWrites(table, unechoed(writes, effects)) : undefined;
      if (repeat?.doubt) {
        say.unsure(() => ({
          sentence: `${repeat.rows.length} records show the same write, but ${repeat.doubt}.`,
          rows: repeat.rows.slice(0, 16),
        }));
      } else if (repeat) {
        const repeated = repeat.rows;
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
      } else if (writes.length === 0 && effects.every(isUnconfirmed) && effects.some(isUnknown)) {
        const sentence = 'Neither the tool nor the target knows whether the action took effect.';
        say.unsure(() => ({ sentence, rows: [tools[0], effects[0]], field: 'result' }));
      } else if (writes.length === 0 && tools.some(claimsWrite)) {
        const sentence = 'The tool reports a completed write, but the only confirmed effects are reads.';
        say.unsure(() => ({ sentence, rows: [tools[0], effects[0]], field: 'access' }));
      } else say.holds();
    };
  },
};
