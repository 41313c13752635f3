import type { Analysis } from '../checks/analysis';
import type { EventTable } from '../model/table';
import { NONE } from '../model/words';
import { chainClaims } from '../views/claims';
import type { Annotation, EventMark } from './casework';
import { NO_PLACE } from './marks';

/**
 * The row of each marked event, or `NONE`. An event is found by its key. An imported event's key comes from what
 * the importer made of it, so failing that it is found by its place in its file.
 */
export function rowsOfMarks(table: EventTable, marks: readonly EventMark[]): number[] {
  const byKey = table.rowsOfKeys(marks.map(({ key }) => key));
  const lost = marks.filter(({ key }) => !byKey.has(key));
  const byPlace = new Map<string, number>();
  const place = ({ file, line, offset, stage }: Omit<EventMark, 'key' | 'eventId'>): string =>
    `${stage} ${line} ${offset} ${file}`;
  const offsets = new Set(lost.map(({ offset }) => offset));
  const imported = table.column('source_format');
  for (let row = 0; lost.length > 0 && row < table.size; row++) {
    if (!imported[row] || !offsets.has(table.rows.offset[row])) continue;
    const name = place({ ...table.ref(row), stage: table.stage(row) });
    byPlace.set(name, byPlace.has(name) ? NONE : row);
  }
  return marks.map((mark) => byKey.get(mark.key) ?? byPlace.get(place(mark)) ?? NONE);
}

/**
 * For a file that is about to be removed: the marks on its events, by index, each with its event's present key and
 * without its place. They find the same events again, and never what another file of that name has on that line.
 */
export function unpinned(
  table: EventTable,
  sourceId: number,
  marks: readonly EventMark[],
): [number, EventMark][] {
  const name = table.sources.find(({ id }) => id === sourceId)?.name;
  return rowsOfMarks(table, marks).flatMap((row, index): [number, EventMark][] => {
    const mark = marks[index];
    if (row === NONE) return mark.file === name ? [[index, { ...mark, offset: NO_PLACE }]] : [];
    if (table.source(row).id !== sourceId) return [];
    return [[index, { ...mark, key: table.key(row), eventId: table.eventId(row), offset: NO_PLACE }]];
  });
}

/** Where an annotation's subject is now. */
export interface Whereabouts {
  /** Its present id: an event's key, `parent>child` for a link, or a chain's or a finding's id. Absent if it is gone. */
  readonly id?: string;
  /** The chain that holds its event, if one does. */
  readonly chainId?: string;
}

/** Finds the subjects of annotations again under an analysis, in the order given. */
export function locateAnnotations(
  analysis: Analysis,
  annotations: readonly Pick<Annotation, 'subject'>[],
): Whereabouts[] {
  const { recorded, folding, chains } = analysis;
  const marks = annotations.flatMap(({ subject: { event, parent } }) => [event, parent ?? event]);
  const rows = rowsOfMarks(recorded, marks).map((row) => (row === NONE ? row : folding.primaryOf(row)));
  return annotations.map(({ subject }, index) => {
    const [row, parent] = [rows[index * 2], rows[index * 2 + 1]];
    if (row === NONE) return {};
    const chain = chains.chainOf[row];
    const chainId = chain === NONE ? undefined : analysis.chainId(chain);
    if (subject.kind === 'event') return { id: recorded.key(row), chainId };
    if (subject.kind === 'link')
      return { id: parent === NONE ? undefined : `${recorded.key(parent)}>${recorded.key(row)}`, chainId };
    if (subject.kind === 'chain' || chain === NONE) return { id: chainId, chainId };
    const id = `${chainId}:${subject.finding}`;
    const stands = chainClaims(analysis, chain, ['finding']).findings.some((finding) => finding.id === id);
    return { id: stands ? id : undefined, chainId };
  });
}
