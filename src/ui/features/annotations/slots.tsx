import { MessageSquare, Star } from 'lucide-react';
import type { ReactNode } from 'react';
import { DISPOSITIONS, type Disposition } from '../../../engine/case/blank';
import { chainSubject, findingSubject } from '../../../engine/case/subjects';
import type { SlotProps } from '../feature';
import { AnnotateButtons, NotesAndTags, Signed } from './Annotated';
import { DISPOSITION_WORDS, dispose, useAnnotation, useAnnotationIndex } from './store';

export function ChainActions({ chain }: SlotProps['chainActions']): ReactNode {
  return <AnnotateButtons subject={chainSubject(chain.anchor, chain.title)} />;
}

export function ChainNotes({ chain }: SlotProps['chainSection']): ReactNode {
  const annotations = useAnnotationIndex().byChain.get(chain.id) ?? [];
  const own = annotations.filter(
    ({ subject, notes, tags }) => subject.kind === 'chain' && notes.length + tags.length > 0,
  );
  if (own.length === 0) return null;
  return (
    <section className="stack chain-own-notes" aria-label="Notes on this chain">
      <h3 className="section-title">Notes</h3>
      {own.map((annotation) => (
        <NotesAndTags key={annotation.subject.event.key} annotation={annotation} />
      ))}
    </section>
  );
}

export function FindingActions({ chain, finding }: SlotProps['findingActions']): ReactNode {
  const subject = findingSubject(chain.anchor, chain.title, finding);
  const annotation = useAnnotation(subject);
  return (
    <>
      <div className="row finding-actions">
        <select
          aria-label="Disposition"
          value={annotation?.disposition?.value ?? 'open'}
          onChange={({ target }) => dispose([subject], target.value as Disposition)}
        >
          {DISPOSITIONS.map((value) => (
            <option key={value} value={value}>
              {DISPOSITION_WORDS[value]}
            </option>
          ))}
        </select>
        <AnnotateButtons subject={subject} />
      </div>
      {annotation?.disposition && <Signed by={annotation.disposition} />}
      <NotesAndTags annotation={annotation} />
    </>
  );
}

export function RowBadges({ row }: SlotProps['rowBadges']): ReactNode {
  const annotations = useAnnotationIndex().byChain.get(row.id) ?? [];
  const disposition = annotations.find(
    ({ disposition }) => disposition && disposition.value !== 'open',
  )?.disposition;
  return (
    <>
      {disposition && <span className="tag">{DISPOSITION_WORDS[disposition.value].toLowerCase()}</span>}
      {annotations.some(({ starred }) => starred) && <Star className="starred" aria-label="Starred" />}
      {annotations.some(({ notes, tags }) => notes.length + tags.length > 0) && (
        <MessageSquare className="muted" aria-label="Has notes" />
      )}
    </>
  );
}
