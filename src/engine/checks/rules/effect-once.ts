import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import { noReceipt } from '../claims';
import type { Check, Claim, Rule } from '../rule';
import { withoutEchoes } from './echoes';
import { repeatedWrites } from './repeated-writes';
import { reapprovedWrites, unconfirmedAttempt } from './retries';

/** A write of unknown result that no other record settles: an answer to the same request, or a replay of its key. */
function openWrite(table: EventTable, effects: readonly number[]): number | undefined {
  const [access, result, request, key] = (['access', 'result', 'request_id', 'idempotency_key'] as const).map(
    (name) => table.column(name),
  );
  const answered = new Set(
    effects.map((row) => result[row] !== WORD.unknown && request[row]).filter(Boolean),
  );
  const replayed = new Set(effects.map((row) => result[row] === WORD.replayed && key[row]).filter(Boolean));
  return effects.find(
    (row) =>
      result[row] === WORD.unknown &&
      access[row] !== WORD.read &&
      !answered.has(request[row]) &&
      !replayed.has(key[row]),
  );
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
  prepare(context): Check | undefined {
    const { table, folding } = context;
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
    const unconfirmed = unconfirmedAttempt(context);
    const reapproved = reapprovedWrites(context);
    return (chain, say) => {
      const { tools, effects, writes, run } = chain;
      const repeat =
        writes.length > 1 ? repeatedWrites(table, folding, unechoed(writes, effects), tools) : undefined;
      if (repeat?.doubt) {
        const explain = (): Claim => ({
          sentence: `${repeat.rows.length} records may show one write applied again. ${repeat.doubt}`,
          rows: repeat.rows.slice(0, 16),
        });
        say.unsure(explain);
        if (repeat.isLead) say.lead(explain);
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
      } else {
        const open = effects.some(isUnknown) ? openWrite(table, effects) : undefined;
        const attempt = unconfirmed(chain);
        const other = reapproved.size > 0 ? reapproved.get(chain.index) : undefined;
        if (other !== undefined) {
          const explain = (): Claim => ({
            sentence:
              'Another call with this action id, idempotency key and digest was applied too: one action may have been applied twice.',
            rows: [...writes.slice(0, 1), other],
            field: 'idempotency_key',
          });
          say.unsure(explain);
          say.lead(explain);
        } else if (attempt !== undefined) {
          const sentence =
            'An attempt completed and has no effect receipt, so it is not known how many were applied.';
          say.unsure(() => ({ sentence, rows: [attempt, effects[0]] }));
        } else if (open === undefined) say.holds();
        else {
          const sentence = 'The result of a write is unknown, so it is not known how many were applied.';
          say.unsure(() => ({ sentence, rows: [open, ...writes.slice(0, 15)], field: 'result' }));
        }
      }
    };
  },
};
