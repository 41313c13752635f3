import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../engine/checks/fault-info';
import { counted, quote } from '../../../engine/model/text';
import { formatDuration } from '../../../engine/model/time';
import { FAULTS } from '../../../engine/model/words';
import { useSummary } from '../../queries/case';
import { setView } from '../../state/view';
import { Empty } from '../../widgets/Empty';
import { SourceLinks } from '../../widgets/SourceLink';

const LISTED_SKEWS = 20;

/** Faults in the telemetry itself. They weaken the evidence, and accuse nobody. */
export default function Faults(): ReactNode {
  const summary = useSummary();
  if (!summary) return null;
  const found = FAULTS.filter((fault) => summary.faults[fault] > 0);
  if (found.length === 0)
    return (
      <Empty title="No telemetry fault was recognised">
        A profile can recognise a fault only in the fields that it sees.
      </Empty>
    );
  return (
    <div className="scroll">
      <table className="table" aria-label="Telemetry faults">
        <thead>
          <tr>
            <th>Fault</th>
            <th>Seen in</th>
            <th>What was seen</th>
          </tr>
        </thead>
        <tbody>
          {found.map((fault) => (
            <tr key={fault}>
              <td style={{ whiteSpace: 'nowrap' }}>
                <span className="tag fault">{fault}</span> {FAULT_INFO[fault].title}
              </td>
              <td style={{ whiteSpace: 'nowrap' }}>
                <button type="button" className="link" onClick={() => setView({ filter: { fault } })}>
                  {counted(summary.faults[fault], 'chain')}
                </button>
              </td>
              <td>
                {FAULT_INFO[fault].signature}{' '}
                <span className="muted">Consistent with {FAULT_INFO[fault].consistentWith}.</span>
                {fault === 'F4' &&
                  summary.skews
                    .slice(0, LISTED_SKEWS)
                    .map(({ component, against, leastOffsetMs, events }) => (
                      <p key={`${component} ${against}`}>
                        {quote(component)} is at least {formatDuration(leastOffsetMs)} behind {quote(against)}
                        . <SourceLinks to={events} />
                      </p>
                    ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
