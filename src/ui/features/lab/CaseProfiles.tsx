import './lab.css';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { visible } from '../../../engine/model/text';
import type { Fault } from '../../../engine/model/words';
import { NOTHING_TO_CHANGE } from '../../../lab/faults';
import { useCaseQuery } from '../../queries/case';
import { useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { FaultSwitches } from './FaultSwitches';
import { Panels } from './panels/Panels';
import { Receipts } from './panels/Receipts';
import { openLab } from './place';
import { labService } from './queries';

/** The selected chain under the four profiles. */
export default function CaseProfiles(): ReactNode {
  const chain = useView((view) => view.chain);
  const [faults, setFaults] = useState<Fault[]>([]);
  const { data: scene, isFetching } = useCaseQuery(
    ['profiles', chain, faults],
    () => labService.chain(chain as string, faults),
    chain !== undefined,
  );
  if (chain === undefined || scene === null)
    return (
      <Empty title="No chain is selected">Choose one in the list to see what each profile makes of it.</Empty>
    );
  if (!scene) return <Empty title="Rebuilding the case under each profile" />;
  return (
    <div className="lab-room" aria-busy={isFetching}>
      <div className="row">
        <h2 className="truncate">{visible(scene.title)}</h2>
        <span className="grow muted truncate">
          {faults.length > 0 ? (
            <span className="tag strong fault">
              A copy with {faults.join(', ')} injected, not your evidence
            </span>
          ) : (
            'between its neighbours in time'
          )}
        </span>
        <Button icon={FlaskConical} onClick={() => openLab('drill')}>
          Drill the whole case
        </Button>
      </div>
      <FaultSwitches faults={faults} onChange={setFaults} />
      {scene.idle.map((fault) => (
        <p key={fault} className="muted">
          {fault} changed nothing: {NOTHING_TO_CHANGE[fault]}.
        </p>
      ))}
      <Panels scene={scene} />
      <Receipts scene={scene} isOfCase />
    </div>
  );
}
