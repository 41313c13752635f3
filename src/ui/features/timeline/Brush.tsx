import { type PointerEvent, type ReactNode, useState } from 'react';
import type { Span } from '../../../engine/views/timeline';
import { setFilter, useView } from '../../state/view';

interface Props {
  readonly window: Span;
  readonly width: number;
  readonly height: number;
}

const LEAST_DRAG_PX = 4;

/** Dragging across it filters every view to that time. A click clears the filter. */
export function Brush({ window: [start, end], width, height }: Props): ReactNode {
  const range = useView((view) => view.filter.range);
  const [drag, setDrag] = useState<Span>();
  const within = (x: number): number => Math.max(0, Math.min(width, x));
  const xOf = ({ clientX, currentTarget }: PointerEvent): number =>
    within(clientX - currentTarget.getBoundingClientRect().left);
  const release = (): void => {
    if (!drag) return;
    const [from, to] = drag.toSorted((a, b) => a - b).map((x) => start + (x / width) * (end - start));
    setFilter({
      range: Math.abs(drag[1] - drag[0]) < LEAST_DRAG_PX ? undefined : [Math.floor(from), Math.ceil(to)],
    });
    setDrag(undefined);
  };
  const shown = drag ?? range?.map((ms) => within(((ms - start) / (end - start)) * width));
  return (
    <>
      {shown && (
        <rect
          className="brushed"
          x={Math.min(...shown)}
          width={Math.max(1, Math.abs(shown[1] - shown[0]))}
          height={height}
        />
      )}
      <rect
        className="brush"
        width={width}
        height={height}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([xOf(event), xOf(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], xOf(event)])}
        onPointerUp={release}
        onPointerCancel={() => setDrag(undefined)}
      />
    </>
  );
}
