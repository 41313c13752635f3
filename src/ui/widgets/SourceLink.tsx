import type { ReactNode } from 'react';
import type { SourceRef } from '../../engine/model/source';
import { visible } from '../../engine/model/text';
import type { EventRef } from '../../engine/views/claims';
import { inspect } from '../state/view';

/** `file:line`. It opens the raw record in the inspector. With `lineOnly`, the link before it names the file. */
export function SourceLink({ to, lineOnly }: { to: SourceRef | EventRef; lineOnly?: boolean }): ReactNode {
  const { sourceId, file, line, offset, length } = to;
  return (
    <button
      type="button"
      className="source-link"
      title={`Show line ${line} of ${visible(file)}`}
      onClick={() => inspect('key' in to ? to.key : undefined, { sourceId, file, line, offset, length })}
    >
      {!lineOnly && <span className="truncate">{visible(file.slice(file.lastIndexOf('/') + 1))}</span>}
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
