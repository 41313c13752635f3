import type { Facet, FacetCounts } from '../../../sql/event-search';
import type { GridColumn } from '../sql/Grid';

export type ColumnId =
  'chain' | 'time' | 'stage' | 'component' | 'operation' | 'principal' | 'subject' | 'source';

export interface EventColumn extends GridColumn {
  readonly id: ColumnId;
  /** It can be squeezed to this. */
  readonly least?: number;
}

const CHAR_PX = 7;
/** The first goes first, after any that has one value. The facets and the inspector still show what these hold. */
const SPARED: readonly ColumnId[] = ['principal', 'component', 'source', 'stage'];

const valuesOf = (facets: readonly FacetCounts[], name: Facet): FacetCounts['values'] =>
  facets.find(({ facet }) => facet === name)?.values ?? [];

/** The file's name is then in the facets, and a row needs only its line. */
export const hasOneFile = (facets: readonly FacetCounts[]): boolean => valuesOf(facets, 'file').length === 1;

function wanted(facets: readonly FacetCounts[], isOneDay: boolean): EventColumn[] {
  // Wide enough for the facet's commonest values, so that no column moves while the rows scroll.
  const ofFacet = (id: ColumnId & Facet, title: string): EventColumn[] => {
    const lengths = valuesOf(facets, id).map(({ value }) => value.length);
    const width = Math.min(22, Math.max(10, ...lengths)) * CHAR_PX + 18;
    return lengths.length > 0 ? [{ id, title, width, least: Math.min(width, 110) }] : [];
  };
  return [
    { id: 'chain', title: 'Chain', hint: 'The verdict of the chain that holds the event', width: 50 },
    { id: 'time', title: 'Time (UTC)', width: isOneDay ? 104 : 184 },
    { id: 'stage', title: 'Stage', width: 70 },
    ...ofFacet('component', 'Component'),
    ...ofFacet('principal', 'Principal'),
    ...ofFacet('operation', 'Operation'),
    { id: 'subject', title: 'Target or text', width: 280, least: 150, grows: true },
    hasOneFile(facets)
      ? { id: 'source', title: 'Line', width: 70 }
      : { id: 'source', title: 'Source', width: 170, least: 110 },
  ];
}

const total = (columns: readonly EventColumn[], of: (column: EventColumn) => number): number =>
  columns.reduce((sum, column) => sum + of(column), 0);
const leastOf = ({ least, width }: EventColumn): number => least ?? width;

/** The columns that fit in so many pixels. They are squeezed before any is left out. */
export function eventColumns(facets: readonly FacetCounts[], isOneDay: boolean, room: number): EventColumn[] {
  let columns = wanted(facets, isOneDay);
  const isSameInEveryRow = (id: ColumnId): boolean =>
    facets.some(({ facet, values }) => facet === id && values.length === 1);
  for (const spared of [...SPARED.filter(isSameInEveryRow), ...SPARED])
    if (total(columns, leastOf) > room) columns = columns.filter(({ id }) => id !== spared);
  const least = total(columns, leastOf);
  const share = Math.max(0, Math.min(1, (room - least) / (total(columns, ({ width }) => width) - least)));
  return columns.map((column) => ({
    ...column,
    width: Math.floor(leastOf(column) + (column.width - leastOf(column)) * share),
  }));
}
