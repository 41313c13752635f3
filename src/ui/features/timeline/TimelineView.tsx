import './timeline.css';
import { ChevronLeft, ChevronRight, Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount } from '../../../engine/model/text';
import type { Span, Timeline, TimelineRequest } from '../../../engine/views/timeline';
import { setFilter, useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { Segmented } from '../../widgets/Segmented';
import { useWidth } from '../../widgets/use-width';
import { ClockOffsets } from './ClockOffsets';
import { Lanes, SHAPES } from './Lanes';
import { useTimeline, utc } from './use-timeline';

type Axis = TimelineRequest['axis'];

const BINS = 160;
const SHORTEST = 4;
const LEGEND = {
  violated: 'violated',
  unverifiable: 'unverifiable',
  verified: 'verified',
  none: 'in no chain',
} as const;

function around(centre: number, length: number): Span {
  const half = Math.max(SHORTEST, length) / 2;
  return [Math.floor(centre - half), Math.ceil(centre + half)];
}

function Zoom({
  timeline,
  axis,
  onWindow,
}: {
  timeline: Timeline;
  axis: Axis;
  onWindow: (window?: Span) => void;
}): ReactNode {
  const range = useView((view) => view.filter.range);
  const [start, end] = timeline.window;
  const [middle, length] = [(start + end) / 2, end - start];
  const isWhole = length >= timeline.extent[1] - timeline.extent[0];
  const places = timeline.traced.map(({ at }) => at);
  const zoomTo = ([from, to]: Span): void => onWindow(around((from + to) / 2, (to - from) * 1.3));
  return (
    <>
      <span className="row zoom-buttons">
        <Button
          icon={ZoomIn}
          variant="quiet"
          label="Zoom in"
          onClick={() => onWindow(around(middle, length / 3))}
        />
        <Button
          icon={ZoomOut}
          variant="quiet"
          label="Zoom out"
          disabled={isWhole}
          onClick={() => onWindow(around(middle, length * 3))}
        />
        <Button
          icon={ChevronLeft}
          variant="quiet"
          label="Earlier"
          disabled={isWhole}
          onClick={() => onWindow(around(middle - length / 2, length))}
        />
        <Button
          icon={ChevronRight}
          variant="quiet"
          label="Later"
          disabled={isWhole}
          onClick={() => onWindow(around(middle + length / 2, length))}
        />
        <Button icon={Maximize} variant="quiet" label="Show everything" onClick={() => onWindow(undefined)} />
      </span>
      {places.length > 0 && (
        <Button onClick={() => zoomTo([Math.min(...places), Math.max(...places)])}>Zoom to the chain</Button>
      )}
      {axis === 'time' && range && <Button onClick={() => zoomTo(range)}>Zoom to the range</Button>}
      {axis === 'time' && !range && !isWhole && (
        <Button onClick={() => setFilter({ range: timeline.window })}>Filter to this view</Button>
      )}
    </>
  );
}

/** A lane for each component, in recorded time. Events that have none are shown apart, in order. */
export default function TimelineView(): ReactNode {
  const [chosen, setChosen] = useState<{ axis?: Axis; window?: Span }>({});
  const [ref, width] = useWidth();
  const selected = useView((view) => view.chain);
  const whole = useTimeline({ axis: 'time', bins: 1 });
  const axis = chosen.axis ?? (whole?.timed === 0 ? 'order' : 'time');
  const timeline = useTimeline({ axis, window: chosen.window, bins: BINS, selected });
  if (!timeline || !whole) return null;
  if (whole.timed + whole.untimed === 0) return <Empty title="There are no events" />;
  const options = [
    { value: 'time' as const, label: `By time ${formatCount(whole.timed)}` },
    { value: 'order' as const, label: `No time ${formatCount(whole.untimed)}` },
  ];
  return (
    <>
      <div className="toolbar">
        {whole.timed > 0 && whole.untimed > 0 && (
          <Segmented label="Axis" value={axis} options={options} onChange={(axis) => setChosen({ axis })} />
        )}
        <Zoom timeline={timeline} axis={axis} onWindow={(window) => setChosen({ axis, window })} />
        <span className="muted grow truncate timeline-window">
          {axis === 'time'
            ? `${utc(timeline.window[0])} to ${utc(timeline.window[1])} UTC`
            : 'These events have no time, and stand in file order.'}
        </span>
      </div>
      <ClockOffsets />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div className="scroll" ref={ref} tabIndex={0}>
        <Lanes timeline={timeline} axis={axis} width={width} />
      </div>
      <div className="row muted timeline-legend">
        {timeline.marks ? (
          Object.entries(LEGEND).map(([shape, meaning]) => (
            <span key={shape} className="row">
              <svg viewBox="-7 -7 14 14" width={12} aria-hidden>
                <path className={`mark ${shape}`} d={SHAPES[shape as keyof typeof SHAPES]} />
              </svg>
              {meaning}
            </span>
          ))
        ) : (
          <span>
            Bars count events; the red, lower part is of violated chains. Zoom in to see each event.
          </span>
        )}
        <span className="grow" />
        {axis === 'time' && <span className="truncate">Drag across the lanes to filter every view.</span>}
      </div>
    </>
  );
}
