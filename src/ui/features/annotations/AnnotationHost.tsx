import './annotations.css';
import { type ReactNode, useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { tellFailure } from '../../state/alerts';
import { useCase } from '../../state/case';
import { useCasework } from '../../state/casework';
import { useView } from '../../state/view';
import { LinkingBanner } from './LinkJudging';
import { NoteDialog } from './NoteDialog';
import { annotationService, useAnnotating } from './store';

/** Finds the annotated subjects again whenever the analysis changes, and holds the note dialog. */
export function AnnotationHost(): ReactNode {
  const subjects = useCasework(useShallow(({ work }) => work.annotations.map(({ subject }) => subject)));
  const revision = useCase((state) => state.revision);
  const profile = useView((view) => view.profile);
  const writingOn = useAnnotating((state) => state.writingOn);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is a new analysis.
  useEffect(() => {
    let isCurrent = subjects.length > 0;
    if (!isCurrent) return undefined;
    annotationService.locate(profile, subjects).then(
      (places) =>
        isCurrent &&
        useAnnotating.setState({
          whereabouts: new Map(subjects.map((subject, index) => [subject, places[index]])),
        }),
      (error) => tellFailure('find what the notes are on', error),
    );
    return () => {
      isCurrent = false;
    };
  }, [subjects, revision, profile]);
  return (
    <>
      <LinkingBanner />
      {writingOn && <NoteDialog subject={writingOn} />}
    </>
  );
}
