import { Unlink } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { visible } from '../../../engine/model/text';
import type { EventFilter, EventRow, FacetCounts } from '../../../sql/event-search';
import { useCaseQuery, useSummary } from '../../queries/case';
import { setView, useView } from '../../state/view';
import { LogText } from '../../widgets/LogText';
import { useWidth } from '../../widgets/use-width';
import { VERDICT_WORDS, VerdictIcon } from '../../widgets/VerdictBadge';
import { Grid } from '../sql/Grid';
import { sqlService } from '../sql/tables';
import { type ColumnId, eventColumns, hasOneFile } from './columns';
import { usePaced } from './use-paced';

const PAGE = 100;

/** Left for the scroll bar. */
const GUTTER_PX = 16;

const value = (text: string | undefined): ReactNode =>
  text && (
    <span title={visible(text)}>
      <LogText text={text} />
    </span>
  );

function cellsOf(row: EventRow, namesFile: boolean, isOneDay: boolean): Record<ColumnId, ReactNode> {
  const { timestamp, stage, component, operation, subject, principal, verdict, file, line } = row;
  const chain = verdict ? VERDICT_WORDS[verdict] : 'Unclaimed';
  return {
    chain: (
      <span className="row muted" title={chain}>
        {verdict ? <VerdictIcon verdict={verdict} /> : <Unlink aria-hidden />}
        <span className="unseen">{chain}</span>
      </span>
    ),
    time: (
      <time className="mono muted" title={timestamp}>
        {timestamp?.slice(isOneDay ? 11 : 0, 23).replace('T', ' ') ?? 'no time'}
      </time>
    ),
    stage,
    component: value(component),
    operation: value(operation),
    subject: value(subject),
    source: (
      <span className="source-link" title={`${visible(file)}:${line}`}>
        {namesFile && <span className="truncate">{visible(file.slice(file.lastIndexOf('/') + 1))}</span>}
        {namesFile ? `:${line}` : line}
      </span>
    ),
    principal: value(principal),
  };
}

interface Props {
  readonly filter: EventFilter;
  readonly total: number;
  readonly facets: readonly FacetCounts[];
}

/** The events that pass a filter, in time order. Only the rows in view are fetched. */
export function EventTable({ filter, total, facets }: Props): ReactNode {
  const selected = useView((view) => view.event);
  const isOneDay = useSummary()?.isOneDay ?? false;
  const [frame, width] = useWidth();
  const columns = eventColumns(facets, isOneDay, width - GUTTER_PX);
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
    <div ref={frame} className="pane grow">
      <Grid
        label="Events"
        columns={columns}
        count={total}
        cells={(index) => {
          const row = rowAt(index);
          const cells = row && cellsOf(row, !hasOneFile(facets), isOneDay);
          return cells && columns.map(({ id }) => cells[id]);
        }}
        isSelected={(index) => selected !== undefined && rowAt(index)?.key === selected}
        onOpen={open}
        onScroll={onScroll}
      />
    </div>
  );
}
