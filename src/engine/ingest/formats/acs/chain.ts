import { bisect } from '../../../model/arrays';
import { asText } from '../../../model/json';
import { CHAIN_RULE, type Check, SIGNATURE_RULE } from './integrity';
import { entryHash, GENESIS, isHash, NO_CANONICAL_FORM } from './recipes';
import { type Message, nameOf, type Step, verdictOf } from './step';

/** A request that the Guardian may have chained. */
export interface Entry {
  readonly step: Step;
  /** The request's hash, under each reading of it. */
  readonly hashes: readonly string[];
  /** As the request states it. */
  readonly timestamp: unknown;
  readonly complete: boolean;
  /** The head that the agent says it saw last. */
  readonly seenHead?: string;
}

/** An entry while its session is checked. A whole file's contents would be too much to hold. */
interface Hashed extends Pick<Entry, 'step' | 'complete' | 'seenHead'> {
  /** What is hashed for it, under each reading of the request. */
  readonly contents: readonly string[];
}

/** An entry whose answer publishes a head. */
interface Link extends Hashed {
  readonly head: string;
  /** The requests since the last head that got none. Each may or may not have been chained. */
  readonly unanswered: readonly Hashed[];
  /** The head that it is found to extend. */
  extends?: string;
  /** What its head would be on top of the one before it in the log. */
  recomputed?: string;
  searchedAll?: boolean;
  /** Whether it extends the head of an answer whose request is not in the file. */
  followsOrphan?: boolean;
}

/** Every subset of this many unanswered requests is tried. */
const MOST_UNANSWERED = 12;
/** Under a foreign recipe nothing ever fits, so the dear searches stop after this many heads. */
const TRIAL_HEADS = 4;
/** How many loose heads on either side are tried for a link that does not extend its neighbour. */
const NEAREST = 16;
/** How many heads may pass before a request that got no answer is chained. */
const REACH = 8;
/** Every order of this many such requests is tried, on this many loose heads on either side. */
const MOST_IN_FLIGHT = 4;

export const chainCheck = (state: Check['state'], sentence: string, more?: Partial<Check>): Check => ({
  rule: CHAIN_RULE,
  state,
  sentence,
  ...more,
});
export const LINK_VALID = chainCheck('valid', 'The audit chain link is valid.');
const UNKNOWN = chainCheck(
  'unknown',
  'No head of this session’s audit chain can be recomputed: the Guardian uses an unknown recipe, or the start is missing.',
);
const NOT_CHAINED = chainCheck(
  'unchecked',
  'The Guardian refused the step and repeated its last head, so no link covers it.',
);

export const headOf = (step: Step): string | undefined => asText(step.answer?.result?.chain_hash);

/** The members are in canonical order. */
const contentsOf = ({ step: { id, method }, hashes, timestamp }: Entry): string[] =>
  hashes.map((hash) =>
    JSON.stringify({ entry_id: id, request_hash: hash, step_id: id, step_type: method, timestamp }),
  );

function linksOf(entries: readonly Entry[]): { links: Link[]; headless: Hashed[] } {
  const headless: Hashed[] = [];
  const links: Link[] = [];
  const heads = new Set<string>();
  let unanswered: Hashed[] = [];
  for (const entry of entries) {
    const { step, complete, seenHead } = entry;
    const contents = contentsOf(entry);
    const head = headOf(step);
    if (head === undefined) {
      const lost = { step, contents, complete };
      unanswered.push(lost);
      headless.push(lost);
    } else if (heads.has(head) && (step.repeats || verdictOf(step) === 'deny')) {
      if (!step.repeats) step.checks.push(NOT_CHAINED);
    } else {
      heads.add(head);
      links.push({
        step,
        contents,
        complete,
        seenHead,
        head,
        unanswered,
        extends: undefined,
        searchedAll: false,
      });
      unanswered = [];
    }
  }
  return { links, headless };
}

/** Whether a link's head follows from `previous`. Unless `thorough`, all unanswered requests count or none does. */
function follows(link: Link, previous: string, thorough: boolean): boolean {
  if (previous !== GENESIS && !isHash(previous)) return false;
  const { contents, head, unanswered } = link;
  const fits = (base: string): boolean => contents.some((content) => entryHash(content, base) === head);
  if (fits(previous)) return true;
  if (unanswered.length === 0) return false;
  if (fits(unanswered.reduce((base, entry) => entryHash(entry.contents[0], base), previous))) return true;
  const search = (base: string, from: number): boolean =>
    unanswered.slice(from).some((entry, index) => {
      const next = entryHash(entry.contents[0], base);
      return fits(next) || search(next, from + index + 1);
    });
  return thorough && search(previous, 0);
}

function linkNeighbours(links: readonly Link[]): void {
  let anyFit = false;
  links.forEach((link, index) => {
    const before: Link | undefined = links[index - 1];
    const previous = before?.head ?? GENESIS;
    const thorough = link.unanswered.length <= MOST_UNANSWERED && (anyFit || index < TRIAL_HEADS);
    link.searchedAll = thorough || link.unanswered.length < 2;
    if (follows(link, previous, thorough)) link.extends = previous;
    else if (before?.recomputed && follows(link, before.recomputed, false)) link.extends = before.recomputed;
    else if (previous === GENESIS || isHash(previous))
      link.recomputed = entryHash(link.contents[0], previous);
    anyFit ||= link.extends !== undefined;
  });
}

/** Finds the places of links that are out of order, which parallel hooks cause as well as an editor. */
function linkStrays(links: readonly Link[]): void {
  const extended = new Set(links.map((link) => link.extends));
  const loose = [...links.keys()].filter((index) => !extended.has(links[index].head));
  let anyFit = links.some((link) => link.extends !== undefined);
  links.forEach((link, index) => {
    if (link.extends !== undefined || (!anyFit && index >= TRIAL_HEADS)) return;
    const middle = bisect(loose.length, (at) => loose[at] >= index);
    const near = loose.slice(Math.max(0, middle - NEAREST), middle + NEAREST).map((at) => links[at].head);
    link.extends = [...near, GENESIS].find((head) => follows(link, head, false));
    anyFit ||= link.extends !== undefined;
  });
}

/** Whether a link's head follows from `base` and some of these requests, in any order. */
function followsThrough(link: Link, base: string, others: readonly Hashed[]): boolean {
  if (link.contents.some((content) => entryHash(content, base) === link.head)) return true;
  return others.some((other) =>
    followsThrough(
      link,
      entryHash(other.contents[0], base),
      others.filter((one) => one !== other),
    ),
  );
}

const answeredAt = ({ step }: Link): number => (step.answer ?? step).at.offset;

/**
 * Parallel hooks reach the chain in any order. So a link may extend a request that was sent after it, or well before
 * it, and whose answer is lost or lies beyond the end of the file. In a rotated file it may extend an answer alone.
 */
function linkInFlight(links: readonly Link[], headless: readonly Hashed[], orphans: readonly Step[]): void {
  const extended = new Set(links.map((link) => link.extends));
  const loose = [...links.keys()].filter((index) => !extended.has(links[index].head));
  const before = (offset: number): number =>
    bisect(headless.length, (at) => headless[at].step.at.offset >= offset);
  let anyFit = links.some((link) => link.extends !== undefined);
  links.forEach((link, index) => {
    if (link.extends !== undefined || (!anyFit && index >= TRIAL_HEADS)) return;
    const [from, to] = [before(links[index - REACH]?.step.at.offset ?? 0), before(answeredAt(link))];
    const others = headless.slice(Math.max(from, to - MOST_IN_FLIGHT), to);
    const middle = bisect(loose.length, (at) => loose[at] >= index);
    const near = loose.slice(Math.max(0, middle - MOST_IN_FLIGHT), middle + MOST_IN_FLIGHT + 1);
    const fits = (base: string): boolean =>
      (base === GENESIS || isHash(base)) && followsThrough(link, base, others);
    if (others.length > 0) link.extends = [...near.map((at) => links[at].head), GENESIS].find(fits);
    anyFit ||= link.extends !== undefined;
    if (link.extends !== undefined) return;
    link.followsOrphan = orphans.slice(0, NEAREST).some((orphan) => fits(headOf(orphan) ?? GENESIS));
    if (to - from > Math.max(MOST_IN_FLIGHT, link.unanswered.length)) link.searchedAll = false;
  });
}

const signatureState = (message: Message | undefined): Check['state'] | undefined =>
  message?.checks.find(({ rule }) => rule === SIGNATURE_RULE)?.state;

function whyBroken(link: Link, next: Link | undefined): string {
  const { step, seenHead, recomputed } = link;
  const name = nameOf(step);
  if (recomputed && next?.extends === recomputed) {
    return `The head published for ${name} was edited: the next link extends the recomputed one.`;
  }
  const isGenuine = signatureState(step) === 'valid' && signatureState(step.answer) === 'valid';
  if (isGenuine || (seenHead && follows(link, seenHead, false))) {
    return `The audit chain has a gap before ${name}: that request is intact, but what it was chained to is missing or changed.`;
  }
  if (signatureState(step) === 'broken')
    return `The audit chain breaks at ${name}: the request was edited after it was chained.`;
  return `The audit chain breaks at ${name}: it was edited, or records just before it were removed.`;
}

/** `opening` is where the first head is published, if the session's start is not in the file. */
function judgeMisfit(links: readonly Link[], index: number, opening: number | undefined): Check {
  const link = links[index];
  const name = nameOf(link.step);
  const doubt = (sentence: string): Check => chainCheck('unchecked', sentence, { isSuspect: true });
  if (!link.complete || link.unanswered.some(({ complete, contents }) => !complete || contents.length > 1)) {
    return doubt(`The link for ${name} cannot be checked: a request in it ${NO_CANONICAL_FORM}.`);
  }
  if (!link.searchedAll)
    return doubt(`The link for ${name} cannot be checked: too many requests before it have no answer.`);
  const mayBeFirst =
    index === 0 || (opening !== undefined && (link.followsOrphan || link.step.at.offset < opening));
  const isHeadEdited = link.recomputed !== undefined && links[index + 1]?.extends === link.recomputed;
  if (mayBeFirst && !isHeadEdited) {
    return doubt(
      `${index === 0 ? 'The first' : 'An early'} head, at ${name}, does not fit although later ones do: the session began before this file, or its start was removed or edited.`,
    );
  }
  return chainCheck('broken', whyBroken(link, links[index + 1]), {
    expected: link.recomputed,
    actual: link.head,
  });
}

/**
 * Recomputes one session's chain from its wire messages, and leaves a check on each step that has a head. `orphans`
 * are the file's answers to requests that it lacks, which name no session.
 */
export function checkChain(entries: readonly Entry[], orphans: readonly Step[]): void {
  const { links, headless } = linksOf(entries);
  linkNeighbours(links);
  if (links.some((link) => link.extends === undefined)) linkStrays(links);
  if (headless.length + orphans.length > 0) linkInFlight(links, headless, orphans);
  const opening = links.some((link) => link.extends === GENESIS)
    ? undefined
    : links.reduce((first, link) => Math.min(first, answeredAt(link)), Infinity);
  const isKnown = links.some((link) => link.extends !== undefined);
  const byHead = new Map(links.map((link) => [link.head, link.step]));
  links.forEach((link, index) => {
    const { step } = link;
    const before = byHead.get(link.extends ?? GENESIS);
    if (!isKnown) step.checks.push(UNKNOWN);
    else if (link.extends === undefined) step.checks.push(judgeMisfit(links, index, opening));
    // Exchanges that overlap may be chained in either order. One that was over before the other began cannot.
    else if (before && step.answer && before.at.offset > step.answer.at.offset)
      step.checks.push(reordered(step, before));
    else step.checks.push(LINK_VALID);
  });
}

export function reordered(step: Step, before: Step): Check {
  return chainCheck(
    'broken',
    `The records were reordered: ${nameOf(step)} was chained after ${nameOf(before)}, but stands before it.`,
  );
}

/** A parent states its sub-agent's last head, which shows whether records were cut from the sub-agent's end. */
export function checkFinalHead(stop: Step, child: readonly Step[]): void {
  const stated = asText(stop.payload.final_chain_hash);
  const last = child.at(-1);
  if (!stated || !last?.checks.includes(LINK_VALID) || last.at.offset > stop.at.offset) return;
  if (child.some((step) => headOf(step) === stated)) return;
  const sentence = `The end of a sub-agent’s session is cut off: its parent states a final head that the records up to ${nameOf(last)} do not reach.`;
  last.checks[last.checks.indexOf(LINK_VALID)] = chainCheck('broken', sentence, {
    expected: stated,
    actual: headOf(last),
  });
}
