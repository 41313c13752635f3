import './experiment.css';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../../../engine/model/text';
import { experimentCsv, experimentJson } from '../../../../lab/experiment-export';
import { CONDITIONS } from '../../../../lab/faults';
import { METRIC_INFO, METRICS } from '../../../../lab/metrics';
import { LIMITS_OF_THE_EXPERIMENT } from '../../../../lab/published';
import { setParams } from '../../../state/view';
import { Button } from '../../../widgets/Button';
import { download } from '../../../widgets/download';
import { useParam } from '../place';
import { useExperiment } from '../queries';
import { Waiting } from '../Waiting';
import { Combinations } from './Combinations';
import { CostPlot } from './CostPlot';
import { HeatMap } from './HeatMap';
import { Workflows } from './Workflows';

export function ExperimentRoom(): ReactNode {
  const asked = useParam('metric');
  const metric = METRICS.find((name) => name === asked) ?? 'attribution';
  const running = useExperiment();
  const experiment = running.result;
  if (!experiment) return <Waiting title="Running the experiment" {...running} />;
  return (
    <div className="lab-room">
      <div className="row">
        <h2>{formatCount(experiment.cells.length)} cells</h2>
        <span className="grow muted">
          {experiment.workflows} workflows × 4 profiles × {CONDITIONS.length} fault conditions, with Auto
          beside them
        </span>
        <Button
          icon={Download}
          onClick={() => download('experiment.csv', experimentCsv(experiment), 'text/csv')}
        >
          CSV
        </Button>
        <Button
          icon={Download}
          onClick={() => download('experiment.json', experimentJson(experiment), 'application/json')}
        >
          JSON
        </Button>
      </div>
      <div className="lab-results">
        <section className="lab-card">
          <fieldset className="lab-metrics" aria-label="Metric">
            {METRICS.map((name) => (
              <Button
                key={name}
                variant="quiet"
                aria-pressed={name === metric}
                onClick={() => setParams({ metric: name })}
              >
                {METRIC_INFO[name].title}
              </Button>
            ))}
          </fieldset>
          <HeatMap experiment={experiment} metric={metric} />
          <p className="muted">
            {METRIC_INFO[metric].about} “publ.” is the published figure. A cell opens its workflows.
          </p>
        </section>
        <section className="lab-card">
          <h3>Bytes against recall</h3>
          <CostPlot experiment={experiment} />
          <p className="muted">Filled points are ours, and hollow ones are published.</p>
        </section>
      </div>
      <p className="callout">
        <strong>Limits.</strong> {LIMITS_OF_THE_EXPERIMENT.join(' ')}
      </p>
      <Combinations experiment={experiment} />
      <Workflows experiment={experiment} metric={metric} />
    </div>
  );
}
