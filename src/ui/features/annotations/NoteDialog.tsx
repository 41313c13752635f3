import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Subject } from '../../../engine/case/casework';
import { visible } from '../../../engine/model/text';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { annotate, setAuthor, signature, useAnnotating, useAnnotation, writeOn } from './store';

export function AuthorField(): ReactNode {
  const author = useAnnotating((state) => state.author);
  return (
    <label className="row">
      <span className="muted">Sign as</span>
      <input
        value={author}
        placeholder="Analyst"
        size={16}
        onChange={({ target }) => setAuthor(target.value)}
      />
    </label>
  );
}

/** Closing it in any way but Discard keeps what was typed. */
export function NoteDialog({ subject }: { subject: Subject }): ReactNode {
  const before = useAnnotation(subject)?.tags.join(', ') ?? '';
  const [text, setText] = useState('');
  const [tagText, setTagText] = useState(before);
  const save = (): void => {
    writeOn(undefined);
    if (!text.trim() && tagText === before) return;
    const tags = [...new Set(tagText.split(',').map((tag) => tag.trim()))].filter(Boolean);
    const added = text.trim()
      ? [
          {
            id: crypto.getRandomValues(new BigUint64Array(1))[0].toString(36),
            text: text.trim(),
            ...signature(),
          },
        ]
      : [];
    annotate('note', [subject], ({ notes }) => ({ tags, notes: [...notes, ...added] }));
  };
  const hasDraft = useRef(false);
  hasDraft.current = text.trim() !== '';
  useEffect(() => {
    const warn = (event: Event): void => void (hasDraft.current && event.preventDefault());
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, []);

  const footer = (
    <>
      <AuthorField />
      <span className="grow" />
      <Button onClick={() => writeOn(undefined)}>Discard</Button>
      <Button variant="primary" type="submit" form="note-form">
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={`Note on this ${subject.kind}`} footer={footer} onClose={save}>
      <form
        id="note-form"
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <p className="truncate mono muted">{visible(subject.label)}</p>
        <textarea
          data-autofocus
          aria-label="Note"
          rows={5}
          placeholder="What you saw, and what it means. Ctrl+Enter saves."
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && save()}
        />
        <input
          aria-label="Tags"
          placeholder="Tags, separated by commas"
          value={tagText}
          onChange={({ target }) => setTagText(target.value)}
        />
      </form>
    </Dialog>
  );
}
