import { remembered } from './arrays';
import type { Column } from './contract';
import type { EventTable } from './table';

/** What log pipelines put in place of a whole value. */
const MASKS = [
  ...['REDACTED', 'Redacted', 'redacted', 'FILTERED', 'Filtered', 'MASKED', 'masked'].flatMap((word) => [
    `[${word}]`,
    `<${word}>`,
    `__${word}__`,
    `**${word}**`,
    `***${word}***`,
  ]),
  'REDACTED',
  ...Array.from({ length: 14 }, (_, index) => '*'.repeat(index + 3)),
];

export const isMask = (text: string | undefined): boolean => MASKS.includes(text ?? '');

/** The codes of the masks that occur in a table. */
export const masksIn = remembered(
  ({ strings }: EventTable) => new Set(MASKS.map((mask) => strings.find(mask)).filter((code) => code !== 0)),
);

/** Whether a receipt has a mask for a value. Importers name what their own formats hide, in `withheld`. */
export function isMasked(table: EventTable, field: Column, row: number): boolean {
  return masksIn(table).has(table.column(field)[row]) && !table.column('source_format')[row];
}
