import { Unlink } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { visible } from '../../../engine/model/text';
import type { EventFilter, EventRow } from '../../../sql/event-search';
import { useCaseQuery } from '../../queries/case';
import { setView, useView } from '../../state/view';
import { LogText } from '../../widgets/LogText';
import { VERDICT_WORDS, VerdictIcon } from '../../widgets/VerdictBadge';
import { Grid, type GridColumn } from '../sql/Grid';
import { sqlService } from '../sql/tables';
import { usePaced } from './use-paced';

const PAGE = 100;

const COLUMNS: readonly GridColumn[] = [
  { title: 'Chain', hint: 'The verdict of the chain that holds the event', width: 50 },
  { title: 'Time (UTC)', width: 184 },
  { title: 'Stage', width: 70 },
  { title: 'Component', width: 100 },
  { title: 'Operation', width: 110 },
  { title: 'Target or text', width: 280, grows: true },
  { title: 'Principal', width: 130 },
  { title: 'Source', width: 170 },
];

const value = (text: string | undefined): ReactNode =>
  text && (
    <span title={visible(text)}>
      <LogText text={text} />
    </span>
  );

function cellsOf(row: EventRow): ReactNode[] {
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
    value(principal),
    <span key="source" className="source-link" title={`${visible(file)}:${line}`}>
      <span className="truncate">{visible(file.slice(file.lastIndexOf('/') + 1))}</span>:{line}
    </span>,
  ];
}

/** The events that pass a filter, in time order. Only the rows in view are fetched. */
export function EventTable({ filter, total }: { filter: EventFilter; total: number }): ReactNode {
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
      columns={COLUMNS}
      count={total}
      cells={(index) => {
        const row = rowAt(index);
        return row && cellsOf(row);
      }}
      isSelected={(index) => selected !== undefined && rowAt(index)?.key === selected}
      onOpen={open}
      onScroll={onScroll}
    />
  );
}
