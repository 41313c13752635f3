import type { ReactNode } from 'react';
import { quote } from '../../../engine/model/text';
import { formatDuration } from '../../../engine/model/time';
import { useSummary } from '../../queries/case';
import { editCasework, useCasework } from '../../state/casework';
import { Button } from '../../widgets/Button';
import { SourceLinks } from '../../widgets/SourceLink';

const SUGGESTED = 3;

function shift(component: string, by: number): void {
  editCasework('clock offset', ({ offsets }) => ({
    offsets: { ...offsets, [component]: (Object.hasOwn(offsets, component) ? offsets[component] : 0) + by },
  }));
}

function unshift(component: string): void {
  editCasework('remove a clock offset', ({ offsets }) => ({
    offsets: Object.fromEntries(Object.entries(offsets).filter(([name]) => name !== component)),
  }));
}

/** An offset is suggested from F4, and never applied unless the analyst does so. */
export function ClockOffsets(): ReactNode {
  const skews =
    useSummary()?.skews.filter(({ component, against }) => component !== '' && component !== against) ?? [];
  const offsets = Object.entries(useCasework(({ work }) => work.offsets));
  if (skews.length + offsets.length === 0) return null;
  return (
    <section className="stack clock-offsets" aria-label="Clock offsets">
      {skews.slice(0, SUGGESTED).map(({ component, against, leastOffsetMs, events }) => (
        <div key={`${component} ${against}`} className="callout fault row">
          <span className="grow">
            <strong>F4.</strong> The clock of {quote(component)} is at least {formatDuration(leastOffsetMs)}{' '}
            behind that of {quote(against)}. <SourceLinks to={events} />
          </span>
          <Button onClick={() => shift(component, Math.ceil(leastOffsetMs))}>
            Apply +{formatDuration(Math.ceil(leastOffsetMs))}
          </Button>
        </div>
      ))}
      {offsets.map(([component, offset]) => (
        <div key={component} className="callout accent row">
          <span className="grow">
            You moved the times of {quote(component)} by +{formatDuration(offset)}. Rules and this timeline
            use the moved times; the matrix and the inspector show the recorded ones.
          </span>
          <Button onClick={() => unshift(component)}>Remove the offset</Button>
        </div>
      ))}
    </section>
  );
}
