import type { Entry } from './audit';
import { AUDITED, FINISHED, type Run } from './run';

/** Statements that may run others while pgaudit logs nothing of their own. */
export const isCaller = (word: string): boolean => word === 'SELECT' || word === 'CALL' || word === 'DO';
const ANY_QUERY = /^(?:SELECT|INSERT|UPDATE|DELETE|MERGE)/;
/** The other commands that pgaudit gives a statement, by its first word. */
const LOGGED_AS = new Map([
  ['END', /^COMMIT/],
  ['ABORT', /^ROLLBACK/],
  ...['CREATE', 'REFRESH', 'TABLE', 'VALUES', 'DECLARE'].map((word) => [word, /^SELECT/] as const),
  ...['WITH', 'COPY', 'EXECUTE', 'EXPLAIN', 'ANALYZE'].map((word) => [word, ANY_QUERY] as const),
]);

/** One string that a client sent, with the statements that its triggers and functions ran. They fail together. */
export class Query {
  readonly runs: Run[];
  /** The run that the session's last message was about. */
  latest: Run;
  /** How many of the string's statements pgaudit has gone past. */
  private passed = 0;
  /** The first entry with the current statement id, and the place of its run. */
  private opening: Entry | undefined;
  private opened = 0;
  private subId: string | undefined;

  constructor(readonly outer: Run) {
    this.runs = [outer];
    this.latest = outer;
  }

  /** The first word of the statement that pgaudit has reached, if `run` is the client's. */
  wordOf(run: Run): string | undefined {
    return run.statement.words[run === this.outer ? Math.max(this.passed - 1, 0) : 0];
  }

  /** The run with this text that is still under way. */
  running(sql: string): Run | undefined {
    const first = this.runs[this.opened];
    if (first.logged & FINISHED || this.outer.logged & FINISHED) return undefined;
    return first.sql === sql ? first : this.outer.sql === sql ? this.outer : undefined;
  }

  /** The runs that end with `run`, or with the current statement if the log does not name one. */
  endingWith(run = this.runs[this.opened]): readonly Run[] {
    if (run.logged & FINISHED || this.outer.logged & FINISHED) return [];
    return run === this.outer ? this.runs : this.runs.slice(this.opened);
  }

  /** Whether only pgaudit shows the current statement, so that it may be the inside of one that was not logged. */
  get mayBeInner(): boolean {
    return this.runs[this.opened].logged === AUDITED;
  }

  /** The run that an entry tells more about, if it is not of a new one. */
  continuedBy(entry: Entry): Run | undefined {
    const { opening, outer } = this;
    if (opening?.id !== entry.id) {
      if (entry.sql !== outer.sql || (opening && outer.logged & FINISHED)) return undefined;
      const { command } = entry;
      const isNext = this.pass((word) => command.startsWith(word) || LOGGED_AS.get(word)?.test(command));
      if (!isNext && opening) return undefined;
      this.passed ||= 1;
      return this.open(entry, 0);
    }
    const first = this.runs[this.opened];
    if (entry.subId === opening.subId) return this.note(entry, first);
    if (entry.subId === this.subId) return this.latest;
    // `CREATE TABLE AS` has an entry for each step. The same write under a new number is a loop's next turn.
    const isAgain = entry.kind === 'WRITE' && (entry.command === opening.command || entry.sql !== first.sql);
    if (isAgain || entry.sql.startsWith('<')) return undefined;
    const run = entry.sql === this.latest.sql ? this.latest : this.running(entry.sql);
    return run && this.note(entry, run);
  }

  /** Takes a new run if this query may have set it off. */
  adopts(entry: Entry, run: Run): boolean {
    if (this.opening?.id === entry.id) {
      this.runs.push(this.note(entry, run));
      return true;
    }
    const { control, words } = run.statement;
    if (control || words.length > 1 || this.outer.logged & FINISHED || run.sql === this.outer.sql)
      return false;
    if (!this.pass(isCaller)) return false;
    this.open(entry, this.runs.push(run) - 1);
    return true;
  }

  private pass(fits: (word: string) => boolean | undefined): boolean {
    const { words } = this.outer.statement;
    for (let at = this.passed; at < words.length; at++) {
      if (!fits(words[at])) continue;
      this.passed = at + 1;
      return true;
    }
    return false;
  }

  private open(entry: Entry, place: number): Run {
    this.opening = entry;
    this.opened = place;
    return this.note(entry, this.runs[place]);
  }

  private note({ subId }: Entry, run: Run): Run {
    this.subId = subId;
    this.latest = run;
    return run;
  }
}
