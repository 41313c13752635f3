import { ensure } from '../model/arrays';
import { VOTING_KEYS, type VotingKey } from '../model/bases';
import { masksIn } from '../model/masks';
import type { EventTable } from '../model/table';
import { NONE } from '../model/words';
import { type Doubts, LISTED_CANDIDATES } from './links';

const KEYS = VOTING_KEYS.length;
const NOBODY = 0;
const MANY = -1;

/** The bit of each key in a set of votes. */
export const VOTE = Object.fromEntries(VOTING_KEYS.map((key, index) => [key, 1 << index])) as Record<
  VotingKey,
  number
>;

/** Keys that name one action. A trace or a digest may be shared by many. */
export const SPECIFIC = VOTE.action_id | VOTE.idempotency_key;

export function countVotes(votes: number): number {
  return (votes & 1) + ((votes >> 1) & 1) + ((votes >> 2) & 1) + ((votes >> 3) & 1);
}

export interface Outcome {
  /** `NONE` if no key names one candidate, on a tie, or if the win is disputed. */
  readonly winner: number;
  readonly votes: number;
}

const NO_WINNER: Outcome = { winner: NONE, votes: 0 };

/**
 * Puts the keys of events that lack a parent edge to a vote. A key votes if it names exactly one candidate, and
 * none has priority. Only the values that voters hold are indexed, so a few voters cost one pass.
 */
export class Ballot {
  private readonly columns: (Int32Array | undefined)[];
  /** By dictionary code, the value's place in `named`, or 0 if no voter holds it. */
  private readonly place: Int32Array;
  /** For each value and key: a candidate's row plus one, `NOBODY` or `MANY`. */
  private readonly named: Int32Array;
  /** Voters with no winner, grouped by the values of their keys that name several candidates. */
  private readonly undecided = new Map<string, { keys: number; voters: number[] }>();
  private readonly choices = new Int32Array(KEYS);

  /** `standIn` gives the candidate that a row counts as: the attempts of one action are one candidate. */
  constructor(
    table: EventTable,
    keys: readonly VotingKey[],
    voters: readonly number[],
    private readonly candidates: Int32Array | readonly number[],
    private readonly standIn: (row: number) => number = (row) => row,
  ) {
    this.columns = VOTING_KEYS.map((key) => (keys.includes(key) ? table.rows.columns[key] : undefined));
    const place = new Int32Array(voters.length > 0 && candidates.length > 0 ? table.strings.size : 0);
    let places = 0;
    for (const column of place.length > 0 ? this.columns : []) {
      if (column) for (const voter of voters) if (column[voter]) place[column[voter]] ||= ++places;
    }
    if (places > 0) for (const mask of masksIn(table)) place[mask] = 0;
    const named = new Int32Array((places + 1) * KEYS);
    this.columns.forEach((column, key) => {
      for (let index = 0; column && places > 0 && index < candidates.length; index++) {
        const at = place[column[candidates[index]]] * KEYS;
        if (at === 0) continue;
        const choice = standIn(candidates[index]) + 1;
        named[at + key] = named[at + key] === NOBODY || named[at + key] === choice ? choice : MANY;
      }
    });
    this.place = place;
    this.named = named;
  }

  vote(voter: number): Outcome {
    if (this.place.length === 0) return NO_WINNER;
    const choices = this.choose(voter);
    let best = NO_WINNER;
    let isTie = false;
    for (let key = 0; key < KEYS; key++) {
      if (choices[key] <= 0 || choices[key] - 1 === best.winner) continue;
      let votes = 0;
      for (let other = 0; other < KEYS; other++) if (choices[other] === choices[key]) votes |= 1 << other;
      const lead = countVotes(votes) - countVotes(best.votes);
      if (lead > 0) best = { winner: choices[key] - 1, votes };
      if (lead >= 0) isTie = lead === 0;
    }
    return isTie || best === NO_WINNER || countVotes(best.votes) <= this.dissent(voter, best.winner)
      ? NO_WINNER
      : best;
  }

  /** Notes whom a voter with no winner might belong to. Call `settle` after the last one. */
  doubt(voter: number, doubts: Doubts): void {
    if (this.place.length === 0) return;
    const choices = this.choose(voter);
    const chosen = new Set<number>();
    let keys = 0;
    choices.forEach((choice, key) => {
      if (choice > 0) chosen.add(choice - 1);
      if (choice === MANY) keys |= 1 << key;
    });
    for (const candidate of chosen) doubts.add(voter, candidate);
    if (keys !== 0 && chosen.size < 2) this.defer(voter, keys);
  }

  /** The candidates are those that share all of a voter's inconclusive keys or, if none does, any of them. */
  settle(doubts: Doubts): void {
    while (this.undecided.size > 0) {
      const groups = new Map(this.undecided);
      this.undecided.clear();
      const matches = new Map<string, number[]>();
      for (const keys of new Set([...groups.values()].map((group) => group.keys))) {
        for (const candidate of this.candidates) {
          const values = this.values(candidate, keys);
          if (groups.has(values)) ensure(matches, values, () => []).push(this.standIn(candidate));
        }
      }
      for (const [values, { keys, voters }] of groups) {
        const found = matches.get(values) ?? [];
        for (const candidate of found) doubts.add(voters[0], candidate);
        for (const voter of voters) {
          for (const candidate of found.slice(0, LISTED_CANDIDATES)) doubts.add(voter, candidate);
          for (let key = 1; found.length === 0 && key < keys; key <<= 1)
            if (keys & key) this.defer(voter, key);
        }
      }
    }
  }

  private defer(voter: number, keys: number): void {
    ensure(this.undecided, this.values(voter, keys), () => ({ keys, voters: [] })).voters.push(voter);
  }

  private values(row: number, keys: number): string {
    return this.columns.map((column, key) => (keys & (1 << key) ? column?.[row] : '')).join();
  }

  private choose(voter: number): Int32Array {
    for (let key = 0; key < KEYS; key++) {
      const code = this.columns[key]?.[voter];
      this.choices[key] = code ? this.named[this.place[code] * KEYS + key] : NOBODY;
    }
    return this.choices;
  }

  /**
   * Keys that cannot vote can still rule a winner out: one that names several candidates and not the winner, or
   * an action id that is not the winner's. A differing digest is no dissent, since it may be the substitution.
   */
  private dissent(voter: number, winner: number): number {
    let against = 0;
    for (let key = 0; key < KEYS; key++) {
      const column = this.columns[key];
      if (!column?.[voter] || !column[winner] || column[voter] === column[winner]) continue;
      if (this.choices[key] === MANY || (this.choices[key] === NOBODY && 1 << key === VOTE.action_id))
        against++;
    }
    return against;
  }
}
