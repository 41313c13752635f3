import type { Casework, EventMark } from './casework';

/** A mark with this offset is found by its key alone. */
export const NO_PLACE = -1;

export function marksOf({ annotations, judgements }: Casework): EventMark[] {
  return [
    ...annotations.flatMap(({ subject: { event, parent } }) => (parent ? [event, parent] : event)),
    ...judgements.flatMap(({ child, parent }) => [child, parent]),
  ];
}

/** The casework with some marks replaced. A list that holds none of them stays the same object. */
export function withMarks(work: Casework, replaced: ReadonlyMap<EventMark, EventMark>): Casework {
  const now = (mark: EventMark): EventMark => replaced.get(mark) ?? mark;
  const kept = <T>(before: T[], after: T[]): T[] =>
    after.some((item, index) => item !== before[index]) ? after : before;
  const annotations = work.annotations.map((annotation) => {
    const { subject } = annotation;
    const { event, parent } = subject;
    if (!replaced.has(event) && !replaced.has(parent ?? event)) return annotation;
    return {
      ...annotation,
      subject: { ...subject, event: now(event), ...(parent && { parent: now(parent) }) },
    };
  });
  const judgements = work.judgements.map((judgement) => {
    const { child, parent } = judgement;
    return replaced.has(child) || replaced.has(parent)
      ? { ...judgement, child: now(child), parent: now(parent) }
      : judgement;
  });
  return {
    ...work,
    annotations: kept(work.annotations, annotations),
    judgements: kept(work.judgements, judgements),
  };
}
