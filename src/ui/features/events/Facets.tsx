import type { ReactNode } from 'react';
import { clip, counted, formatCount, visible } from '../../../engine/model/text';
import type { FacetCounts } from '../../../sql/event-search';
import { choose, useEventSearch } from './search';

export function Facets({ facets }: { facets: readonly FacetCounts[] }): ReactNode {
  const chosen = useEventSearch((state) => state.chosen);
  return (
    <section className="side-list" aria-label="Event facets">
      {facets.map(({ facet, values, more }) => (
        <section key={facet} aria-label={facet}>
          <h3 className="section-title">{facet}</h3>
          {values.map(({ value, count }) => {
            const label = visible(clip(value, 200));
            const isChosen = chosen[facet] === value;
            return (
              <button
                type="button"
                key={value}
                className="side-item"
                title={label}
                aria-pressed={isChosen}
                onClick={() => choose(facet, isChosen ? undefined : value)}
              >
                <span className="truncate grow">{label}</span>{' '}
                <small className="muted">{formatCount(count)}</small>
              </button>
            );
          })}
          {more > 0 && <p className="muted">and {counted(more, 'rarer value')}</p>}
        </section>
      ))}
    </section>
  );
}
