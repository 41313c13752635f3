import './graph.css';
import type { ReactNode } from 'react';

const ENTRIES = [
  ['solid', 'parent link'],
  ['dashed', 'shared ids'],
  ['dotted', 'inferred'],
  ['hand-off', 'hand-off'],
  ['substitution', '≠ substitution'],
  ['ghost', 'missing receipt'],
];

export function Legend(): ReactNode {
  return (
    <ul className="legend" aria-label="Legend">
      {ENTRIES.map(([look, meaning]) => (
        <li key={look}>
          <span className={`legend-${look}`} />
          {meaning}
        </li>
      ))}
    </ul>
  );
}
