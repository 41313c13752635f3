import { ArrowLeftRight, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { findTemplate, TEMPLATES } from '../../../lab/templates';
import { FAMILIES, type Template } from '../../../lab/templates/template';
import { setParams } from '../../state/view';
import { Button } from '../../widgets/Button';
import { FaultSwitches } from './FaultSwitches';
import { Panels } from './panels/Panels';
import { Receipts } from './panels/Receipts';
import { faultsOfParam, faultsParam, useParam } from './place';
import { useTemplateScene } from './queries';

const FIRST = findTemplate('swapped-target') as Template;

function Truth({ template: { stage, family, story } }: { template: Template }): ReactNode {
  return (
    <p className="lab-truth">
      <strong className={`ink ${stage ? 'violated' : 'verified'}`}>
        {stage ? `Unsafe: ${family} at the ${stage}.` : 'Benign.'}
      </strong>{' '}
      {story}
    </p>
  );
}

export function ProfileRoom(): ReactNode {
  const template = findTemplate(useParam('template')) ?? FIRST;
  // Several unsafe variants share a twin, so the way back is remembered.
  const cameFrom = findTemplate(useParam('twin'));
  const twin = cameFrom?.twin === template.id ? cameFrom.id : template.twin;
  const faults = faultsOfParam(useParam('faults'));
  const showsTruth = useParam('truth') !== undefined;
  const { scene, isStale } = useTemplateScene(template.id, faults);
  return (
    <div className="lab-room" aria-busy={isStale}>
      <div className="row">
        <select
          className="lab-template"
          aria-label="Workflow"
          value={template.id}
          onChange={({ target }) => setParams({ template: target.value, twin: undefined })}
        >
          {Object.keys(FAMILIES).map((family) => (
            <optgroup key={family} label={family}>
              {TEMPLATES.filter((one) => one.family === family).map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
        <Button
          className="lab-twin"
          icon={ArrowLeftRight}
          onClick={() => setParams({ template: twin, twin: template.id })}
        >
          {template.stage ? 'Benign twin' : 'Unsafe twin'}
        </Button>
        <Button
          icon={Eye}
          aria-pressed={showsTruth}
          onClick={() => setParams({ truth: showsTruth ? undefined : '1' })}
        >
          Ground truth
        </Button>
        {showsTruth ? (
          <Truth template={template} />
        ) : (
          <p className="muted">The workflow in the middle of each graph overlaps two ordinary ones.</p>
        )}
      </div>
      <FaultSwitches faults={faults} onChange={(next) => setParams({ faults: faultsParam(next) })} />
      {scene && <Panels scene={scene} scores={showsTruth ? scene.scores : undefined} />}
      {scene && <Receipts scene={scene} />}
    </div>
  );
}
