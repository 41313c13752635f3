import type { Location } from '../../../../model/source';
import { formatTime } from '../../../../model/time';
import { zonedTime } from '../../../../model/zone';
import type { ImportedEvent } from '../../../format';
import { MAY_DO_NOTHING } from '../doubts';
import { fingerprint, takeIds } from '../request';
import { withoutSecrets } from './secrets';
import { readStatement, type Statement } from './sql';
import { withoutComments } from './tokens';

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
  /** The command tag, which only the CSV and JSON logs have. */
  readonly tag?: string;
  readonly text: string;
}

/** The ways in which one run of a statement gets logged. A server may use several at once. */
export const STARTED = 1;
export const FINISHED = 2;
export const AUDITED = 4;

export interface Run {
  readonly at: Location;
  readonly event: ImportedEvent;
  readonly sql: string;
  readonly statement: Statement;
  related: Location[] | undefined;
  logged: number;
}

export function undo(runs: readonly Run[], result: 'refused' | 'unknown', why: string): void {
  for (const { event, statement } of runs) {
    if (statement.outlasts === 'all' || event.access !== 'write' || event.result !== 'applied') continue;
    event.result = statement.outlasts === 'some' ? 'unknown' : result;
    event.details = { ...event.details, transaction: why };
  }
}

export function newRun(message: Message, sql: string, logged: number, zone: string | undefined): Run {
  const { at, time, database, application } = message;
  const instant = time ? zonedTime(time, message.zone, zone) : undefined;
  const statement = readStatement(sql);
  const text = withoutSecrets(sql);
  // Parameters, a masked secret and the rows of a `COPY` are content that the text does not show.
  const isPartial =
    statement.hasParameters || (statement.writes && (text !== sql || statement.verb === 'COPY'));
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
    text,
    withheld: isPartial ? ['args_digest'] : undefined,
    observations: statement.isConditional ? MAY_DO_NOTHING : undefined,
    details: { database, application, session: message.session || undefined },
  };
  if (statement.comments) takeIds(event, statement.comments);
  if (application && application.length > 16) takeIds(event, application);
  const run = { at, event, sql, statement, related: undefined, logged };
  if (statement.writes) digest(run);
  return run;
}

export function relate(run: Run, { at }: Pick<Message, 'at'>): void {
  if (at.offset === run.at.offset || at.offset === run.related?.at(-1)?.offset) return;
  run.related ??= [];
  run.related.push(at);
}

/** The same statement with other parameters, or in another database or schema, is another write. With other comments it is not. */
export function digest({ event, statement }: Run, parameters = ''): void {
  const { database, search_path: path = '' } = event.details ?? {};
  const text = event.text ?? '';
  const content = (statement.comments ? withoutComments(text) : text).trim();
  const bare = content.endsWith(';') ? content.slice(0, -1).trimEnd() : content;
  event.args_digest = fingerprint(`${database}${path} ${bare} ${parameters}`);
}

export function bind(run: Run, parameters: string): void {
  digest(run, parameters);
  run.event.withheld = undefined;
}
