import { byName } from '../../../../model/arrays';
import { asText, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  NOT_OWNED,
  share,
  type TextFormat,
  type TextReader,
  type TextRecord,
} from '../../../format';
import { DATED, withoutCollector } from '../collectors';
import { rawCells, unquoted } from './csv';
import type { Message } from './run';
import { Sessions } from './sessions';

const LEVEL =
  /(?<![A-Z])(LOG|ERROR|STATEMENT|DETAIL|HINT|CONTEXT|WARNING|NOTICE|INFO|FATAL|PANIC|QUERY|LOCATION|DEBUG\d?): {2}(?:[0-9A-Z]{5}: (?<!AUDIT: ))?/;
const TIME = /(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?)(?: ?([A-Z]{1,5}\b|[+-]\d\d(?::?\d\d)?))?/;
const CSV_START = /^"?\d{4}-\d\d-\d\d[ T][^,;\t]{8,30}([,;\t])/;
const SESSION_ID = /^[0-9a-f]+\.[0-9a-f]+$/;
/** `%c`: the session's start in seconds and its process id, both in hex. */
const BARE_SESSION_ID = /(?<![\w.@])([0-9a-f]{8}\.[0-9a-f]{1,8})(?![\w.@])/;

const INFO = {
  carries: ['effect'],
  grouped: true,
  proves: 'Which statements the server ran, and which failed or were rolled back.',
  cannotProve:
    'How many rows changed, who is behind a pooled connection, or what a function did. A rollback is seen only if transaction statements are logged.',
} as const;

const known = (value: string | undefined): string | undefined =>
  value === '[unknown]' || value === '' ? undefined : value;

/** `log_line_prefix` is the operator's choice, so each part is looked for and none is required. */
function readPrefix(prefix: string): Pick<Message, 'session' | 'user' | 'database' | 'application'> {
  const named = (key: RegExp): string | undefined => key.exec(prefix)?.[1];
  const pair = prefix.includes('=') ? undefined : /(?<![^\s:])([^\s:@]*)@([^\s:]*)/.exec(prefix);
  return {
    session:
      named(/\[(\d+)(?:-\d+)?\]/) ?? named(/\b(?:pid|session)=([\w.]+)/) ?? named(BARE_SESSION_ID) ?? '',
    user: known(pair?.[1] ?? named(/\buser=([^,\s]*)/)),
    database: known(pair?.[2] ?? named(/\b(?:db|database)=([^,\s]*)/)),
    application: known(named(/\bapp(?:lication)?=([^,]*)/)?.trim()),
  };
}

function textMessage(
  { text: collected, line, offset, length }: TextRecord,
  prefixOf: typeof readPrefix,
): Message {
  const text = withoutCollector(collected, DATED);
  const level = LEVEL.exec(text);
  if (!level) throw new InputError('the line has no PostgreSQL log level, such as "LOG:"');
  const time = TIME.exec(text.slice(0, level.index));
  // After its time, a session's prefix is mostly the same on every line.
  const { session, user, database, application } = prefixOf(
    text.slice(time?.index === 0 ? time[0].length : 0, level.index),
  );
  const message = text.slice(level.index + level[0].length).trimEnd();
  return {
    at: { line, offset, length },
    time: time?.[1],
    zone: time?.[2],
    session,
    user,
    database,
    application,
    level: level[1],
    // The server puts a tab after each line end inside a message.
    text: message.includes('\n') ? message.replaceAll('\n\t', '\n') : message,
  };
}

export const postgresText: TextFormat = {
  id: 'postgresql',
  title: 'PostgreSQL log, with pgaudit',
  foundAt:
    "The server's `log` folder or standard error, with `log_statement`, `log_min_duration_statement` or pgaudit on.",
  ...INFO,
  framing: 'text',
  detect: (lines) =>
    share(lines, (line) => {
      const level = LEVEL.exec(line.slice(0, 400));
      return level !== null && /^(?:LOG|STATEMENT)$/.test(level[1]) && !/^\s*[{"]/.test(line);
    }),
  open(out, { zone }): TextReader {
    const sessions = new Sessions(out, zone);
    const prefixOf = byName(readPrefix);
    return {
      continues(collected): boolean {
        const line = withoutCollector(collected, DATED);
        return line[0] === '\t' || (line[0] === ' ' && !LEVEL.test(line));
      },
      read: (record) => sessions.read(textMessage(record, prefixOf)),
      finish: () => sessions.finish(),
    };
  },
};

/** The structured logs put in one record what the text log spreads over several lines. */
function readWhole(
  sessions: Sessions,
  message: Message,
  detail?: string,
  context?: string,
  statement?: string,
): Ignored {
  const ignored = sessions.read(message);
  if (ignored === undefined && detail) sessions.read({ ...message, level: 'DETAIL', text: detail });
  if (ignored === undefined && context) sessions.read({ ...message, level: 'CONTEXT', text: context });
  if (ignored === undefined && statement) sessions.read({ ...message, level: 'STATEMENT', text: statement });
  return ignored;
}

/** The places of a CSV log's columns. Versions before 9.0 end at `location`. */
const COLUMN = {
  time: 0,
  user: 1,
  database: 2,
  session: 5,
  tag: 7,
  level: 11,
  message: 13,
  detail: 14,
  context: 18,
  statement: 19,
  location: 21,
  application: 22,
} as const;

function csvCells(collected: string): readonly string[] {
  const text = withoutCollector(collected, DATED).trimEnd();
  const delimiter = CSV_START.exec(text)?.[1];
  return delimiter ? rawCells(text, delimiter) : [];
}

const isCsvRecord = (cells: readonly string[]): boolean =>
  cells[COLUMN.message] !== undefined && SESSION_ID.test(unquoted(cells[COLUMN.session]));

export const postgresCsv: TextFormat = {
  id: 'postgresql-csv',
  title: 'PostgreSQL CSV log, with pgaudit',
  foundAt: "The server's `log` folder, with `log_destination = 'csvlog'`.",
  ...INFO,
  framing: 'text',
  detect: (lines) => (lines.slice(0, 200).some((line) => isCsvRecord(csvCells(line))) ? 0.92 : 0),
  open(out, { zone }): TextReader {
    const sessions = new Sessions(out, zone);
    let isInQuotes = false;
    return {
      continues(line): boolean {
        // A record that was cut off inside a quoted cell must not swallow the rest of the file.
        const continues = isInQuotes && !isCsvRecord(csvCells(line));
        isInQuotes = continues;
        for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) isInQuotes = !isInQuotes;
        return continues;
      },
      read({ text, line, offset, length }): Ignored {
        const cells = csvCells(text);
        if (!isCsvRecord(cells) || cells[COLUMN.location] === undefined) {
          if (/^(?:"?log_time\b|sep=.$|[,;\t"]*$)/i.test(text)) return 'a header or an empty row';
          throw new InputError('the record lacks the time or the columns of a PostgreSQL CSV log');
        }
        const user = known(unquoted(cells[COLUMN.user]));
        const session = unquoted(cells[COLUMN.session]);
        if (!out.owns(session)) {
          if (!sessions.commits.areLoggedFor(user) && unquoted(cells[COLUMN.level]) === 'LOG')
            sessions.commits.note(user, unquoted(cells[COLUMN.message]));
          return NOT_OWNED;
        }
        const time = TIME.exec(unquoted(cells[COLUMN.time]));
        const message: Message = {
          at: { line, offset, length },
          time: time?.[1] ?? unquoted(cells[COLUMN.time]),
          zone: time?.[2],
          session,
          user,
          database: known(unquoted(cells[COLUMN.database])),
          application: known(unquoted(cells[COLUMN.application])),
          level: unquoted(cells[COLUMN.level]),
          tag: unquoted(cells[COLUMN.tag]),
          text: unquoted(cells[COLUMN.message]),
        };
        return readWhole(
          sessions,
          message,
          unquoted(cells[COLUMN.detail]),
          unquoted(cells[COLUMN.context]),
          unquoted(cells[COLUMN.statement]),
        );
      },
      finish: () => sessions.finish(),
    };
  },
};

const isJsonRecord = (value: JsonObject): boolean =>
  typeof value.error_severity === 'string' && typeof value.message === 'string';

export const postgresJson: JsonFormat = {
  id: 'postgresql-json',
  title: 'PostgreSQL JSON log, with pgaudit',
  foundAt: "The server's `log` folder, with `log_destination = 'jsonlog'`.",
  ...INFO,
  framing: 'json',
  detect: (records) => share(records, ({ value }) => isJsonRecord(value)),
  open(out, { zone }): JsonReader {
    const sessions = new Sessions(out, zone);
    return {
      read({ value, line, offset, length }): Ignored {
        if (!isJsonRecord(value)) throw new InputError('the record lacks error_severity or message');
        const time = TIME.exec(asText(value.timestamp) ?? '');
        const message: Message = {
          at: { line, offset, length },
          time: time?.[1],
          zone: time?.[2],
          session: asText(value.session_id ?? value.pid) ?? '',
          user: asText(value.user),
          database: asText(value.dbname),
          application: asText(value.application_name),
          level: value.error_severity as string,
          tag: asText(value.ps),
          text: value.message as string,
        };
        return readWhole(
          sessions,
          message,
          asText(value.detail),
          asText(value.context),
          asText(value.statement),
        );
      },
      finish: () => sessions.finish(),
    };
  },
};
