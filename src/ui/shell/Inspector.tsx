import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { BASES } from '../../engine/model/bases';
import type { SourceRef } from '../../engine/model/source';
import { visible } from '../../engine/model/text';
import type { EventDetail, LinkDetail } from '../../engine/views/chain';
import { Slot } from '../features/Slot';
import { useEvent } from '../queries/case';
import { inspect, openChain, useView } from '../state/view';
import { Button } from '../widgets/Button';
import { SourceLink, SourceLinks } from '../widgets/SourceLink';
import { EventFields } from './EventFields';
import { RawRecord } from './RawRecord';

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack inspector-section">
      <h3 className="section-title">{title}</h3>
      {children}
    </section>
  );
}

function Link({ event, link }: { event: EventDetail; link: LinkDetail }): ReactNode {
  const { strength, by } = BASES[link.basis];
  return (
    <div className="stack">
      <p>
        <span className={`tag ${strength === 'inferred' ? 'unverifiable' : ''}`}>{strength}</span> Joined to
        the {link.parent.stage} at <SourceLink to={link.parent} /> by {by}
        {link.basis === 'vote' && ` (${link.keys.join(', ')})`}.
      </p>
      <Slot name="linkActions" event={event} link={link} />
    </div>
  );
}

function Relations({ event }: { event: EventDetail }): ReactNode {
  const { link, promptLink, candidates, witnesses, versions, repeats, related, stage } = event;
  const joinedBy = (wanted: EventDetail['witnesses'][number]['basis']): SourceRef[] =>
    witnesses.filter(({ basis }) => basis === wanted);
  const lists: [string, readonly SourceRef[]][] = [
    ['It might belong to', candidates],
    ['Its result and other records', related],
    ['Other witnesses of it', joinedBy('id')],
    [`Witnesses joined by ${BASES.order.by}`, joinedBy('order')],
    [`Witnesses inferred by ${BASES.likeness.by}`, joinedBy('likeness')],
    ['Different events with its id', versions],
    ['Delivered again at', repeats],
  ];
  return (
    <Section title="Links">
      {link && <Link event={event} link={link} />}
      {promptLink && <Link event={event} link={promptLink} />}
      {!link && !promptLink && (
        <p className="muted">{stage === 'prompt' ? 'It starts its chain.' : 'No cause was found for it.'}</p>
      )}
      {lists.map(
        ([title, refs]) =>
          refs.length > 0 && (
            <p key={title}>
              {title}: <SourceLinks to={refs} />
            </p>
          ),
      )}
    </Section>
  );
}

/** One event: its raw record with file and line, why it is joined as it is, and its fields. */
export function Inspector(): ReactNode {
  const event = useEvent(useView((view) => view.event));
  const record = useView((view) => view.record) ?? event;
  return (
    <aside className="pane inspector" aria-label="Inspector">
      <div className="toolbar">
        <h2 className="grow truncate inspector-title">
          {event ? event.stage : 'Record'}
          {event?.event.component && <span className="muted"> from {visible(event.event.component)}</span>}
        </h2>
        {event?.chainId && event.stage !== 'prompt' && (
          <button type="button" className="link" onClick={() => openChain(event.chainId as string)}>
            Open chain
          </button>
        )}
        <Button icon={X} variant="quiet" label="Close the inspector" onClick={() => inspect(undefined)} />
      </div>
      <div className="scroll">
        {record && (
          <Section title="Raw record">
            <RawRecord at={record} />
          </Section>
        )}
        {event && (
          <>
            <Relations event={event} />
            <Slot name="eventSection" event={event} />
            <Section title="Fields">
              <EventFields event={event.event} />
            </Section>
          </>
        )}
      </div>
    </aside>
  );
}
