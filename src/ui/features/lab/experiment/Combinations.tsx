import { type ReactNode, useState } from 'react';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Experiment } from '../../../../lab/experiment';
import { faultLabel } from '../../../../lab/faults';
import { METRIC_INFO, type Metric, percent } from '../../../../lab/metrics';
import { Segmented } from '../../../widgets/Segmented';
import { faultsParam, openLab } from '../place';
import { Heat } from './Heat';

const SHOWN = ['falsePositives', 'ownEffects', 'right', 'falsePasses'] as const;
/** The first three faults run down, and the last three across. */
const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];

export function Combinations({ experiment: { combinations } }: { experiment: Experiment }): ReactNode {
  const [metric, setMetric] = useState<Metric>(SHOWN[0]);
  const heading = (index: number): string => combinations[index].faults.join(' ') || 'none';
  return (
    <section className="lab-card">
      <div className="row">
        <h3 className="grow">All {combinations.length} combinations of faults: P3 against Auto</h3>
        <Segmented
          label="Metric of the combinations"
          value={metric}
          options={SHOWN.map((value) => ({ value, label: METRIC_INFO[value].title }))}
          onChange={setMetric}
        />
      </div>
      <p className="muted">
        {METRIC_INFO[metric].about} In percent; each cell has the faults of its row and its column.
      </p>
      <div className="lab-pair">
        {(['p3', 'auto'] as const).map((profile) => (
          <table
            key={profile}
            className="lab-map is-small"
            aria-label={`${PROFILE_INFO[profile].label} under combined faults`}
          >
            <thead>
              <tr>
                <th className="lab-corner">{PROFILE_INFO[profile].label}</th>
                {EIGHT.map((column) => (
                  <th key={column} scope="col">
                    {heading(column * 8)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {EIGHT.map((row) => (
                <tr key={row}>
                  <th scope="row">{heading(row)}</th>
                  {EIGHT.map((column) => {
                    const { faults, [profile]: rates } = combinations[column * 8 + row];
                    return (
                      <td key={column}>
                        <Heat
                          metric={metric}
                          rate={rates[metric]}
                          name={faultLabel(faults)}
                          onClick={() =>
                            openLab('profiles', {
                              template: 'tool-alias',
                              faults: faultsParam(faults),
                              truth: '1',
                            })
                          }
                        >
                          {percent(rates[metric])}
                        </Heat>
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </section>
  );
}
