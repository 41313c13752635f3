import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import { ensure } from '../../../../engine/model/arrays';
import { formatCount } from '../../../../engine/model/text';
import { PROFILES } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Experiment } from '../../../../lab/experiment';
import { formatPercent, percent } from '../../../../lab/metrics';

const [WIDTH, HEIGHT] = [380, 330];

/** Bytes against recall. */
export function CostPlot({ experiment: { profiles } }: { experiment: Experiment }): ReactNode {
  const points = PROFILES.map((profile) => {
    const { bytes, rates, published } = profiles[profile];
    const theirs = published?.rates.recall?.all;
    return {
      label: PROFILE_INFO[profile].label,
      bytes,
      recall: percent(rates.all.recall) ?? 0,
      falseAlarms: percent(rates.all.falsePositives) ?? 0,
      published:
        published?.bytes && theirs !== undefined ? { bytes: published.bytes, recall: theirs } : undefined,
    };
  });
  const most = Math.max(...points.flatMap(({ bytes, published }) => [bytes, published?.bytes ?? 0]));
  const x = scaleLinear([0, most], [44, WIDTH - 18]).nice(5);
  const y = scaleLinear([0, 100], [HEIGHT - 42, 30]);
  const places = new Map<string, typeof points>();
  for (const point of points) ensure(places, `${point.bytes} ${point.recall}`, () => []).push(point);
  const summary = points.map(
    ({ label, bytes, recall }) => `${label}: ${bytes} bytes, ${formatPercent(recall)} recall`,
  );

  return (
    <svg className="lab-plot" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={summary.join('; ')}>
      {y.ticks(4).map((tick) => (
        <g key={tick}>
          <line x1={x(0)} x2={x.range()[1]} y1={y(tick)} y2={y(tick)} />
          <text x={x(0) - 6} y={y(tick) + 4} textAnchor="end">
            {tick}%
          </text>
        </g>
      ))}
      {x.ticks(5).map((tick) => (
        <text key={tick} x={x(tick)} y={y(0) + 17} textAnchor="middle">
          {formatCount(tick)}
        </text>
      ))}
      <text x={(x(0) + x.range()[1]) / 2} y={HEIGHT - 4} textAnchor="middle">
        Canonical bytes of the median workflow
      </text>
      {[...places].map(([key, here]) => {
        const [{ bytes, recall, falseAlarms, published }] = here;
        return (
          <g key={key} className={falseAlarms > 0 ? 'violated' : 'accent'}>
            {published && (
              <>
                <path d={`M${x(bytes)} ${y(recall)}L${x(published.bytes)} ${y(published.recall)}`} />
                <circle className="is-published" cx={x(published.bytes)} cy={y(published.recall)} r={4} />
              </>
            )}
            <circle cx={x(bytes)} cy={y(recall)} r={6} />
            <text className="lab-point" x={x(bytes) - 9} y={y(recall) + (falseAlarms > 0 ? -12 : 22)}>
              {here.map(({ label }) => label).join(', ')}
              {falseAlarms > 0 && ` also accuses ${formatPercent(falseAlarms)} of the benign`}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
