import { ensure, remembered } from '../model/arrays';
import type { Observation } from '../model/contract';
import type { EventTable } from '../model/table';
import { visible } from '../model/text';
import { recordsOf } from './chain-view';
import type { Check, Claim, Rule, RuleInfo } from './rule';

type ByRow = Map<number, Observation[]>;

/** Every observation in a table, by rule and row. */
export const observationsByRule = remembered((table: EventTable): ReadonlyMap<string, ByRow> => {
  const index = new Map<string, ByRow>();
  const column = table.rows.columns.observations;
  const parsed = new Map<number, readonly Observation[]>();
  for (let row = 0; column && row < table.size; row++) {
    if (!column[row]) continue;
    for (const observation of ensure(parsed, column[row], () => table.observations(row))) {
      const byRow = ensure(index, observation.rule, () => new Map());
      ensure(byRow, row, () => []).push(observation);
    }
  }
  return index;
});

/**
 * A rule whose answers the reader of a protocol works out and leaves on events as `observations`, so that they
 * survive `convert`. With `needsRun`, a violation counts only if the call ran, and is otherwise a lead.
 */
export function observedRule(info: RuleInfo, { needsRun = false } = {}): Rule {
  return {
    ...info,
    prepare({ table, folding }): Check | undefined {
      const byRow = observationsByRule(table).get(info.id);
      if (!byRow) return undefined;
      // Two copies of one record are one event, yet only one of them may have a broken signature.
      const copies = new Map<number, number[]>();
      const column = table.column('observations');
      const seen = new Set<string>();
      for (const row of byRow.keys()) {
        const event = folding.sameAs(row);
        const isKnown =
          row !== event &&
          (column[row] === column[event] || seen.size === seen.add(`${event} ${column[row]}`).size);
        if (!isKnown) ensure(copies, event, () => []).push(row);
      }
      return (chain, say) => {
        const rows: number[] = [];
        for (const record of recordsOf(chain, folding))
          for (const row of copies.get(record) ?? []) rows.push(row);
        for (const row of rows) {
          for (const { answer, sentence, field, expected, actual } of byRow.get(row) ?? []) {
            const explain = (): Claim => ({
              sentence: visible(sentence),
              rows: [row],
              field,
              expected,
              actual,
            });
            if (answer === 'holds') say.holds();
            else if (answer === 'lead' || info.kind === 'lead') say.lead(explain);
            else if (answer === 'cannot_tell') say.unsure(explain);
            else say.breach(needsRun ? chain.run : 'ran', table.stage(row), explain);
          }
        }
      };
    },
  };
}
