import { create } from 'zustand';
import type { Disposition } from '../../../engine/case/blank';
import type { Annotation, Subject } from '../../../engine/case/casework';
import type { Whereabouts } from '../../../engine/case/locate';
import { subjectId } from '../../../engine/case/subjects';
import { remembered } from '../../../engine/model/arrays';
import type { EventRef } from '../../../engine/views/claims';
import { service } from '../../../worker/client';
import type AnnotationService from '../../../worker/services/annotations';
import { useCase } from '../../state/case';
import { editCasework, useCasework } from '../../state/casework';
import { readPreference, writePreference } from '../../state/preferences';

export const annotationService = service<AnnotationService>('annotations');

export const DISPOSITION_WORDS: Record<Disposition, string> = {
  open: 'Open',
  confirmed: 'Confirmed',
  false_positive: 'False positive',
  accepted: 'Accepted',
};

interface AnnotatingState {
  readonly author: string;
  /** Where each subject is under the present analysis. One that was only just annotated is not in it yet. */
  readonly whereabouts: ReadonlyMap<Subject, Whereabouts>;
  /** What the note dialog is open on. */
  readonly writingOn?: Subject;
  /** The event that the analyst is choosing a cause for. */
  readonly linking?: EventRef;
}

export const useAnnotating = create<AnnotatingState>(() => ({
  author: readPreference('author') ?? '',
  whereabouts: new Map(),
}));

useCase.subscribe(({ generation }, before) => {
  if (generation !== before.generation)
    useAnnotating.setState({ whereabouts: new Map(), writingOn: undefined, linking: undefined });
});

export function setAuthor(author: string): void {
  useAnnotating.setState({ author });
  writePreference('author', author);
}

export function signature(): { author: string; at: string } {
  return { author: useAnnotating.getState().author.trim() || 'Analyst', at: new Date().toISOString() };
}

interface Index {
  /** By kind and present id. */
  readonly bySubject: ReadonlyMap<string, Annotation>;
  /** Everything on a chain, its findings, events and links. */
  readonly byChain: ReadonlyMap<string, readonly Annotation[]>;
}

const indexes = remembered((whereabouts: AnnotatingState['whereabouts']) =>
  remembered((annotations: readonly Annotation[]): Index => {
    const bySubject = new Map<string, Annotation>();
    const byChain = new Map<string, Annotation[]>();
    for (const annotation of annotations) {
      const { subject } = annotation;
      const place = whereabouts.get(subject);
      const id = `${subject.kind} ${place?.id ?? subjectId(subject)}`;
      if (!bySubject.has(id)) bySubject.set(id, annotation);
      const chain = place?.chainId ?? subject.event.key;
      byChain.set(chain, [...(byChain.get(chain) ?? []), annotation]);
    }
    return { bySubject, byChain };
  }),
);

export function useAnnotationIndex(): Index {
  return indexes(useAnnotating((state) => state.whereabouts))(useCasework(({ work }) => work.annotations));
}

export function useAnnotation(subject: Subject): Annotation | undefined {
  return useAnnotationIndex().bySubject.get(`${subject.kind} ${subjectId(subject)}`);
}

const isEmpty = ({ starred, tags, notes, disposition }: Annotation): boolean =>
  !starred && !disposition && tags.length + notes.length === 0;

/** Changes the annotations of some subjects, as one step that can be undone. */
export function annotate(
  label: string,
  subjects: readonly Subject[],
  change: (annotation: Annotation) => Partial<Annotation>,
): void {
  editCasework(label, ({ annotations }) => {
    const { bySubject } = indexes(useAnnotating.getState().whereabouts)(annotations);
    const stored = new Map(annotations.map((annotation) => [annotation.subject, annotation]));
    for (const subject of subjects) {
      const blank = { subject, starred: false, tags: [], notes: [] };
      const before = stored.get(subject) ?? bySubject.get(`${subject.kind} ${subjectId(subject)}`) ?? blank;
      stored.set(before.subject, { ...before, ...change(before) });
    }
    return { annotations: [...stored.values()].filter((annotation) => !isEmpty(annotation)) };
  });
}

export function toggleStar(subject: Subject): void {
  annotate('star', [subject], ({ starred }) => ({ starred: !starred }));
}

export function dispose(subjects: readonly Subject[], value: Disposition): void {
  const disposition = { value, ...signature() };
  annotate('disposition', subjects, () => ({ disposition }));
}

export function writeOn(subject: Subject | undefined): void {
  useAnnotating.setState({ writingOn: subject });
}
