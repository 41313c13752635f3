import { InputError } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { formatTime } from '../../../../model/time';
import { zonedTime } from '../../../../model/zone';
import { type Ignored, type ImportedEvent, NOT_OWNED, type Output } from '../../../format';
import { fingerprint, takeIds } from '../request';
import { rawCells, unquoted } from './csv';
import { readStatement, type Statement, withoutSecrets } from './sql';

/** One message of the server, whichever of its log formats it came in. */
export interface Message {
  readonly at: Location;
  readonly time: string | undefined;
  readonly zone: string | undefined;
  /** The session id or the process id. Empty if the log has neither. */
  readonly session: string;
  readonly user: string | undefined;
  readonly database: string | undefined;
  readonly application: string | undefined;
  readonly level: string;
  readonly text: string;
}

/** The ways in which one run of a statement gets logged. A server may use several at once. */
const STARTED = 1;
const FINISHED = 2;
const AUDITED = 4;

interface Run {
  readonly at: Location;
  readonly event: ImportedEvent;
  readonly sql: string;
  readonly statement: Statement;
  related: Location[] | undefined;
  logged: number;
  auditId: string | undefined;
}

interface Session {
  /** The last statement, or all those of an open transaction: their results are not known yet. */
  runs: Run[];
  inTransaction: boolean;
  isAborted: boolean;
  /** The last statement ended a transaction and began the next. */
  reopens: boolean;
  /** An error that no STATEMENT line has explained yet. */
  error: Message | undefined;
}

const RUN = /^(duration: [\d.]+ ms +)?(?:statement|execute (?!fetch from )[^:]*): /;
const UNKNOWN_PARAMETERS = /^(?:<not logged>|<none>|)$/;

function undo(runs: readonly Run[], result: 'refused' | 'unknown', why: string): void {
  for (const { event } of runs) {
    if (event.access !== 'write' || event.result !== 'applied') continue;
    event.result = result;
    event.details = { ...event.details, transaction: why };
  }
}

/** Follows each session, since a statement is logged before it fails, is rolled back or is committed. */
export class Sessions {
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly out: Output,
    private readonly zone: string | undefined,
  ) {}

  read(message: Message): Ignored {
    if (!this.out.owns(message.session)) return NOT_OWNED;
    const { level, text } = message;
    let session = this.sessions.get(message.session);
    if (!session) {
      session = { runs: [], inTransaction: false, isAborted: false, reopens: false, error: undefined };
      this.sessions.set(message.session, session);
    }
    if (level === 'STATEMENT') return this.failed(session, message);
    if (level === 'DETAIL' && /^parameters: /i.test(text)) return this.bound(session, message);
    if (level === 'ERROR' || level === 'FATAL') {
      this.settleError(session);
      session.error = message;
      session.isAborted = session.inTransaction;
      return undefined;
    }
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
  }

  private ran(session: Session, message: Message, sql: string, how: number, auditId?: string): Run {
    const last = session.runs.at(-1);
    const isSameRun = last?.sql === sql && (!(last.logged & how) || (auditId && last.auditId === auditId));
    // A statement's start is logged first, so a start after anything else is a new run.
    if (last && isSameRun && how !== STARTED && !session.error) {
      last.logged |= how;
      last.auditId ??= auditId;
      relate(last, message);
      return last;
    }
    const run = this.describe(message, sql, how, auditId);
    this.settleError(session);
    if (!session.inTransaction) this.release(session);
    session.inTransaction ||= session.reopens;
    session.reopens = run.statement.reopens;
    session.runs.push(run);
    this.control(session, message, run.statement);
    return run;
  }

  private control(session: Session, message: Message, { control, savepoint }: Statement): void {
    if (control === 'begin') session.inTransaction = true;
    else if (control === 'rollback' || (control === 'commit' && session.isAborted))
      this.rollBack(session, message);
    else if (control === 'commit') session.inTransaction = false;
    else if (control === 'rollback to') {
      const { runs } = session;
      const isMark = ({ statement }: Run): boolean =>
        statement.control === 'savepoint' && statement.savepoint === savepoint;
      const mark = runs.findLastIndex(isMark);
      // What is undone is settled, and letting it go keeps a run of rollbacks linear.
      const undone = runs.splice(mark + 1);
      undo(undone, mark < 0 ? 'unknown' : 'refused', 'rolled back');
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
    const [, id, subId, kind, command, , name, sql, bound] = rawCells(message.text);
    if (sql === undefined) throw new InputError('the pgaudit entry has fewer than eight fields');
    const [object, parameters] = [unquoted(name), unquoted(bound)];
    const auditId = `${id} ${subId}`;
    const last = session.runs.at(-1);
    // With `pgaudit.log_statement_once`, only a statement's first entry has its text.
    const text = last?.auditId === auditId ? last.sql : unquoted(sql);
    const { event } = this.ran(session, message, text, AUDITED, auditId);
    if (!UNKNOWN_PARAMETERS.test(parameters)) bind(event, parameters);
    const writes = kind === 'WRITE' || kind === 'DDL' || kind === 'ROLE';
    if (text.startsWith('<'))
      Object.assign(event, { operation: command, text: undefined, withheld: ['text'] });
    if (writes) event.access = 'write';
    if (!object || object === event.target) return;
    if (!event.target || object.endsWith(`.${event.target}`)) event.target = object;
    else event.other_targets = [...new Set(event.other_targets).add(object)].slice(0, 64);
  }

  private bound({ runs }: Session, message: Message): Ignored {
    const last = runs.at(-1);
    if (!last?.event.withheld || !last.statement.hasParameters) return 'parameters of no logged run';
    bind(last.event, message.text);
    relate(last, message);
    return undefined;
  }

  private failed(session: Session, message: Message): Ignored {
    const { error } = session;
    if (!error) return 'the statement behind a server message';
    const last = session.runs.at(-1);
    const isLast =
      last?.sql === message.text &&
      !(last.logged & FINISHED) &&
      !last.event.details?.error &&
      (last.event.result === 'applied' || last.statement.isSplit);
    session.error = undefined;
    const run = isLast ? last : this.describe(message, message.text, STARTED);
    const { control, endsWithin } = run.statement;
    // A commit that fails, as on a deferred constraint, takes its transaction with it. It may be what follows it that fails.
    if (control === 'commit' && endsWithin) undo(session.runs, 'unknown', 'an error came with the commit');
    if (control === 'commit') this.rollBack(session, error);
    session.reopens &&= control !== 'commit' || endsWithin;
    if (isLast) relate(run, message);
    relate(run, error);
    // The rest of an error message may quote the row's values.
    run.event.details = { ...run.event.details, error: error.text.split(/[:"\n]/)[0].trim() };
    run.event.result = error.level === 'ERROR' && !endsWithin ? 'refused' : 'unknown';
    if (!isLast) this.out.emit(run.at, run.event, run.related);
    return undefined;
  }

  /** An error that names no statement may or may not be the last one's. */
  private settleError(session: Session): void {
    const last = session.runs.at(-1);
    if (session.error && last && !(last.logged & FINISHED)) {
      undo([last], 'unknown', 'an error followed');
      relate(last, session.error);
    }
    session.error = undefined;
  }

  private release(session: Session): void {
    for (const { at, event, related } of session.runs) this.out.emit(at, event, related);
    session.runs.length = 0;
  }

  private describe(message: Message, sql: string, logged: number, auditId?: string): Run {
    const { at, time, database, application } = message;
    const instant = time ? zonedTime(time, message.zone, this.zone) : undefined;
    const statement = readStatement(sql);
    const event: ImportedEvent = {
      stage: 'effect',
      component: 'postgresql',
      timestamp: instant?.ns ? formatTime(instant) : instant?.ms,
      principal: message.user,
      operation: statement.verb,
      target: statement.target,
      target_kind: statement.target ? 'resource' : undefined,
      access: statement.writes ? 'write' : 'read',
      other_targets: statement.otherTargets,
      result: statement.isSplit && statement.writes ? 'unknown' : 'applied',
      privilege: statement.privilege,
      text: withoutSecrets(sql),
      withheld: statement.hasParameters ? ['args_digest'] : undefined,
      details: { database, application, session: message.session || undefined },
    };
    if (statement.comments) takeIds(event, statement.comments);
    if (application && application.length > 16) takeIds(event, application);
    return { at, event, sql, statement, related: undefined, logged, auditId };
  }
}

function relate(run: Run, { at }: Message): void {
  if (at.offset === run.at.offset || at.offset === run.related?.at(-1)?.offset) return;
  run.related ??= [];
  run.related.push(at);
}

function bind(event: ImportedEvent, parameters: string): void {
  event.args_digest = fingerprint(parameters);
  event.withheld = undefined;
}
