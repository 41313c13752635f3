import { clip } from '../model/text';
import type { EventRef, Finding } from '../views/claims';
import { markOf } from './blank';
import type { Subject } from './casework';

const short = (label: string): string => clip(label, 200);

export function chainSubject(anchor: EventRef, title: string): Subject {
  return { kind: 'chain', event: markOf(anchor), label: short(title) };
}

export function findingSubject(anchor: EventRef, title: string, { id, rule }: Finding): Subject {
  return {
    kind: 'finding',
    event: markOf(anchor),
    finding: id.slice(id.indexOf(':') + 1),
    label: short(`${rule}: ${title}`),
  };
}

export function eventSubject(event: EventRef): Subject {
  return { kind: 'event', event: markOf(event), label: short(`${event.stage} ${event.eventId}`) };
}

export function linkSubject(child: EventRef, parent: EventRef): Subject {
  return {
    kind: 'link',
    event: markOf(child),
    parent: markOf(parent),
    label: short(`${parent.stage} → ${child.stage} ${child.eventId}`),
  };
}

/** The id that a subject had when it was annotated. `locateAnnotations` gives the one that it has now. */
export function subjectId({ kind, event, parent, finding }: Subject): string {
  if (kind === 'link') return `${parent?.key}>${event.key}`;
  return kind === 'finding' ? `${event.key}:${finding}` : event.key;
}
