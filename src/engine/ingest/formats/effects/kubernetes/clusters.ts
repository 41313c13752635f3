import type { Observation } from '../../../../model/contract';
import { asObject, asText, type JsonObject } from '../../../../model/json';
import type { ImportedEvent } from '../../../format';

/** An observation is no part of a derived event id. `effect-once` reads this one only where a write is repeated. */
const MAY_BE_MIXED: Observation[] = [
  {
    rule: 'effect-once',
    answer: 'cannot_tell',
    sentence:
      'The log names no cluster, and shows two objects or two users under one name, so it may be of several clusters.',
  },
];
/** How many names of objects, and of users, are remembered. */
const MOST_NAMES = 200_000;

/** The ids that a cluster gave to the object and the user of a request. */
export interface Uids {
  readonly object?: string;
  readonly user?: string;
  /** The request is about one named object, and no part of it. */
  readonly isWhole: boolean;
}

/** Gives nothing for a record that names its cluster. */
export function uidsOf(record: JsonObject): Uids | undefined {
  if (record.cluster) return undefined;
  const { metadata, details } = asObject(record.responseObject);
  const { name, subresource, uid } = asObject(record.objectRef);
  return {
    isWhole: Boolean(name) && !subresource,
    object: asText(asObject(metadata).uid ?? asObject(details).uid ?? uid),
    user: asText(asObject(record.impersonatedUser ?? record.user).uid),
  };
}

interface Known {
  uid?: string;
  /** It was made in this log, and has not been deleted since. */
  isMade?: boolean;
  isMixed?: boolean;
}

function entry(names: Map<string, Known>, name: string): Known {
  let known = names.get(name);
  if (!known) {
    if (names.size >= MOST_NAMES) names.clear();
    known = {};
    names.set(name, known);
  }
  return known;
}

function note(known: Known, uid: string | undefined): void {
  known.isMixed ||= uid !== undefined && known.uid !== undefined && uid !== known.uid;
  known.uid ??= uid;
}

/** Finds what one cluster's log would not hold: a name with two uids, or an object that is made while it exists. */
export class ClusterSigns {
  private readonly objects = new Map<string, Known>();
  private readonly users = new Map<string, Known>();

  /** Marks a write whose object or user has by now shown such a sign. */
  mark(event: ImportedEvent, uids: Uids): void {
    const { target, principal, operation, privilege } = event;
    if (event.result !== 'applied' || !target) return;
    const user = entry(this.users, principal ?? '');
    note(user, uids.user);
    const makes = operation === 'create' && uids.isWhole;
    const object = uids.object || makes ? entry(this.objects, target) : this.objects.get(target);
    if (object) {
      if (makes)
        Object.assign(object, { isMixed: object.isMixed || object.isMade, isMade: true, uid: undefined });
      if (privilege === 'delete') object.isMade = false;
      note(object, uids.object);
    }
    if (user.isMixed || object?.isMixed) event.observations ??= MAY_BE_MIXED;
  }
}
