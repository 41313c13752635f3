import { Redo2, Star, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Annotation } from '../../../engine/case/casework';
import { subjectId } from '../../../engine/case/subjects';
import { formatCount, visible } from '../../../engine/model/text';
import { redo, undo, useCasework } from '../../state/casework';
import { setFilter, setView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { NotesAndTags, Signed } from './Annotated';
import { JudgementLine } from './LinkJudging';
import { AuthorField } from './NoteDialog';
import { DISPOSITION_WORDS, useAnnotating } from './store';

const STEP = 100;

function Entry({ annotation }: { annotation: Annotation }): ReactNode {
  const { subject, starred, disposition } = annotation;
  const place = useAnnotating((state) => state.whereabouts.get(subject));
  const isGone = place !== undefined && place.id === undefined;
  const isOnEvent = subject.kind === 'event' || subject.kind === 'link';
  const event = isOnEvent ? place?.id?.split('>').at(-1) : undefined;
  const open = (): void =>
    setView({ tab: 'graph', event, record: undefined, ...(place?.chainId ? { chain: place.chainId } : {}) });
  return (
    <li className="stack">
      <div className="row">
        <span className="tag">{subject.kind}</span>
        {starred && <Star className="starred" aria-label="Starred" />}
        {isGone && !place.chainId ? (
          <span className="truncate">{visible(subject.label)}</span>
        ) : (
          <button type="button" className="link truncate" onClick={open}>
            {visible(subject.label)}
          </button>
        )}
        {isGone && (
          <span className="tag unverifiable">
            not in this analysis; it was at {visible(subject.event.file)}:{subject.event.line}
          </span>
        )}
        <span className="grow" />
        {disposition && <span className="tag accent">{DISPOSITION_WORDS[disposition.value]}</span>}
        {disposition && <Signed by={disposition} />}
      </div>
      <NotesAndTags annotation={annotation} />
    </li>
  );
}

/** The groups that an annotation is listed in. */
function groupsOf({ starred, notes, tags, disposition }: Annotation): string[] {
  const own = [
    starred && 'Starred',
    notes.length > 0 && 'With notes',
    disposition && DISPOSITION_WORDS[disposition.value],
  ];
  return [...own.filter((group) => typeof group === 'string'), ...tags.map((tag) => `#${tag}`)];
}

/** Everything that the analyst has added, including what has lost its subject. */
export default function NotesDrawer(): ReactNode {
  const { work, past, future } = useCasework();
  const whereabouts = useAnnotating((state) => state.whereabouts);
  const [group, setGroup] = useState('');
  const [listed, setListed] = useState(STEP);
  const groups = [...new Set(work.annotations.flatMap(groupsOf))].sort();
  const shown = work.annotations.filter(
    (annotation) => !groups.includes(group) || groupsOf(annotation).includes(group),
  );
  const pick = (): void =>
    setFilter({
      picked: {
        label: group || 'Annotated',
        keys: shown.flatMap(({ subject }) => whereabouts.get(subject)?.chainId ?? []),
      },
    });
  return (
    <>
      <div className="toolbar">
        <select aria-label="Show only" value={group} onChange={({ target }) => setGroup(target.value)}>
          <option value="">All {formatCount(work.annotations.length)}</option>
          {groups.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Button disabled={shown.length === 0} onClick={pick}>
          List their chains
        </Button>
        <span className="grow" />
        <AuthorField />
        <Button
          icon={Undo2}
          variant="quiet"
          label={`Undo ${past.at(-1)?.label ?? ''}`}
          disabled={past.length === 0}
          onClick={undo}
        />
        <Button
          icon={Redo2}
          variant="quiet"
          label={`Redo ${future.at(-1)?.label ?? ''}`}
          disabled={future.length === 0}
          onClick={redo}
        />
      </div>
      {shown.length + work.judgements.length === 0 ? (
        <Empty title="Nothing is annotated yet">
          Press <kbd>n</kbd> for a note, or <kbd>s</kbd> for a star, on the selected chain or the inspected
          event.
        </Empty>
      ) : (
        <ul className="scroll annotation-list" aria-label="Annotations">
          {work.judgements.map((judgement) => (
            <li key={`${judgement.parent.key}>${judgement.child.key}`}>
              <JudgementLine judgement={judgement} />
            </li>
          ))}
          {shown.slice(0, listed).map((annotation) => (
            <Entry
              key={`${annotation.subject.kind} ${subjectId(annotation.subject)}`}
              annotation={annotation}
            />
          ))}
          {shown.length > listed && (
            <li>
              <Button onClick={() => setListed(listed * 2)}>
                Show more ({formatCount(shown.length - listed)} left)
              </Button>
            </li>
          )}
        </ul>
      )}
    </>
  );
}
