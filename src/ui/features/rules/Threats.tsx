import type { ReactNode } from 'react';
import { TAXONOMIES, type Taxonomy } from '../../../engine/checks/threats';
import type { RuleTally } from '../../../engine/views/summary';
import {
  type Reach,
  reachOf,
  type ThreatCoverage,
  threatCoverage,
} from '../../../engine/views/threat-coverage';
import { setParams, useView } from '../../state/view';
import { Segmented } from '../../widgets/Segmented';
import { Counts } from './Counts';
import { TAXONOMY_LABELS } from './labels';

const REACHES: Record<Reach, string> = {
  tested: '● Yes',
  partly: '◐ In part',
  blind: '○ No: evidence is missing',
  leads: '○ No: leads only',
  idle: '○ No: no rule applies',
  no_rule: '○ No: it has no rule',
};
const OPTIONS = Object.entries(TAXONOMY_LABELS).map(([value, label]) => ({
  value: value as Taxonomy,
  label,
}));

const isTestable = (reach: Reach): boolean => reach === 'tested' || reach === 'partly';

function ThreatRow({ threat: { tag, name, reach, rules } }: { threat: ThreatCoverage }): ReactNode {
  const idle = rules.filter((rule) => reachOf([rule]) === 'idle');
  return (
    <tr>
      <th scope="row">
        <span className="mono muted">{tag}</span> {name}
      </th>
      <td className={isTestable(reach) ? 'threat-reach' : 'threat-reach muted'}>{REACHES[reach]}</td>
      <td>
        {rules
          .filter((rule) => !idle.includes(rule))
          .map((rule) => (
            <div key={rule.id} className="threat-rule">
              <span className="mono" title={rule.title}>
                {rule.id}
              </span>
              <Counts rule={rule} isApplied />
            </div>
          ))}
        {idle.length > 0 && <p className="muted">Silent here: {idle.map(({ id }) => id).join(', ')}</p>}
      </td>
    </tr>
  );
}

/** Which threats the loaded evidence can test at all. */
export function Threats({ rules }: { rules: readonly RuleTally[] }): ReactNode {
  const chosen = useView(({ params }) => params.taxonomy);
  const taxonomy = OPTIONS.find(({ value }) => value === chosen)?.value ?? 'asi';
  const { title, edition } = TAXONOMIES[taxonomy];
  const threats = threatCoverage(rules, taxonomy);
  return (
    <>
      <div className="row pad threat-head">
        <div className="grow">
          <h2>
            This evidence can test {threats.filter(({ reach }) => isTestable(reach)).length} of{' '}
            {threats.length}
          </h2>
          <p className="muted">
            {title} ({edition}). A rule tests one way in which a threat shows, and cannot rule it out.
          </p>
        </div>
        <Segmented
          label="Taxonomy"
          value={taxonomy}
          options={OPTIONS}
          onChange={(taxonomy) => setParams({ taxonomy })}
        />
      </div>
      <table className="table threat-table" aria-label="Threats">
        <thead>
          <tr>
            <th>Threat</th>
            <th>Can it be tested?</th>
            <th>Rules, and their answers in chains</th>
          </tr>
        </thead>
        <tbody>
          {threats.map((threat) => (
            <ThreatRow key={threat.tag} threat={threat} />
          ))}
        </tbody>
      </table>
    </>
  );
}
