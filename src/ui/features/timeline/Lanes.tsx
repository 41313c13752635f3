import { scaleLinear, scaleUtc } from 'd3-scale';
import type { ReactNode } from 'react';
import { clip, visible } from '../../../engine/model/text';
import { LANES } from '../../../engine/model/words';
import type { Timeline, TimelineMark, TimelineRequest } from '../../../engine/views/timeline';
import { setView, useView } from '../../state/view';
import { Brush } from './Brush';
import { barsPath } from './use-timeline';

interface Props {
  readonly timeline: Timeline;
  readonly axis: TimelineRequest['axis'];
  readonly width: number;
}

export const LABEL_PX = 230;
const MARGIN_PX = 16;
const AXIS_PX = 24;
const LANE_PX = 30;
/** Of a digit in a tick's label, rounded up. */
const HALF_CHAR_PX = 3.6;
const EDGE_PX = 8;

/** A shape for each verdict, so that colour is not the only sign. */
export const SHAPES = {
  violated: 'M0-6 6 0 0 6-6 0z',
  unverifiable: 'M0-5 5 4-5 4z',
  verified: 'M0-4a4 4 0 1 0 .01 0z',
  none: 'M-3-3h6v6h-6z',
};

/** From the bottom up. Where marks overlap, a pass must not hide a gap or a violation. */
const LAYERS = ['verified', undefined, 'unverifiable', 'violated'] as const;

function ticks({ timeline: { window }, axis }: Props, width: number): [number, string][] {
  const count = Math.max(2, Math.floor(width / 130));
  if (axis === 'order')
    return scaleLinear(window, [0, 1])
      .ticks(count)
      .filter(Number.isInteger)
      .map((at) => [at, `${at}`]);
  const length = window[1] - window[0];
  const [from, to] =
    length > 3 * 86_400_000 ? [0, 10] : length > 6 * 3_600_000 ? [5, 16] : [11, length > 5000 ? 19 : 23];
  return scaleUtc(window, [0, 1])
    .ticks(count)
    .map((date) => [date.getTime(), date.toISOString().replace('T', ' ').slice(from, to)]);
}

export function Lanes(props: Props): ReactNode {
  const { lanes, marks, traced, window } = props.timeline;
  const current = useView((view) => view.event);
  const width = Math.max(1, props.width - LABEL_PX - MARGIN_PX);
  const height = lanes.length * LANE_PX;
  const x = (at: number): number => ((at - window[0]) / (window[1] - window[0])) * width;
  const y = (lane: number): number => (lane + 0.5) * LANE_PX;
  const most = lanes.reduce((most, { counts }) => Math.max(most, ...counts), 1);
  const draw = ({ key, at, lane, label, timestamp, verdict }: TimelineMark, isTraced = false): ReactNode => (
    // biome-ignore lint/a11y/noStaticElementInteractions: the chain list and the Events drawer reach the same events by keyboard.
    <path
      key={key}
      className={`mark ${verdict ?? ''} ${isTraced ? 'traced' : ''} ${key === current ? 'current' : ''}`}
      d={SHAPES[verdict ?? 'none']}
      transform={`translate(${x(at)} ${y(lane)})`}
      onClick={() =>
        setView({ event: key, record: undefined, ...(verdict && !isTraced ? { chain: key } : {}) })
      }
    >
      <title>{[visible(label), timestamp, verdict ?? 'in no chain'].filter(Boolean).join('\n')}</title>
    </path>
  );

  const marked = ticks(props, width);
  const fits = (at: number, label: string): boolean =>
    x(at) + label.length * HALF_CHAR_PX <= width + MARGIN_PX - EDGE_PX;

  return (
    <>
      <svg className="lanes-chart lanes-axis" width={props.width} height={AXIS_PX} aria-hidden>
        {marked.map(([at, label]) => (
          <g key={at} transform={`translate(${LABEL_PX + x(at)} ${AXIS_PX})`}>
            <line className="rule" y1={-4} />
            {fits(at, label) && (
              <text className="tick" y={-8} textAnchor="middle">
                {label}
              </text>
            )}
          </g>
        ))}
      </svg>
      <svg
        className="lanes-chart"
        width={props.width}
        height={height}
        role="img"
        aria-label="Events in a lane for each component"
      >
        {lanes.map(({ stage, component }, lane) => (
          <g key={`${stage} ${component} ${y(lane)}`} transform={`translate(0 ${lane * LANE_PX})`}>
            <line className={lanes[lane - 1]?.stage === stage ? 'rule' : 'rule strong'} x2={props.width} />
            {lanes[lane - 1]?.stage !== stage && (
              <text className="lane-stage" x={12} y={19}>
                {LANES[stage]}
              </text>
            )}
            <text x={62} y={19}>
              {visible(clip(component ?? 'others', 25))}
              <title>{visible(component ?? 'Unnamed or less busy components')}</title>
            </text>
          </g>
        ))}
        <g transform={`translate(${LABEL_PX} 0)`}>
          {marked.map(([at]) => (
            <line key={at} className="rule" x1={x(at)} x2={x(at)} y2={height} />
          ))}
          {!marks &&
            lanes.map(({ counts, violations }, lane) => (
              <g key={y(lane)}>
                <path className="bars" d={barsPath(counts, most, width, (lane + 1) * LANE_PX, LANE_PX - 6)} />
                <path
                  className="bars violated"
                  d={barsPath(violations, most, width, (lane + 1) * LANE_PX, LANE_PX - 6)}
                />
              </g>
            ))}
          {props.axis === 'time' && <Brush window={window} width={width} height={height} />}
          {LAYERS.flatMap((layer) => marks?.filter(({ verdict }) => verdict === layer) ?? []).map((mark) =>
            draw(mark),
          )}
          <svg x={-8} width={width + 16} height={height} aria-hidden>
            <g transform="translate(8 0)">
              <polyline
                className="trace"
                points={traced.map(({ at, lane }) => `${x(at)},${y(lane)}`).join(' ')}
              />
              {traced.map((mark) => draw(mark, true))}
            </g>
          </svg>
        </g>
      </svg>
    </>
  );
}
