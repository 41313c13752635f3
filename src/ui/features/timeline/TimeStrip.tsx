import './timeline.css';
import type { ReactNode } from 'react';
import type { Timeline } from '../../../engine/views/timeline';
import { useCasework } from '../../state/casework';
import { useWidth } from '../../widgets/use-width';
import { Brush } from './Brush';
import { barsPath, useTimeline, utc } from './use-timeline';

const BINS = 180;
const HEIGHT = 24;

function Bars({ timeline: { lanes, window } }: { timeline: Timeline }): ReactNode {
  const [ref, width] = useWidth();
  const total = (part: 'counts' | 'violations'): number[] =>
    Array.from({ length: BINS }, (_, bin) => lanes.reduce((sum, lane) => sum + lane[part][bin], 0));
  const counts = total('counts');
  const most = Math.max(...counts);
  return (
    <div ref={ref} className="grow">
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label="Events over time. Drag to filter, or use the Timeline tab."
      >
        <path className="bars" d={barsPath(counts, most, width, HEIGHT, HEIGHT - 4)} />
        <path className="bars violated" d={barsPath(total('violations'), most, width, HEIGHT, HEIGHT - 4)} />
        <Brush window={window} width={width} height={HEIGHT} />
      </svg>
    </div>
  );
}

/** All of the case's time in one line, for brushing from any view. */
export default function TimeStrip(): ReactNode {
  const timeline = useTimeline({ axis: 'time', bins: BINS });
  const isShifted = useCasework(({ work }) => Object.keys(work.offsets).length > 0);
  if (timeline && timeline.timed < 2) return null;
  return (
    <div className="time-strip row muted">
      {timeline && (
        <>
          <span>{utc(timeline.extent[0]).slice(0, 19)}</span>
          <Bars timeline={timeline} />
          <span>{utc(timeline.extent[1]).slice(0, 19)} UTC</span>
          {isShifted && <span className="tag accent">clock offsets applied</span>}
        </>
      )}
    </div>
  );
}
