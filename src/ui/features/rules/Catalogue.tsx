import type { ReactNode } from 'react';
import { OWN_GROUP } from '../../../engine/checks/own/names';
import { TAXONOMIES, type Taxonomy } from '../../../engine/checks/threats';
import type { RuleTally } from '../../../engine/views/summary';
import { Counts } from './Counts';
import { TAXONOMY_LABELS } from './labels';

const COLUMNS = Object.keys(TAXONOMIES) as Taxonomy[];

function RuleRow({ rule }: { rule: RuleTally }): ReactNode {
  const { id, title, kind, when, limits, needs, threat } = rule;
  const needed = Object.entries(needs).map(([stage, fields]) =>
    fields.length > 0 ? `${stage} (${fields.join(', ')})` : stage,
  );
  return (
    <tr>
      <td>
        <details>
          <summary>
            {title} {kind === 'lead' && <span className="tag lead">lead</span>}
            <div className="mono muted">{id}</div>
          </summary>
          <p>
            {kind === 'lead' ? 'Raised' : 'Violated'} when {when}.
          </p>
          {needed.length > 0 && <p className="muted">Needs: {needed.join('; ')}.</p>}
          {limits && <p className="muted">{limits}</p>}
        </details>
      </td>
      {COLUMNS.map((taxonomy) => {
        const tag = threat[taxonomy];
        const names: Record<string, string> = TAXONOMIES[taxonomy].names;
        return (
          <td key={taxonomy} className="rule-tag">
            {tag} <div className="muted">{tag ? names[tag] : 'none'}</div>
          </td>
        );
      })}
      <td>
        <Counts rule={rule} isApplied />
      </td>
    </tr>
  );
}

/** Every rule that the case runs, the analyst's own first. */
export function Catalogue({ rules }: { rules: readonly RuleTally[] }): ReactNode {
  const groups = [...new Set([OWN_GROUP, ...rules.map(({ group }) => group)])]
    .map((name) => ({ name, members: rules.filter(({ group }) => group === name) }))
    .filter(({ members }) => members.length > 0);
  return (
    <table className="table rule-catalogue" aria-label="Rules">
      <thead>
        <tr>
          <th>Rule</th>
          {COLUMNS.map((taxonomy) => (
            <th key={taxonomy} title={TAXONOMIES[taxonomy].title}>
              {TAXONOMY_LABELS[taxonomy]} <div className="rule-edition">{TAXONOMIES[taxonomy].edition}</div>
            </th>
          ))}
          <th>Chains</th>
        </tr>
      </thead>
      {groups.map(({ name, members }) => (
        <tbody key={name}>
          <tr>
            <th scope="rowgroup" colSpan={COLUMNS.length + 2} className="section-title">
              {name}
            </th>
          </tr>
          {members.map((rule) => (
            <RuleRow key={rule.id} rule={rule} />
          ))}
        </tbody>
      ))}
    </table>
  );
}
