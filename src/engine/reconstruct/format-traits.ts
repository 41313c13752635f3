import { acsCallId, claudeRequestId } from '../model/acs-ids';

/** What joining must know of a format, beyond what its events say. */
export interface Traits {
  /** Its records are made at a gate, so a call did not start before their time. */
  readonly isGate?: boolean;
  /** The id under which it holds a call that other logs know by this session and call id. */
  readonly ownCallId?: (session: string, id: string) => string;
}

const NO_TRAITS: Traits = {};

/** By family: a format's id up to its first hyphen. */
const TRAITS = new Map<string, Traits>([
  ['acs', { isGate: true, ownCallId: (session, id) => acsCallId(session, claudeRequestId(id)) }],
]);

export function traitsOf(format = ''): Traits {
  const hyphen = format.indexOf('-');
  return TRAITS.get(hyphen < 0 ? format : format.slice(0, hyphen)) ?? NO_TRAITS;
}
