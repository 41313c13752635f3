import type { ReactNode } from 'react';
import { counted, formatCount } from '../../../engine/model/text';
import type { ChainFilter } from '../../../engine/views/filter';
import type { RuleTally } from '../../../engine/views/summary';
import { setView } from '../../state/view';

/** A rule's answers, in chains. If the case runs the rule, a count brings its chains into the list. */
export function Counts({ rule, isApplied }: { rule: RuleTally; isApplied: boolean }): ReactNode {
  const { id, kind, answers, leads } = rule;
  const parts: [count: number, label: string, tone: string, filter?: ChainFilter][] = [
    [answers.violated, `${formatCount(answers.violated)} violated`, 'violated', { verdict: 'violated' }],
    [leads, counted(leads, 'lead'), 'lead', { withLeads: true }],
    [
      answers.cannot_tell,
      `${formatCount(answers.cannot_tell)} cannot tell`,
      'unverifiable',
      { verdict: 'unverifiable' },
    ],
    [answers.holds, counted(answers.holds, 'holds', 'hold'), 'verified'],
  ];
  const shown = parts.filter(([count]) => count > 0);
  if (shown.length === 0)
    return <span className="muted">{kind === 'lead' ? 'No lead' : 'Applies to no chain'}</span>;
  return (
    <span className="rule-counts">
      {shown.map(([, label, tone, filter]) =>
        isApplied && filter ? (
          <button
            key={tone}
            type="button"
            className={`tag ${tone}`}
            title="List these chains"
            onClick={() => setView({ profile: 'auto', filter: { ...filter, rule: id } })}
          >
            {label}
          </button>
        ) : (
          <span key={tone} className={`tag ${tone}`}>
            {label}
          </span>
        ),
      )}
    </span>
  );
}
