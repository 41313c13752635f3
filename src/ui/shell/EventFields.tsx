import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column, ContractEvent } from '../../engine/model/contract';
import { setFilter } from '../state/view';
import { LogText } from '../widgets/LogText';

const PIVOTS =
  /^(?:component|principal|operation|target|server|mode|origin|policy_version|reason_code|memory_owner|args_digest|idempotency_key|(?:trace|action|session|call|source|mandate|request)_id)$/;

/** Every field of an event, unknown ones too. */
export function EventFields({ event }: { event: ContractEvent }): ReactNode {
  return (
    <dl className="event-fields">
      {Object.entries(event).map(([name, value]) => (
        <div key={name}>
          <dt className="muted">
            <LogText text={name} most={40} />
          </dt>
          <dd className="mono">
            <LogText
              text={typeof value === 'string' ? value : JSON.stringify(value)}
              most={600}
              multiline={name === 'text' || name === 'output'}
            />
            {PIVOTS.test(name) && (
              <button
                type="button"
                className="link"
                aria-label={`Show every chain with this ${name}`}
                title={`Show every chain with this ${name}`}
                onClick={() => setFilter({ pivot: { field: name as Column, value: String(value) } })}
              >
                <Crosshair aria-hidden />
              </button>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
