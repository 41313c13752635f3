import { type Ignored, NOT_OWNED, type Output } from '../../../format';
import { NO_COMMIT } from '../doubts';
import { readEntry, takeEntry } from './audit';
import { Commits } from './commits';
import { PreparedTransactions } from './prepared';
import { isCaller, Query } from './query';
import { AUDITED, bind, FINISHED, type Message, newRun, type Run, relate, STARTED, undo } from './run';
import { SearchPath } from './search-path';

interface Session {
  /** The runs of the last query, or all those of an open transaction: their results are not known yet. */
  runs: Run[];
  /** The last query, until an error ends it. */
  query: Query | undefined;
  /** The runs that set the savepoints which still stand, oldest first. */
  savepoints: Run[];
  prepared: PreparedTransactions | undefined;
  inTransaction: boolean;
  isAborted: boolean;
  /** The last statement ended a transaction and began the next. */
  reopens: boolean;
  /** An error that no STATEMENT line has explained yet. */
  error: Message | undefined;
  /** That error arose inside a function. */
  isInFunction: boolean;
  readonly searchPath: SearchPath;
}

const RUN = /^(duration: [\d.]+ ms +)?(?:statement|execute (?!fetch from )[^:]*): /;

/** The context of an error in a parameter's value. */
const BAD_PARAMETER = /^(?:unnamed portal|portal ".*") parameter \$\d/m;

/** A statement that fails before it runs has no line of its own, so its error is not that of the last run. */
const isBeforeRun = ({ tag, text }: Message): boolean =>
  tag === 'PARSE' || tag === 'BIND' || text.startsWith('bind message ');

/** Follows each session, since a statement is logged before it fails, is rolled back or is committed. */
export class Sessions {
  readonly commits = new Commits();
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly out: Output,
    private readonly zone: string | undefined,
  ) {}

  read(message: Message): Ignored {
    if (message.level === 'LOG') this.commits.note(message.user, message.text);
    if (!this.out.owns(message.session)) return NOT_OWNED;
    const { level, text } = message;
    let session = this.sessions.get(message.session);
    if (!session) {
      session = {
        runs: [],
        query: undefined,
        savepoints: [],
        prepared: undefined,
        inTransaction: false,
        isAborted: false,
        reopens: false,
        error: undefined,
        isInFunction: false,
        searchPath: new SearchPath(),
      };
      this.sessions.set(message.session, session);
    }
    if (level === 'STATEMENT') return this.failed(session, message);
    if (level === 'DETAIL' && /^parameters: /i.test(text)) return this.bound(session, message);
    if (level === 'ERROR' || level === 'FATAL') {
      this.settleError(session);
      session.error = message;
      if (isBeforeRun(message)) session.query = undefined;
      session.isInFunction = false;
      session.isAborted = session.inTransaction;
      return undefined;
    }
    if (level === 'CONTEXT' && /\bfunction\b/.test(text)) session.isInFunction = true;
    if (level === 'CONTEXT' && session.error && BAD_PARAMETER.test(text)) session.query = undefined;
    const run = RUN.exec(text);
    if (run) this.ran(session, message, text.slice(run[0].length), run[1] ? FINISHED : STARTED);
    else if (text.startsWith('AUDIT: ')) this.audited(session, message);
    else {
      if (text.startsWith('disconnection: ')) {
        if (session.inTransaction) this.rollBack(session, message);
        this.close(session);
        this.sessions.delete(message.session);
      }
      return /^duration: [\d.]+ ms +(?:parse|bind) /.test(text)
        ? 'a statement being prepared, not run'
        : 'a server message that is not a statement';
    }
    return undefined;
  }

  finish(): void {
    for (const session of this.sessions.values()) this.close(session);
  }

  private close(session: Session): void {
    this.settleError(session);
    if (session.inTransaction) undo(session.runs, 'unknown', 'no commit recorded');
    this.release(session);
    session.prepared?.close();
  }

  private ran(session: Session, message: Message, sql: string, how: number): void {
    this.settleError(session);
    const { query } = session;
    // A statement's start is logged first, so a start after anything else is a new run.
    const run = how === FINISHED ? query?.running(sql) : undefined;
    if (query && run) {
      run.logged |= how;
      query.latest = run;
      relate(run, message);
    } else this.begin(session, message, newRun(message, sql, how, this.zone));
  }

  private begin(session: Session, message: Message, run: Run): Query {
    if (!session.inTransaction) {
      this.release(session);
      session.searchPath.endTransaction();
    }
    session.inTransaction ||= session.reopens;
    session.reopens = run.statement.reopens;
    session.runs.push(run);
    session.searchPath.follow(run);
    this.control(session, message, run);
    session.query = new Query(run);
    return session.query;
  }

  private control(session: Session, message: Message, run: Run): void {
    const { control, savepoint, words } = run.statement;
    const { runs, savepoints } = session;
    const keeps = control === 'commit' || control === 'prepare';
    if (control === 'begin') session.inTransaction = true;
    else if (control === 'rollback' || (keeps && session.isAborted)) this.rollBack(session, message);
    else if (keeps) session.inTransaction = false;
    else if (control === 'savepoint') {
      savepoints.push(run);
      session.inTransaction ||= words[0] === 'BEGIN' || words[0] === 'START';
    } else if (control === 'release' || control === 'rollback to') {
      const place = savepoints.findLastIndex(({ statement }) => statement.savepoint === savepoint);
      if (control === 'release') {
        // A failed transaction refuses it.
        if (place >= 0 && !session.isAborted) savepoints.length = place;
        return;
      }
      savepoints.length = place + 1;
      const mark = place < 0 ? -1 : runs.lastIndexOf(savepoints[place]);
      // What is undone is settled, and letting it go keeps a run of rollbacks linear.
      const undone = runs.splice(mark + 1);
      undo(undone, mark < 0 ? 'unknown' : 'refused', 'rolled back');
      // The rollback itself stays, since more lines may be about it.
      runs.push(...undone.splice(-1));
      for (const run of undone) this.out.emit(run.at, run.event, run.related);
      session.isAborted = false;
    }
  }

  private rollBack(session: Session, message: Message): void {
    // With no process id in the prefix, the rollback may be another session's.
    undo(session.runs, message.session ? 'refused' : 'unknown', 'rolled back');
    for (const run of session.runs) if (run.event.access === 'write') relate(run, message);
    session.inTransaction = session.isAborted = false;
  }

  private audited(session: Session, message: Message): void {
    const entry = readEntry(message.text);
    this.settleError(session);
    let { query } = session;
    let run = query?.continuedBy(entry);
    if (!query || !run) {
      run = newRun(message, entry.sql, AUDITED, this.zone);
      if (query?.adopts(entry, run)) {
        session.runs.push(run);
        // The values of a function's variables are not in its text.
        run.event.withheld ??= ['args_digest'];
      } else {
        query = this.begin(session, message, run);
        query.continuedBy(entry);
      }
    }
    run.logged |= AUDITED;
    relate(run, message);
    takeEntry(run, entry, query.wordOf(run));
    // The string's own rollback was followed when its first line was read.
    if (run !== query.outer && query.outer.statement.control?.startsWith('rollback'))
      undo([run], 'unknown', 'rolled back');
  }

  private bound({ query }: Session, message: Message): Ignored {
    const last = query?.latest;
    if (!last?.event.withheld || !last.statement.hasParameters) return 'parameters of no logged run';
    bind(last, message.text);
    relate(last, message);
    return undefined;
  }

  private failed(session: Session, message: Message): Ignored {
    const { error } = session;
    if (!error) return 'the statement behind a server message';
    const { query } = session;
    const last = query?.running(message.text);
    const isLast = last && (last.event.result === 'applied' || last.statement.isSplit);
    session.error = session.query = undefined;
    const run = isLast ? last : newRun(message, message.text, STARTED, this.zone);
    const { control, endsWithin } = run.statement;
    // A commit that fails, as on a deferred constraint, takes its transaction with it. It may be what follows it that fails.
    if (control === 'commit' && endsWithin) undo(session.runs, 'unknown', 'an error came with the commit');
    if (control === 'commit' || control === 'prepare') this.rollBack(session, error);
    session.reopens &&= control !== 'commit' || endsWithin;
    relate(run, error);
    // The rest of an error message may quote the row's values.
    run.event.details = { ...run.event.details, error: error.text.split(/[:"\n]/)[0].trim() };
    const result = error.level === 'ERROR' && !endsWithin ? 'refused' : 'unknown';
    run.event.result = result;
    if (query && isLast) fail(query.endingWith(run), result, error);
    else if (query?.mayBeInner) {
      // pgaudit may log what a block or a function did and not the call, and then only the text ties the two.
      const inner = query.endingWith();
      const { words } = run.statement;
      const isBlock = words.includes('DO');
      if (isBlock && inner.length > 0 && run.sql.includes(inner[0].sql)) fail(inner, result, error);
      else if (session.isInFunction && words.some(isCaller)) fail(inner, 'unknown', error);
    }
    if (isLast) relate(run, message);
    else this.out.emit(run.at, run.event, run.related);
    return undefined;
  }

  /** An error that names no statement may or may not be the last one's. */
  private settleError(session: Session): void {
    const { error, query } = session;
    if (!error) return;
    if (query) fail(query.endingWith(query.outer), 'unknown', error);
    session.error = session.query = undefined;
  }

  /** Follows the last statement if it is a step of a two-phase commit, once it is known not to have failed. */
  private followTwoPhase(session: Session): void {
    const last = session.runs.at(-1);
    const control = last?.event.result === 'applied' ? last.statement.control : undefined;
    if (!last || !control) return;
    if (control === 'prepare') {
      session.prepared ??= new PreparedTransactions(({ at, event, related }) =>
        this.out.emit(at, event, related),
      );
      session.prepared.add(last, session.runs.splice(0));
    } else if (control === 'commit prepared' || control === 'rollback prepared') session.prepared?.end(last);
  }

  private release(session: Session): void {
    this.followTwoPhase(session);
    if (session.savepoints.length > 0) session.savepoints = [];
    const isCommitted = session.runs.some(({ statement }) => statement.control === 'commit');
    for (const { at, event, related } of session.runs) {
      if (
        event.access === 'write' &&
        !isCommitted &&
        !this.commits.areLoggedFor(event.principal ?? undefined)
      )
        event.observations ??= NO_COMMIT;
      this.out.emit(at, event, related);
    }
    session.runs.length = 0;
  }
}

function fail(runs: readonly Run[], result: 'refused' | 'unknown', error: Message): void {
  undo(runs, result, 'an error followed');
  for (const run of runs) relate(run, error);
}
