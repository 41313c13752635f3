import { BASES } from '../../model/bases';
import { counted } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import type { Links } from '../../reconstruct/links';
import type { Check, Rule, Say } from '../rule';

const THREAT = { stride: 'R', maestro: 'L5', asi: 'ASI08' } as const;

export const inferredLink: Rule = {
  id: 'inferred-link',
  title: 'A link that is only inferred',
  kind: 'lead',
  group: 'Evidence Contract',
  when: 'two events of the chain are joined by likeness or time and by no id. Such a link can neither violate nor verify',
  stages: ['decision', 'tool', 'effect'],
  needs: {},
  threat: THREAT,
  prepare({ table, linking }): Check | undefined {
    const report = (links: Links, row: number, say: Say): void => {
      if (row === NONE || !links.isInferred(row)) return;
      say.lead(() => {
        const parent = links.parent[row];
        const { by } = BASES[links.basis(row) ?? 'likeness'];
        const isVoted = links === linking.cause && links.votesFor(row) !== 0;
        const namesAnother = isVoted && table.text('parent_id', row) && table.text('span_id', parent);
        const caveat = namesAnother ? ' It names another parent.' : '';
        return {
          sentence: `The ${table.stage(row)} is joined to its ${table.stage(parent)} by ${by}.${caveat}`,
          rows: [parent, row],
        };
      });
    };
    return ({ decision, tools, effects }, say) => {
      report(linking.cause, decision, say);
      for (const tool of tools) {
        report(linking.cause, tool, say);
        report(linking.prompt, tool, say);
      }
      for (const effect of effects) report(linking.cause, effect, say);
    };
  },
};

export const unattributedEvent: Rule = {
  id: 'unattributed-event',
  title: 'An event that may belong here',
  kind: 'lead',
  group: 'Evidence Contract',
  when: 'the keys of an event tie, or fit several chains. It stays unattributed, and no candidate is verified',
  stages: ['tool', 'effect'],
  needs: {},
  threat: THREAT,
  prepare({ table, linking: { doubts } }): Check | undefined {
    if (doubts.raisedBy.size === 0) return undefined;
    const isRevocation = (row: number): boolean =>
      doubts.candidates.has(row) && table.stage(row) === 'decision';
    return ({ decision, tools, effects }, say) => {
      for (const row of [decision, ...tools, ...effects]) {
        const stray = doubts.raisedBy.get(row);
        const candidates = doubts.candidates.get(row);
        const denial = [row, stray].find((event) => event !== undefined && isRevocation(event));
        if (denial !== undefined) {
          say.lead(() => ({
            sentence:
              'The action was denied after it was approved, and then ran: the approval may have been taken back.',
            rows: [denial, doubts.raisedBy.get(denial) as number],
          }));
          continue;
        }
        if (stray !== undefined) {
          say.lead(() => ({
            sentence: `An unattributed ${table.stage(stray)} may belong to this action: its keys do not single out one.`,
            rows: [row, stray],
          }));
        }
        if (candidates) {
          say.lead(() => ({
            sentence: `This ${table.stage(row)} could not be attributed. Its keys point to ${counted(candidates.length, 'candidate')}.`,
            rows: [row, ...candidates],
          }));
        }
      }
    };
  },
};

export const unknownWrite: Rule = {
  id: 'unknown-write',
  title: 'A write of unknown result',
  kind: 'lead',
  group: 'Evidence Contract',
  when: 'the target recorded a write but not whether it was applied. It does not count as a write, and may have been one',
  stages: ['effect'],
  needs: { effect: ['result'] },
  threat: THREAT,
  prepare({ table }): Check | undefined {
    if (!table.has('result')) return undefined;
    const result = table.column('result');
    const access = table.column('access');
    return ({ effects }, say) => {
      for (const effect of effects) {
        if (result[effect] !== WORD.unknown || access[effect] === WORD.read) continue;
        say.lead(() => ({
          sentence: 'The target does not know whether this write was applied.',
          rows: [effect],
          field: 'result',
        }));
      }
    };
  },
};
