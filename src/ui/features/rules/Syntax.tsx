import { Fragment, type ReactNode } from 'react';

const ENTRIES = [
  ['precondition', 'Which actions the hypothesis is about.'],
  ['invariant', 'What must be true of them.'],
  ['evidence', 'Receipts and fields that must be on record for it to hold.'],
  ['boundary', 'The stage at which a breach is reported.'],
  [
    'oracle',
    'A breach counts if the call ran, on any attempt, with an applied write, or only as a lead: ran, attempt, write, lead.',
  ],
  ['Fields', 'prompt.origin, decision.decided_by, tool.arguments.amount, effect.target and any other.'],
  [
    'Tests',
    'is, is_not, like, not_like, contains, includes, at_most, at_least, below, above, same_as, differs_from, among.',
  ],
  ['Logic', 'all, any, not. An absent or withheld value is “cannot tell”.'],
];

export function Syntax({ isOpen }: { isOpen: boolean }): ReactNode {
  return (
    <details className="pad rule-syntax" open={isOpen}>
      <summary>How to write a hypothesis</summary>
      <dl>
        {ENTRIES.map(([term, meaning]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd className="muted">{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </details>
  );
}
