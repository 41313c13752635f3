import { asObject } from '../../model/json';
import { quotePair } from '../../model/text';
import { WORD } from '../../model/words';
import type { Check, Rule } from '../rule';
import { withoutEchoes } from './echoes';

/** The statuses on which a client sends the same write again, to wherever it is told. */
const RESENDS = new Set<unknown>([301, 307, 308]);

export const writeRedirected: Rule = {
  id: 'write-redirected',
  title: 'A write that followed a redirect',
  kind: 'lead',
  group: 'Ordinary logs',
  when: "an access log shows a call's write redirected at one path and applied at another",
  stages: ['effect'],
  needs: { effect: ['target', 'result'] },
  limits: 'Only the approval can say whether the second path is a permitted alias.',
  threat: { stride: 'T', maestro: 'L4', asi: 'ASI02' },
  prepare({ table }): Check | undefined {
    if (!table.has('source_format') || !table.has('result')) return undefined;
    const [result, access, operation, format] = (
      ['result', 'access', 'operation', 'source_format'] as const
    ).map((name) => table.column(name));
    const unechoed = withoutEchoes(table);
    const statusOf = (row: number): unknown => asObject(table.event(row).details).status;
    const isRedirect = (row: number): boolean =>
      format[row] !== 0 &&
      result[row] === WORD.refused &&
      access[row] === WORD.write &&
      RESENDS.has(statusOf(row));
    const pathOf = (row: number): string => (table.text('target', row) ?? '').replace(/\/$/, '');
    return ({ effects, writes }, say) => {
      const asked =
        writes.length > 0 && effects.length > writes.length ? effects.find(isRedirect) : undefined;
      if (asked === undefined) return;
      const alike = unechoed(writes, effects).filter((row) => operation[row] === operation[asked]);
      // A redirect that only adds a slash or changes the scheme leaves the write where it was meant to be.
      if (alike.length === 0 || alike.some((row) => pathOf(row) === pathOf(asked))) return;
      say.lead(() => {
        const rows = [asked, alike[0]];
        const [expected = '', actual = ''] = rows.map((row) => table.text('target', row));
        const [from, to] = quotePair(expected, actual);
        const sentence = `A write to ${from} was answered with a ${statusOf(asked)} redirect, and the same call wrote to ${to}. It may be a permitted alias.`;
        return { sentence, rows, field: 'target', expected, actual };
      });
    };
  },
};
