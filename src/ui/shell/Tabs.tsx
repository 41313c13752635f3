import type { KeyboardEvent, ReactNode } from 'react';
import type { Summary } from '../../engine/views/summary';
import type { Panel } from '../features/feature';
import { Boundary } from '../widgets/Boundary';

interface Props {
  readonly label: string;
  readonly panels: readonly Panel[];
  readonly current: Panel | undefined;
  readonly summary: Summary;
  readonly onChoose: (id: string) => void;
}

function moveFocus({ key, target }: KeyboardEvent): void {
  const { nextElementSibling, previousElementSibling } = target as HTMLElement;
  const next =
    key === 'ArrowRight' ? nextElementSibling : key === 'ArrowLeft' ? previousElementSibling : null;
  (next as HTMLElement | null)?.focus();
}

export function TabList({ label, panels, current, summary, onChoose }: Props): ReactNode {
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={moveFocus}>
      {panels.map((panel) => {
        const badge = panel.badge?.(summary);
        return (
          <button
            type="button"
            role="tab"
            key={panel.id}
            aria-selected={panel === current}
            tabIndex={panel === (current ?? panels[0]) ? 0 : -1}
            onClick={() => onChoose(panel.id)}
          >
            {panel.title}
            {badge && <span className="tag">{badge}</span>}
          </button>
        );
      })}
    </div>
  );
}

export function TabPanel({ panel }: { panel: Panel }): ReactNode {
  return (
    <div className="tab-panel" role="tabpanel" aria-label={panel.title}>
      <Boundary key={panel.id}>
        <panel.Component />
      </Boundary>
    </div>
  );
}
