import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../engine/checks/fault-info';
import { FAULTS, type Fault } from '../../../engine/model/words';

interface Props {
  readonly faults: readonly Fault[];
  readonly onChange: (faults: Fault[]) => void;
}

export function FaultSwitches({ faults, onChange }: Props): ReactNode {
  const toggle = (one: Fault): void =>
    onChange(FAULTS.filter((fault) => faults.includes(fault) !== (fault === one)));
  return (
    <fieldset className="lab-faults" aria-label="Telemetry faults to inject">
      {FAULTS.map((fault) => (
        <label key={fault} title={FAULT_INFO[fault].injected}>
          <input type="checkbox" checked={faults.includes(fault)} onChange={() => toggle(fault)} />
          <strong>{fault}</strong> {FAULT_INFO[fault].title}
        </label>
      ))}
    </fieldset>
  );
}
