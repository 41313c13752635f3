import { quote, quotePair } from '../../model/text';
import { STAGES } from '../../model/words';
import { comparableFields } from '../../reconstruct/repeats';
import { recordsOf } from '../chain-view';
import type { Check, Rule } from '../rule';

export const eventConflict: Rule = {
  id: 'event-conflict',
  title: 'Two different events with one id',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'two events share an event id and differ',
  stages: STAGES,
  needs: {},
  limits: 'It shows that a record was changed or an id reused, and not which version is true.',
  threat: { stride: 'T', maestro: 'L5', asi: 'ASI10' },
  prepare({ table, folding }): Check | undefined {
    if (folding.conflicts.size === 0) return (_chain, say) => say.holds();
    return (chain, say) => {
      say.holds();
      for (const row of recordsOf(chain, folding)) {
        const other = folding.conflicts.get(row);
        if (other === undefined) continue;
        say.violated(table.stage(row), () => {
          const [own, theirs] = [row, other].map((version) => comparableFields(table.event(version)));
          const field = [...own.keys(), ...theirs.keys()].find((name) => own.get(name) !== theirs.get(name));
          const [expected, actual] = [own, theirs].map((fields) => fields.get(field ?? '') ?? '');
          const [a, b] = quotePair(expected, actual);
          const sentence = `Two events have the id ${quote(table.eventId(row))}, but ${quote(field)} is ${a} in one and ${b} in the other.`;
          return { sentence, rows: [row, other], field, expected, actual };
        });
      }
    };
  },
};
