import './annotations.css';
import { MessageSquarePlus, Star, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Annotation, Subject } from '../../../engine/case/casework';
import { Button } from '../../widgets/Button';
import { annotate, toggleStar, useAnnotation, writeOn } from './store';

export function Signed({ by: { author, at } }: { by: { author: string; at: string } }): ReactNode {
  return (
    <span className="muted signed">
      {author}, {at.slice(0, 16).replace('T', ' ')} UTC
    </span>
  );
}

export function AnnotateButtons({ subject }: { subject: Subject }): ReactNode {
  const isStarred = useAnnotation(subject)?.starred ?? false;
  return (
    <span className="row annotate-buttons">
      <Button
        icon={Star}
        variant="quiet"
        className="star"
        label={`Star this ${subject.kind}`}
        aria-pressed={isStarred}
        onClick={() => toggleStar(subject)}
      />
      <Button
        icon={MessageSquarePlus}
        variant="quiet"
        label={`Add a note or tags to this ${subject.kind}`}
        onClick={() => writeOn(subject)}
      />
    </span>
  );
}

export function NotesAndTags({ annotation }: { annotation: Annotation | undefined }): ReactNode {
  if (!annotation || annotation.notes.length + annotation.tags.length === 0) return null;
  const { subject, notes, tags } = annotation;
  const remove = (id: string): void =>
    annotate('delete a note', [subject], ({ notes }) => ({ notes: notes.filter((note) => note.id !== id) }));
  return (
    <div className="notes">
      {notes.map((note) => (
        <div key={note.id} className="note">
          <p className="grow">
            {note.text} <Signed by={note} />
          </p>
          <Button icon={Trash2} variant="quiet" label="Delete this note" onClick={() => remove(note.id)} />
        </div>
      ))}
      {tags.length > 0 && (
        <div className="chips">
          {tags.map((tag) => (
            <span key={tag} className="tag accent">
              #{tag}
            </span>
          ))}
        </div>
      )}
    </div>
  );
}
