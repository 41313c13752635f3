import { Unlink } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { visible } from '../../../engine/model/text';
import type { EventFilter, EventRow, Facet, FacetCounts } from '../../../sql/event-search';
import { useCaseQuery } from '../../queries/case';
import { setView, useView } from '../../state/view';
import { LogText } from '../../widgets/LogText';
import { VERDICT_WORDS, VerdictIcon } from '../../widgets/VerdictBadge';
import { Grid, type GridColumn } from '../sql/Grid';
import { sqlService } from '../sql/tables';
import { usePaced } from './use-paced';

const PAGE = 100;

const CHAR_PX = 7;

/** Wide enough for the facet's commonest values, so that no column moves while the rows scroll. */
function widthOf(facets: readonly FacetCounts[], name: Facet): number {
  const values = facets.find(({ facet }) => facet === name)?.values ?? [];
  return Math.min(22, Math.max(10, ...values.map(({ value }) => value.length))) * CHAR_PX + 18;
}

/** The file's name is then in the facets, and a row needs only its line. */
const hasOneFile = (facets: readonly FacetCounts[]): boolean =>
  facets.find(({ facet }) => facet === 'file')?.values.length === 1;

const columnsFor = (facets: readonly FacetCounts[]): GridColumn[] => [
  { title: 'Chain', hint: 'The verdict of the chain that holds the event', width: 50 },
  { title: 'Time (UTC)', width: 184 },
  { title: 'Stage', width: 70 },
  { title: 'Component', width: widthOf(facets, 'component') },
  { title: 'Operation', width: widthOf(facets, 'operation') },
  { title: 'Target or text', width: 195, grows: true },
  hasOneFile(facets) ? { title: 'Line', width: 76 } : { title: 'Source', width: 150 },
  { title: 'Principal', width: 130 },
];

const value = (text: string | undefined): ReactNode =>
  text && (
    <span title={visible(text)}>
      <LogText text={text} />
    </span>
  );

function cellsOf(row: EventRow, namesFile: boolean): ReactNode[] {
  const { timestamp, stage, component, operation, subject, principal, verdict, file, line } = row;
  const chain = verdict ? VERDICT_WORDS[verdict] : 'Unclaimed';
  return [
    <span key="chain" className="row muted" title={chain}>
      {verdict ? <VerdictIcon verdict={verdict} /> : <Unlink aria-hidden />}
      <span className="unseen">{chain}</span>
    </span>,
    <time key="time" className="mono muted" title={timestamp}>
      {timestamp?.slice(0, 23).replace('T', ' ') ?? 'not recorded'}
    </time>,
    stage,
    value(component),
    value(operation),
    value(subject),
    <span key="source" className="source-link" title={`${visible(file)}:${line}`}>
      {namesFile && <span className="truncate">{visible(file.slice(file.lastIndexOf('/') + 1))}</span>}
      {namesFile ? `:${line}` : line}
    </span>,
    value(principal),
  ];
}

interface Props {
  readonly filter: EventFilter;
  readonly total: number;
  readonly facets: readonly FacetCounts[];
}

/** The events that pass a filter, in time order. Only the rows in view are fetched. */
export function EventTable({ filter, total, facets }: Props): ReactNode {
  const selected = useView((view) => view.event);
  const [wanted, setWanted] = useState(0);
  const start = usePaced(wanted, 'event page');
  const onScroll = useCallback((first: number) => setWanted(first - (first % PAGE)), []);
  const page = useCaseQuery(['event page', filter, start], async (profile) => ({
    start,
    rows: await sqlService.pageEvents(profile, filter, start, 2 * PAGE),
  })).data;
  const rowAt = (index: number): EventRow | undefined => page?.rows[index - page.start];
  const open = (index: number): void => {
    const row = rowAt(index);
    if (!row) return;
    const { key, verdict, sourceId, file, line, offset, length } = row;
    setView({ chain: verdict && key, event: key, record: { sourceId, file, line, offset, length } });
  };
  return (
    <Grid
      label="Events"
      columns={columnsFor(facets)}
      count={total}
      cells={(index) => {
        const row = rowAt(index);
        return row && cellsOf(row, !hasOneFile(facets));
      }}
      isSelected={(index) => selected !== undefined && rowAt(index)?.key === selected}
      onOpen={open}
      onScroll={onScroll}
    />
  );
}
