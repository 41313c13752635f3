import { X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { clip, counted, visible } from '../../../engine/model/text';
import type { Facet } from '../../../sql/event-search';
import { useCaseQuery } from '../../queries/case';
import { setFilter, useView } from '../../state/view';
import { Empty } from '../../widgets/Empty';
import { sqlService } from '../sql/tables';
import { WhenLoaded } from '../sql/WhenLoaded';
import { EventTable } from './EventTable';
import { Facets } from './Facets';
import { choose, useEventSearch } from './search';
import { usePaced } from './use-paced';

function Chip({ label, onRemove }: { label: string; onRemove: () => void }): ReactNode {
  return (
    <button type="button" className="tag accent" title={`Remove the filter: ${label}`} onClick={onRemove}>
      <span className="truncate">{label}</span>
      <X aria-label="remove" />
    </button>
  );
}

function Search(): ReactNode {
  const { text, chosen } = useEventSearch();
  const range = useView((view) => view.filter.range);
  const filter = usePaced(
    useMemo(() => ({ text, chosen, range }), [text, chosen, range]),
    'event counts',
  );
  const counts = useCaseQuery(['event counts', filter], async (profile) => ({
    filter,
    ...(await sqlService.countEvents(profile, filter)),
  })).data;
  const choices = Object.entries(chosen).filter(([, value]) => value !== undefined);
  return (
    <div className="with-side-list">
      <Facets facets={counts?.facets ?? []} />
      <div className="pane grow">
        <div className="toolbar">
          <input
            className="grow"
            type="search"
            aria-label="Search events"
            placeholder="Search every field"
            value={text}
            onFocus={() => sqlService.prepareSearch(useView.getState().profile)}
            onChange={({ target }) => useEventSearch.setState({ text: target.value })}
          />
          <div className="chips">
            {choices.map(([facet, value]) => (
              <Chip key={facet} label={visible(clip(value, 24))} onRemove={() => choose(facet as Facet)} />
            ))}
            {range && <Chip label="time range" onRemove={() => setFilter({ range: undefined })} />}
          </div>
          <span className="muted" aria-live="polite">
            {counts && `${counted(counts.total, 'event')} listed`}
          </span>
        </div>
        {counts?.total === 0 && <Empty title="No event passes the filter" />}
        {counts && counts.total > 0 && (
          <EventTable
            key={JSON.stringify(counts.filter)}
            filter={counts.filter}
            total={counts.total}
            facets={counts.facets}
          />
        )}
      </div>
    </div>
  );
}

/** Every event, those that no chain claims included. */
export default function Events(): ReactNode {
  return (
    <WhenLoaded>
      <Search />
    </WhenLoaded>
  );
}
