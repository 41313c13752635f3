import { elapsed, parseTime } from '../../../../model/time';
import type { Sighting } from '../sighting';
import type { Handoff } from './handoff';

/** How many open hand-offs are kept as possible causes of the next. */
const MOST_OPEN = 64;

function isBefore(a: Sighting | undefined, b: Sighting | undefined): boolean {
  const [first, second] = [a?.time, b?.time].map((time) => (time === undefined ? time : parseTime(time)));
  if (first && second && elapsed(first, second) !== 0) return elapsed(first, second) > 0;
  return a !== undefined && (b === undefined || a.at.offset < b.at.offset);
}

/**
 * Finds for each hand-off the one that its sender was working on. A2A links no hop to the next, so only a named
 * sender together with a shared trace states it. Anything less is inferred from time.
 */
export function nest(handoffs: readonly Handoff[]): void {
  let open: Handoff[] = [];
  for (const handoff of handoffs) {
    const { hop } = handoff;
    const trace = hop.trace?.[0];
    if (open.length > 0) open = open.filter(({ ended }) => isBefore(hop, ended)).slice(-MOST_OPEN);
    const candidates = open.filter(({ hop: outer, ended }) => {
      if (outer.agent === undefined || (trace && outer.trace && outer.trace[0] !== trace)) return false;
      if (hop.sender !== undefined) return outer.agent === hop.sender;
      return outer.agent !== hop.agent && ended !== undefined && isBefore(handoff.ended, ended);
    });
    const outer = candidates.at(-1);
    // Of several, the innermost is the cause only if each lies within the one before it.
    const isLine = candidates.every((one, index) => index === 0 || isInside(one, candidates[index - 1]));
    if (outer && isLine) {
      const isTraced = trace !== undefined && outer.hop.trace !== undefined;
      const isNamed = hop.sender !== undefined;
      handoff.within = {
        handoff: outer,
        basis: isTraced && isNamed ? 'order' : 'time',
        isNamed: isNamed || isTraced,
      };
    }
    if (handoff.operation === 'SendMessage') open.push(handoff);
  }
}

/** The hand-offs that led to this one, nearest first. */
export function* ancestors(handoff: Handoff): Generator<NonNullable<Handoff['within']>> {
  let { within } = handoff;
  for (let depth = 0; within && depth < MOST_OPEN; depth++, within = within.handoff.within) yield within;
}

function isInside(inner: Handoff, outer: Handoff): boolean {
  for (const { handoff } of ancestors(inner)) if (handoff === outer) return true;
  return false;
}
