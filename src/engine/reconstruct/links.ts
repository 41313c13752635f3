import { ensure, noRows } from '../model/arrays';
import { BASES, type Basis, VOTING_KEYS, type VotingKey } from '../model/bases';
import { NONE } from '../model/words';

const NAMES = Object.keys(BASES) as Basis[];
const CODES = Object.fromEntries(NAMES.map((name, index) => [name, index + 1])) as Record<Basis, number>;
const INFERRED = Uint8Array.from([0, ...NAMES.map((name) => Number(BASES[name].strength === 'inferred'))]);
const EDGE = Uint8Array.from([0, ...NAMES.map((name) => Number(BASES[name].line === 'solid'))]);

/** For each event, the event that caused it and why we say so. */
export class Links {
  readonly parent: Int32Array;
  private readonly bases: Uint8Array;
  private readonly votes: Uint8Array;

  constructor(size: number) {
    this.parent = noRows(size);
    this.bases = new Uint8Array(size);
    this.votes = new Uint8Array(size);
  }

  /** `votes` has a bit for each of `VOTING_KEYS` that chose the parent. */
  set(row: number, parent: number, basis: Basis, votes = 0): void {
    this.parent[row] = parent;
    this.bases[row] = CODES[basis];
    this.votes[row] = votes;
  }

  /** Gives a row the link that another has. */
  copy(row: number, from: number): void {
    this.parent[row] = this.parent[from];
    this.bases[row] = this.bases[from];
    this.votes[row] = this.votes[from];
  }

  clear(row: number): void {
    this.parent[row] = NONE;
    this.bases[row] = this.votes[row] = 0;
  }

  basis(row: number): Basis | undefined {
    return NAMES[this.bases[row] - 1];
  }

  votesFor(row: number): number {
    return this.votes[row];
  }

  keys(row: number): VotingKey[] {
    return VOTING_KEYS.filter((_, index) => this.votes[row] & (1 << index));
  }

  isInferred(row: number): boolean {
    return INFERRED[this.bases[row]] === 1;
  }

  /** Linked, and not by inference. */
  isFirm(row: number): boolean {
    return this.bases[row] !== 0 && INFERRED[this.bases[row]] === 0;
  }

  isEdge(row: number): boolean {
    return EDGE[this.bases[row]] === 1;
  }
}

export const LISTED_CANDIDATES = 16;

/** Events that could not be attributed, and the events that they might belong to. */
export class Doubts {
  /** For an unattributed event, the first of its candidates. */
  readonly candidates = new Map<number, number[]>();
  /** For every candidate, an unattributed event that might be its own. Its chain cannot be verified. */
  readonly raisedBy = new Map<number, number>();

  add(row: number, candidate: number): void {
    const listed = ensure(this.candidates, row, () => []);
    if (listed.length < LISTED_CANDIDATES && !listed.includes(candidate)) listed.push(candidate);
    if (!this.raisedBy.has(candidate)) this.raisedBy.set(candidate, row);
  }
}

/** What a reconstructor makes of the events. */
export class Linking {
  /** Effect to tool, tool to decision, decision to prompt, and a sub-agent's prompt to the tool that started it. */
  readonly cause: Links;
  /** Tool to prompt, where the way through a decision is missing or is not the one that the profile takes. */
  readonly prompt: Links;
  readonly doubts = new Doubts();
  /** For each later attempt of an action, its first. */
  readonly firstAttempt = new Map<number, number>();
  /** Events at either end of a link that the analyst made, confirmed or rejected. */
  readonly judged = new Set<number>();

  constructor(size: number) {
    this.cause = new Links(size);
    this.prompt = new Links(size);
  }

  /** The tool event that stands for a tool's action. */
  action(tool: number): number {
    return this.firstAttempt.size > 0 ? (this.firstAttempt.get(tool) ?? tool) : tool;
  }
}
