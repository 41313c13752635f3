import type { ReactNode } from 'react';
import type { SourceRef } from '../../engine/model/source';
import { visible } from '../../engine/model/text';
import type { EventRef } from '../../engine/views/claims';
import { inspect } from '../state/view';

/** `file:line`. It opens the raw record in the inspector. */
export function SourceLink({ to }: { to: SourceRef | EventRef }): ReactNode {
  const { sourceId, file, line, offset, length } = to;
  return (
    <button
      type="button"
      className="source-link"
      title={`Show line ${line} of ${visible(file)}`}
      onClick={() => inspect('key' in to ? to.key : undefined, { sourceId, file, line, offset, length })}
    >
      <span className="truncate">{visible(file.slice(file.lastIndexOf('/') + 1))}</span>
      <span>:{line}</span>
    </button>
  );
}

export function SourceLinks({ to }: { to: readonly (SourceRef | EventRef)[] }): ReactNode {
  const distinct = new Map(to.map((ref) => [`${ref.sourceId} ${ref.offset}`, ref]));
  return (
    <span className="source-links">
      {[...distinct].slice(0, 8).map(([key, ref]) => (
        <SourceLink key={key} to={ref} />
      ))}
    </span>
  );
}
