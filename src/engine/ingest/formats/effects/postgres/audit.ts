import { InputError } from '../../../../model/limits';
import { rawCells, unquoted } from './csv';
import { bind, digest, type Run } from './run';

/** One line of pgaudit. A statement has one for each table, each step and each statement that it sets off. */
export interface Entry {
  readonly id: string;
  readonly subId: string;
  readonly kind: string;
  readonly command: string;
  readonly object: string;
  /** The whole query string, or a note such as `<previously logged>`. */
  readonly sql: string;
  readonly parameters: string;
}

const UNKNOWN_PARAMETERS = /^(?:<not logged>|<none>|<previously logged>|)$/;

export function readEntry(text: string): Entry {
  const [, id, subId, kind, command, , name, sql, bound] = rawCells(text);
  if (sql === undefined) throw new InputError('the pgaudit entry has fewer than eight fields');
  return {
    id,
    subId,
    kind,
    command,
    object: unquoted(name),
    sql: unquoted(sql),
    parameters: unquoted(bound),
  };
}

/** Adds what pgaudit knows and the text does not show. `word` is the first word of the entry's own statement. */
export function takeEntry(
  run: Run,
  { kind, command, object, parameters }: Entry,
  word: string | undefined,
): void {
  const { event } = run;
  // pgaudit gives a statement that is only planned the class that it would have if it ran.
  const isPlanned = word === 'EXPLAIN' || command === 'PREPARE';
  if (!isPlanned && (kind === 'WRITE' || kind === 'DDL' || kind === 'ROLE')) {
    event.access = 'write';
    if (!event.args_digest) digest(run);
  }
  if (!UNKNOWN_PARAMETERS.test(parameters)) bind(run, parameters);
  if (run.sql.startsWith('<'))
    Object.assign(event, { operation: command, text: undefined, withheld: ['text'] });
  if (!object || object === event.target) return;
  if (!event.target || object.endsWith(`.${event.target}`)) event.target = object;
  else event.other_targets = [...new Set(event.other_targets).add(object)].slice(0, 64);
}
