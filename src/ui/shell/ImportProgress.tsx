import type { ReactNode } from 'react';
import { formatBytes } from '../../engine/model/limits';
import { counted, visible } from '../../engine/model/text';
import { cancelImport, useCase } from '../state/case';
import { Button } from '../widgets/Button';

export function ImportProgress(): ReactNode {
  const progress = useCase((state) => state.importing);
  if (!progress) return null;
  const { bytes, totalBytes, events, file } = progress;
  return (
    <section className="toast import row" aria-label="Import">
      <div className="grow">
        <div className="truncate">Reading {visible(file)}</div>
        <progress aria-label="Import progress" max={totalBytes || 1} value={bytes || undefined} />
        <div className="muted">
          {formatBytes(bytes)} of {formatBytes(totalBytes)}
          {events > 0 && `, ${counted(events, 'event')}`}
        </div>
      </div>
      <Button onClick={cancelImport}>Cancel</Button>
    </section>
  );
}
