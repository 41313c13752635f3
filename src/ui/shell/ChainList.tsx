import { useVirtualizer } from '@tanstack/react-virtual';
import { Lightbulb } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { clip, counted, visible } from '../../engine/model/text';
import type { ChainRow } from '../../engine/views/list';
import { Slot } from '../features/Slot';
import { useCaseQuery } from '../queries/case';
import { chainService } from '../queries/services';
import { selectChain, setView, useView } from '../state/view';
import { Empty } from '../widgets/Empty';
import { VERDICT_WORDS, VerdictIcon } from '../widgets/VerdictBadge';
import { stepSelection } from './commands';

const ROW_PX = 62;
const PAGE = 40;
/** Browsers cap an element's height at about this many rows. */
const MOST_ROWS = 280_000;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };
const ENDINGS = { ran: 'Ran', failed: 'Ran and failed', refused: 'Blocked', unknown: 'Result unknown' };

function Reason({ row }: { row: ChainRow }): ReactNode {
  const { violations, leads, missing, verdict, ending } = row;
  const first = (titles: readonly string[]): string =>
    titles[0] + (titles.length > 1 ? ` +${titles.length - 1}` : '');
  if (violations.length > 0) return <span className="truncate ink violated">{first(violations)}</span>;
  if (missing.length > 0)
    return <span className="truncate ink unverifiable">No {missing.join(', ')} receipt</span>;
  if (leads.length === 0) return <span className="truncate muted">{`${ENDINGS[ending]} · ${verdict}`}</span>;
  return (
    <>
      <Lightbulb className="ink lead" aria-label="Lead" />
      <span className="truncate ink lead">{first(leads)}</span>
    </>
  );
}

function Row({ row, isOneDay }: { row: ChainRow; isOneDay: boolean }): ReactNode {
  return (
    <>
      <VerdictIcon verdict={row.verdict} />
      <span className="unseen">{VERDICT_WORDS[row.verdict]}</span>
      <div className="grow">
        <div className="row">
          <strong className="truncate grow">{visible(clip(row.operation, 80))}</strong>
          <Slot name="rowBadges" row={row} />
          <time className="muted" title={row.timestamp}>
            {isOneDay ? row.timestamp?.slice(11, 19) : row.timestamp?.slice(0, 16).replace('T', ' ')}
          </time>
        </div>
        <div className="truncate mono chain-target">
          {visible(row.target ?? row.arguments ?? row.principal ?? ' ')}
        </div>
        <div className="row chain-reason">
          <Reason row={row} />
          <span className="grow" />
          {row.faults.length > 0 && <span className="tag fault">{row.faults.join(' ')}</span>}
        </div>
      </div>
    </>
  );
}

/** The chains that pass the filter, the most serious first. Only the rows in view are fetched. */
export function ChainList({ isOneDay }: { isOneDay: boolean }): ReactNode {
  const filter = useView((view) => view.filter);
  const selected = useView((view) => view.chain);
  const scroller = useRef<HTMLDivElement>(null);
  const total = useCaseQuery(['total', filter], (profile) => chainService.page(profile, filter, 0, 0)).data
    ?.total;
  const count = Math.min(total ?? 0, MOST_ROWS);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 4,
  });
  const items = virtualizer.getVirtualItems();
  const start = Math.floor((items[0]?.index ?? 0) / PAGE) * PAGE;
  const page = useCaseQuery(['page', filter, start], async (profile) => ({
    start,
    ...(await chainService.page(profile, filter, start, start + 2 * PAGE)),
  })).data;
  const position = useCaseQuery(
    ['position', filter, selected],
    (profile) => chainService.position(profile, filter, selected as string),
    selected !== undefined,
  ).data;
  useEffect(() => {
    if (position !== undefined && count > 0)
      virtualizer.scrollToIndex(Math.min(Math.max(0, position), count - 1));
  }, [position, count, virtualizer]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') setView({ tab: 'graph' });
    if (!STEPS[event.key]) return;
    event.preventDefault();
    stepSelection(STEPS[event.key]);
  };
  const isInView = items.some(({ index }) => index === position && page?.rows[index - page.start]);

  return (
    <>
      <div className="list-head row">
        <h2 className="section-title grow truncate">
          {total !== undefined && counted(total, 'chain')}
          {(total ?? 0) > MOST_ROWS && '; filter to see the last'}
        </h2>
        <Slot name="listActions" />
      </div>
      {total === 0 && (
        <Empty title="No chain">
          {Object.values(filter).some(Boolean)
            ? 'None passes the filter. Press Esc to clear it.'
            : 'A chain is one action of an agent, from prompt to effect.'}
        </Empty>
      )}
      <div
        ref={scroller}
        className="scroll chain-list"
        hidden={total === 0}
        role="listbox"
        aria-label="Chains"
        aria-activedescendant={isInView ? `chain-${position}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start: top }) => {
            const row = page?.rows[index - page.start];
            return (
              row && (
                // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list box has the focus and the keys.
                <div
                  key={row.id}
                  id={`chain-${index}`}
                  className="chain-row"
                  role="option"
                  aria-selected={index === position}
                  aria-setsize={total}
                  aria-posinset={index + 1}
                  style={{ top, height: ROW_PX }}
                  onClick={() => selectChain(row.id)}
                >
                  <Row row={row} isOneDay={isOneDay} />
                </div>
              )
            );
          })}
        </div>
      </div>
    </>
  );
}
