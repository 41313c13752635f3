import type { CSSProperties, ReactNode } from 'react';
import { formatPercent, METRIC_INFO, type Metric, percent, type Rate } from '../../../../lab/metrics';

/** The deepest tint on which the figure still reads well. */
const DEEPEST = 42;

interface Props {
  readonly metric: Metric;
  readonly rate: Rate;
  readonly name: string;
  readonly onClick: () => void;
  /** In place of the percentage. */
  readonly children?: ReactNode;
}

/** One cell of a heat map: blue for more of a good thing, red for more of a bad one. */
export function Heat({ metric, rate, name, onClick, children }: Props): ReactNode {
  const value = percent(rate);
  const label = `${name}: ${formatPercent(value)} (${rate.count} of ${rate.of})`;
  return (
    <button
      type="button"
      className={`lab-heat ${METRIC_INFO[metric].lowerIsBetter ? 'violated' : 'accent'}`}
      style={{ '--heat': `${((value ?? 0) * DEEPEST) / 100}%` } as CSSProperties}
      title={label}
      onClick={onClick}
    >
      {children ?? formatPercent(value)}
    </button>
  );
}
