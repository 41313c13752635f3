import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../../engine/checks/fault-info';
import { PROFILES } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Experiment } from '../../../../lab/experiment';
import { COLUMNS, type Column } from '../../../../lab/faults';
import { formatPercent, METRIC_INFO, type Metric, percent } from '../../../../lab/metrics';
import { setParams } from '../../../state/view';
import { Heat } from './Heat';

export function columnTitle(column: Column): string {
  return column === 'all' ? 'All seven' : column === 'F0' ? 'No fault' : FAULT_INFO[column].title;
}

export function HeatMap({ experiment, metric }: { experiment: Experiment; metric: Metric }): ReactNode {
  return (
    <table className="lab-map" aria-label={METRIC_INFO[metric].title}>
      <thead>
        <tr>
          <td />
          {COLUMNS.map((column) => (
            <th key={column} scope="col">
              {column === 'all' ? 'Overall' : column}
              <small>{columnTitle(column)}</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {PROFILES.map((profile) => {
          const { rates, published } = experiment.profiles[profile];
          const { label } = PROFILE_INFO[profile];
          return (
            <tr key={profile}>
              <th scope="row">{label}</th>
              {COLUMNS.map((column) => {
                const rate = rates[column][metric];
                const theirs = published?.rates[metric]?.[column];
                return (
                  <td key={column}>
                    <Heat
                      metric={metric}
                      rate={rate}
                      name={`${label}, ${column}`}
                      onClick={() => setParams({ cell: `${profile}-${column}` })}
                    >
                      <strong>{formatPercent(percent(rate))}</strong>
                      <small>{theirs !== undefined && `publ. ${formatPercent(theirs)}`}</small>
                    </Heat>
                  </td>
                );
              })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
