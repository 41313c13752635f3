import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../engine/checks/fault-info';
import { clip, counted, formatCount, visible } from '../../../engine/model/text';
import { printableJson } from '../../../engine/report/json';
import type { Drill } from '../../../lab/drill';
import { FATES, losses, otherLosses, SPARE_FIELD_CAVEAT } from '../../../lab/drill-words';
import { NOTHING_TO_CHANGE } from '../../../lab/faults';
import { useCase } from '../../state/case';
import { openChain, setView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { download } from '../../widgets/download';
import { Empty } from '../../widgets/Empty';
import { useDrill } from './queries';
import { Waiting } from './Waiting';

const FATE_TONES = { survives: 'verified', unverifiable: 'unverifiable', vanishes: 'violated' };
const OUTCOMES = {
  0: ['verified', 'No single fault misleads this evidence'],
  1: ['violated', 'One fault is enough to mislead this evidence'],
  3: ['unverifiable', 'This evidence has gaps before any fault'],
};

function FaultTable({ faults }: Drill): ReactNode {
  return (
    <table className="table" aria-label="Each fault">
      <thead>
        <tr>
          <th>Injected into a copy</th>
          <th className="number">Findings that survive</th>
          <th className="number">Become unverifiable</th>
          <th className="number">Vanish</th>
          <th>Other losses</th>
        </tr>
      </thead>
      <tbody>
        {faults.map((trial) => (
          <tr key={trial.fault}>
            <th scope="row" className="lab-nowrap">
              {trial.fault} {FAULT_INFO[trial.fault].title}
            </th>
            {FATES.map((fate) => (
              <td key={fate} className="number">
                <span
                  className={
                    trial.touched > 0 && trial[fate] > 0 ? `tag strong ${FATE_TONES[fate]}` : 'muted'
                  }
                >
                  {trial.touched > 0 ? formatCount(trial[fate]) : '–'}
                </span>
              </td>
            ))}
            <td className="muted">
              {trial.touched === 0
                ? `Not tried: ${NOTHING_TO_CHANGE[trial.fault]}`
                : otherLosses(trial).join('; ') || 'None'}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function FindingTable({ findings, faults }: Drill): ReactNode {
  return (
    <table className="table" aria-label="Each finding">
      <thead>
        <tr>
          <th>Finding</th>
          <th>Rule</th>
          {faults.map(({ fault }) => (
            <th key={fault}>{fault}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {findings.map(({ chainId, title, rule, fates }) => (
          <tr key={chainId + rule}>
            <td>
              <button type="button" className="link log-text" onClick={() => openChain(chainId)}>
                {visible(clip(title, 80))}
              </button>
            </td>
            <td className="lab-nowrap">{rule}</td>
            {faults.map(({ fault, touched }) => {
              const fate = fates[fault] ?? 'survives';
              return (
                <td key={fault}>
                  <span className={fate === 'survives' ? 'muted' : `tag ${FATE_TONES[fate]}`}>
                    {touched > 0 ? fate : 'not tried'}
                  </span>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function FieldTable({ fields }: Drill): ReactNode {
  const most = Math.max(...fields.map(({ bytes }) => bytes));
  const ordered = fields.toSorted(
    (a, b) => Number(losses(a).length === 0) - Number(losses(b).length === 0) || b.bytes - a.bytes,
  );
  return (
    <table className="table" aria-label="Each field">
      <thead>
        <tr>
          <th>Dropped from a copy</th>
          <th className="number">Events</th>
          <th className="number">Bytes</th>
          <td />
          <th>What is lost without it</th>
        </tr>
      </thead>
      <tbody>
        {ordered.map((trial) => (
          <tr key={trial.field}>
            <th scope="row" className="mono">
              {trial.field}
            </th>
            <td className="number">{formatCount(trial.events)}</td>
            <td className="number">{formatCount(trial.bytes)}</td>
            <td className="lab-cost">
              <span className="lab-bar" style={{ width: `${(100 * trial.bytes) / most}%` }} />
            </td>
            <td>{losses(trial).join('; ') || <span className="muted">Nothing in this case</span>}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Results(): ReactNode {
  const running = useDrill();
  const drill = running.result;
  if (!drill) return <Waiting title="Drilling copies of the case" {...running} />;
  if (drill.chains === 0) return <Empty title="There is no chain to drill" />;
  const [tone, headline] = OUTCOMES[drill.code];
  return (
    <div className="lab-room">
      <section className={`callout row lab-outcome ${tone}`} aria-label="Outcome">
        <div className="grow">
          <h2>{headline}</h2>
          <p>{drill.conclusions.join(' ')}</p>
        </div>
        <Button
          icon={Download}
          onClick={() => download('drill.json', `${printableJson(drill)}\n`, 'application/json')}
        >
          JSON
        </Button>
      </section>
      <section className="lab-card">
        <h3>
          Each fault, on {counted(drill.chains, 'chain')} with {counted(drill.findingCount, 'finding')}
        </h3>
        <FaultTable {...drill} />
      </section>
      {drill.findingCount > 0 && (
        <section className="lab-card">
          <h3>
            {drill.findings.length < drill.findingCount
              ? `The first ${drill.findings.length} findings`
              : 'Each finding'}
          </h3>
          <FindingTable {...drill} />
        </section>
      )}
      <section className="lab-card">
        <h3>What each field buys, and what it costs</h3>
        <p className="muted">{SPARE_FIELD_CAVEAT}</p>
        <FieldTable {...drill} />
      </section>
    </div>
  );
}

export function DrillRoom(): ReactNode {
  if (useCase((state) => state.isOpen)) return <Results />;
  return (
    <Empty title="Would your evidence hold?">
      <p>
        The drill injects each telemetry fault into a copy of your logs and drops each field in turn. It shows
        which findings survive, which become unverifiable and which vanish.
      </p>
      <p className="pad">
        <Button variant="primary" onClick={() => setView({ screen: undefined })}>
          Open logs or a sample first
        </Button>
      </p>
    </Empty>
  );
}
