import type { ReactNode } from 'react';
import { PROFILES } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Experiment } from '../../../../lab/experiment';
import { COLUMNS, faultLabel } from '../../../../lab/faults';
import { cellsOf, METRIC_INFO, type Metric } from '../../../../lab/metrics';
import { TEMPLATES } from '../../../../lab/templates';
import { setParams } from '../../../state/view';
import { Dialog } from '../../../widgets/Dialog';
import { VerdictBadge } from '../../../widgets/VerdictBadge';
import { faultsParam, openLab, useParam } from '../place';
import { columnTitle } from './HeatMap';

/** The workflows behind the heat map's cell that the URL names, the worst first. */
export function Workflows({ experiment, metric }: { experiment: Experiment; metric: Metric }): ReactNode {
  const [profileName, columnName] = useParam('cell')?.split('-') ?? [];
  const profile = PROFILES.find((name) => name === profileName);
  const column = COLUMNS.find((name) => name === columnName);
  if (!profile || !column) return null;
  const { title, about, among, counts, lowerIsBetter } = METRIC_INFO[metric];
  const cells = cellsOf([...experiment.cells, ...experiment.autoCells], profile, column).filter(among);
  const isBad = (cell: (typeof cells)[number]): boolean => counts(cell) === Boolean(lowerIsBetter);
  const rows = TEMPLATES.flatMap((template) => {
    const own = cells.filter((cell) => cell.template === template.id);
    return own.length > 0
      ? { template, own, bad: own.filter(isBad).length, example: own.find(isBad) ?? own[0] }
      : [];
  }).sort((a, b) => b.bad - a.bad);

  return (
    <Dialog
      title={`${title} under ${PROFILE_INFO[profile].label}, ${columnTitle(column).toLowerCase()}: ${cells.filter(counts).length} of ${cells.length}`}
      width={860}
      onClose={() => setParams({ cell: undefined })}
    >
      <p className="muted">{about} Choose a workflow to see it under the four profiles.</p>
      <table className="table lab-workflows" aria-label="Workflows">
        <thead>
          <tr>
            <th>Workflow</th>
            <th>Truth</th>
            <th className="number">Counted</th>
            <th>Its chain in the worst run</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ template, own, example: { faults, verdict, alert } }) => (
            <tr key={template.id}>
              <td>
                <button
                  type="button"
                  className="link"
                  onClick={() =>
                    openLab('profiles', {
                      template: template.id,
                      faults: faultsParam(faults),
                      truth: '1',
                      cell: undefined,
                    })
                  }
                >
                  {template.title}
                </button>
              </td>
              <td>{template.stage ? template.family : 'benign'}</td>
              <td className="number">
                {own.filter(counts).length} of {own.length}
              </td>
              <td>
                <div className="row muted">
                  <VerdictBadge verdict={verdict} /> under {faultLabel(faults)}
                  {alert && verdict !== 'violated' && '; its effect is in a violated chain'}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
