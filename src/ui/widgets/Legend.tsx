import './graph.css';
import type { ReactNode } from 'react';

interface Entry {
  readonly meaning: string;
  /** A variable of `theme.css`. */
  readonly colour: string;
  readonly line: 'solid' | 'dashed' | 'dotted';
  readonly isNode?: boolean;
}

export const LEGEND: readonly Entry[] = [
  { meaning: 'parent link', colour: 'muted', line: 'solid' },
  { meaning: 'shared ids', colour: 'muted', line: 'dashed' },
  { meaning: 'inferred', colour: 'muted', line: 'dotted' },
  { meaning: 'hand-off', colour: 'accent', line: 'solid' },
  { meaning: '≠ substitution', colour: 'violated', line: 'solid' },
  { meaning: 'missing receipt', colour: 'unverifiable', line: 'dashed', isNode: true },
];

export function Legend(): ReactNode {
  return (
    <ul className="legend" aria-label="Legend">
      {LEGEND.map(({ meaning, colour, line, isNode }) => (
        <li key={meaning}>
          <span
            className={isNode ? 'legend-node' : ''}
            style={{ borderColor: `var(--${colour})`, borderStyle: line }}
          />
          {meaning}
        </li>
      ))}
    </ul>
  );
}
