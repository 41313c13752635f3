import { asObject } from '../../model/json';
import type { EventTable } from '../../model/table';
import { quotePair } from '../../model/text';
import { WORD } from '../../model/words';
import type { Say } from '../rule';

/** The statuses on which a client sends the same write again, to wherever it is told. */
const RESENDS = new Set<unknown>([301, 307, 308]);

/** Raises a lead if an access log shows a call's write redirected at one path and applied at another. */
export function redirectReporter(
  table: EventTable,
): (effects: readonly number[], writes: readonly number[], say: Say) => void {
  const [result, access, operation, format] = (
    ['result', 'access', 'operation', 'source_format'] as const
  ).map((name) => table.column(name));
  const statusOf = (row: number): unknown => asObject(table.event(row).details).status;
  const isRedirect = (row: number): boolean =>
    format[row] !== 0 &&
    result[row] === WORD.refused &&
    access[row] === WORD.write &&
    RESENDS.has(statusOf(row));
  const pathOf = (row: number): string => (table.text('target', row) ?? '').replace(/\/$/, '');
  return (effects, writes, say) => {
    const asked = writes.length > 0 && effects.length > writes.length ? effects.find(isRedirect) : undefined;
    if (asked === undefined) return;
    const alike = writes.filter((row) => operation[row] === operation[asked]);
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
}
