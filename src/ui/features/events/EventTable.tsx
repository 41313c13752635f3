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
  { title: 'Time (UTC)', width: 184 },
  { title: 'Stage', width: 70 },
  { title: 'Component', width: 110 },
  { title: 'Operation', width: 120 },
  { title: 'Target or text', width: 220, grows: true },
  { title: 'Chain', width: 110 },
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
  return [
    <time key="time" className="mono muted" title={timestamp}>
      {timestamp?.slice(0, 23).replace('T', ' ') ?? 'not recorded'}
    </time>,
    stage,
    value(component),
    value(operation),
    value(subject),
    <span key="chain" className={verdict ? 'row' : 'muted'}>
      {verdict && <VerdictIcon verdict={verdict} />}
      {verdict ? VERDICT_WORDS[verdict] : 'Unclaimed'}
    </span>,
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
