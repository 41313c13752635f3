import { ensure } from '../../model/arrays';
import type { Column } from '../../model/contract';
import { rowOrder } from '../../model/order';
import type { EventTable } from '../../model/table';
import { visible } from '../../model/text';
import { WORD } from '../../model/words';
import type { Folding } from '../../reconstruct/folding';
import { isWithheld } from '../compare';
import { asksForOneWrite } from './one-write';
import { severalServers } from './several-servers';

/** What makes two imported writes the same write, done again. */
const SAME_WRITE = [
  'source_format',
  'component',
  'principal',
  'operation',
  'target',
  'text',
  'args_digest',
] as const;
const HAS_BODY = /^(?:POST|PUT|PATCH)$/;
/** Operations that replace a state, so that an earlier one may properly be set again. */
const SETS_STATE = /^(?:patch|update|put|modify|set)/i;

export interface Repeat {
  readonly rows: readonly number[];
  /** Why the records do not prove that the write was applied twice. */
  readonly doubt?: string;
  /** The doubt is all that stands between the records and a violation. */
  readonly isLead?: boolean;
}

/** Why the records may be of one write, or are not known to be alike. */
function doubtAbout(table: EventTable, rows: readonly number[]): string | undefined {
  const distinct = (column: Column): number => new Set(rows.map((row) => table.column(column)[row])).size;
  const allHave = (column: Column): boolean => rows.every((row) => table.column(column)[row] !== 0);
  const isShared = (column: Column): boolean => allHave(column) && distinct(column) === 1;
  const isOpaque = (row: number): boolean => SAME_WRITE.some((field) => isWithheld(table, field, row));
  const unseen = rows.some(isOpaque) ? 'The log does not show what each one asked for.' : undefined;
  // Two new objects prove two writes, but not that both were the same.
  if (allHave('object_ids') && distinct('object_ids') > 1) return unseen;
  if (isShared('request_id')) return 'They share a request id, so they may be one request seen twice.';
  if (isShared('idempotency_key') || isShared('object_ids'))
    return 'They share an idempotency key or an object, so the target may have applied it once.';
  return unseen;
}

/** What the reader of the log has said against counting these, unless two of them are free of it. */
function observedDoubt(table: EventTable, rows: readonly number[]): string | undefined {
  if (!table.has('observations')) return undefined;
  const doubts = rows.flatMap(
    (row) => table.observations(row).find(({ rule }) => rule === 'effect-once')?.sentence ?? [],
  );
  return rows.length - doubts.length < 2 ? visible(doubts[0]) : undefined;
}

function unseenBodies(table: EventTable, row: number, tools: readonly number[]): string | undefined {
  const isMappedDigest = table.column('vocabulary')[row] === WORD.mapped && table.column('args_digest')[row];
  if (isMappedDigest || !HAS_BODY.test(table.text('operation', row) ?? '')) return undefined;
  return tools.length > 0 && asksForOneWrite(table, tools[0], table.text('target', row) ?? '')
    ? undefined
    : 'The log shows no bodies, and the call may properly send several different ones.';
}

/** For each write, how often its target had been changed in another way before: made and deleted, or set and reset. */
function turnsOf(table: EventTable, writes: readonly number[]): Map<number, number> {
  const [format, target, operation, text, digest, privilege] = (
    ['source_format', 'target', 'operation', 'text', 'args_digest', 'privilege'] as const
  ).map((name) => table.column(name));
  const undoes = (a: number, b: number): boolean =>
    text[a]
      ? (privilege[a] === WORD.delete) !== (privilege[b] === WORD.delete)
      : operation[a] !== operation[b] ||
        (digest[a] !== digest[b] && SETS_STATE.test(table.text('operation', a) ?? ''));
  const turns = new Map<number, number>();
  const latest = new Map<string, number>();
  for (const row of [...writes].sort(rowOrder(table))) {
    const key = `${format[row]} ${target[row]}`;
    const last = target[row] ? latest.get(key) : undefined;
    turns.set(row, last === undefined ? 0 : (turns.get(last) as number) + Number(undoes(last, row)));
    latest.set(key, row);
  }
  return turns;
}

/** An importer's fingerprint stands for a statement without its comments, where each run may have ids of its own. */
function writeKey(table: EventTable, row: number): string {
  const isFingerprinted = table.column('text')[row] && table.text('args_digest', row)?.startsWith('content:');
  return SAME_WRITE.map((name) => (name === 'text' && isFingerprinted ? 0 : table.column(name)[row])).join();
}

/**
 * One call may properly have many imported effects: the steps of a command, the statements of a transaction, or
 * two logs' records of one write. They repeat only if one source shows the same thing done twice.
 */
export function repeatedWrites(
  table: EventTable,
  folding: Folding,
  writes: readonly number[],
  tools: readonly number[],
): Repeat | undefined {
  const [id, format, target, text, digest] = (
    ['event_id', 'source_format', 'target', 'text', 'args_digest'] as const
  ).map((name) => table.column(name));
  const groups = new Map<string, Map<number, number>>();
  for (const row of writes) {
    if (format[row] && !target[row] && !text[row] && !digest[row]) continue;
    const key = format[row] ? writeKey(table, row) : '';
    ensure(groups, key, () => new Map()).set(id[row], row);
  }
  let turns: Map<number, number> | undefined;
  const undoneBetween = (rows: readonly number[]): string | undefined => {
    if (rows.length === writes.length) return undefined;
    turns ??= turnsOf(table, writes);
    return new Set(rows.map((row) => turns?.get(row))).size === rows.length
      ? 'Another write to the target came between them, and may have undone the first.'
      : undefined;
  };
  let best: Repeat | undefined;
  for (const group of groups.values()) {
    if (group.size < 2) continue;
    const rows = [...group.values()];
    if (!format[rows[0]]) return { rows };
    const unlike = doubtAbout(table, rows);
    const doubt =
      unlike ??
      observedDoubt(table, rows) ??
      severalServers(table, folding, rows, tools) ??
      unseenBodies(table, rows[0], tools) ??
      undoneBetween(rows);
    if (!doubt) return { rows };
    if (!best || (!unlike && !best.isLead)) best = { rows, doubt, isLead: !unlike };
  }
  return best;
}
