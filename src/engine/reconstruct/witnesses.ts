import type { Column } from '../model/contract';
import type { EventTable } from '../model/table';
import { WORD } from '../model/words';
import { type Folding, WITNESS } from './folding';
import { traitsReader } from './format-traits';
import { basisReader } from './witness-basis';
import { groupWitnesses } from './witness-groups';

/** What a call takes from another witness when its own record lacks it. Compared digests are never mixed. */
const SHARED: readonly Column[] = [
  'trace_id',
  'session_id',
  'call_id',
  'child_session',
  'mode',
  'server',
  'target',
  'target_kind',
  'other_targets',
  'access',
  'privilege',
  'request_id',
  'output',
  'ended_at',
  'decision_expected',
  'decided_by',
  'bypassed',
];

/**
 * Makes one call one event, however many logs mention it. The record nearest the execution stands for the rest.
 * Returns the table in which that record also has what only the others recorded.
 */
export function foldWitnesses(table: EventTable, folding: Folding): EventTable {
  const joinable = table.has('witness_of') || table.has('call_id') || table.has('spans');
  const groups = joinable ? groupWitnesses(table, folding) : [];
  if (groups.length === 0) return table;

  const [format, role, digest, outcome, eventId, unanswered] = (
    ['source_format', 'witness', 'args_digest', 'outcome', 'event_id', 'unanswered'] as const
  ).map((name) => table.column(name));
  const [ended, status] = [table.column('ended_at'), table.column('status')];
  const knowsOutcome = (row: number): number =>
    status[row] === WORD.incomplete && table.list('withheld', row).includes('status') ? 0 : 1;
  const nearness = (row: number): number =>
    role[row] === WORD.server ? 4 : role[row] === WORD.model ? 0 : 2;
  const rank = (row: number): number =>
    (format[row] ? 0 : 32) +
    (outcome[row] ? 16 : 0) +
    (digest[row] ? 8 : 0) +
    nearness(row) +
    (unanswered[row] || !knowsOutcome(row) ? 0 : 1);

  const [traitsAt, basisOf] = [traitsReader(table), basisReader(table)];

  const shared = SHARED.filter((name) => table.has(name));
  const columns = {
    ...table.rows.columns,
    status: status.slice(),
    unanswered: unanswered.slice(),
  };
  for (const name of shared) columns[name] = table.column(name).slice();
  const ms = table.ms.slice();
  const ns = table.ns.slice();
  for (const records of groups) {
    records.sort((a, b) => rank(b) - rank(a) || table.strings.compare(eventId[a], eventId[b]));
    const primary = records.find((row) => basisOf(row, records) === 'id') ?? records[0];
    for (const row of records) if (row !== primary) folding.fold(row, primary, WITNESS);
    // A record that is only inferred to be of this call gives it nothing.
    const group = records.filter((row) => basisOf(row, records) !== 'likeness');
    for (const other of group) {
      if (other === primary) continue;
      for (const name of shared) {
        if (name === 'other_targets' && columns.target?.[primary] !== columns.target?.[other]) continue;
        const column = columns[name] as Int32Array;
        column[primary] ||= column[other];
      }
      // A call that a gate saw later than the model proposed it did not start before that.
      const isLater = role[primary] === WORD.model && ms[other] > ms[primary] && traitsAt(other).isGate;
      // A call that was tried again began with its first attempt.
      const isEarlierTry =
        format[other] !== 0 &&
        format[other] === format[primary] &&
        role[other] === role[primary] &&
        ms[other] < ms[primary];
      if (Number.isNaN(ms[primary]) || isLater || isEarlierTry)
        [ms[primary], ns[primary]] = [ms[other], ns[other]];
    }
    const isOverruled = (row: number): boolean =>
      role[row] === WORD.model && Boolean(columns.bypassed?.[primary]);
    const answered = group
      .filter((row) => !unanswered[row] && !isOverruled(row))
      .sort(
        (a, b) =>
          knowsOutcome(b) - knowsOutcome(a) ||
          nearness(b) - nearness(a) ||
          Math.sign(ended[b]) - Math.sign(ended[a]),
      );
    // To a record from the same side of a gate, its refusal looks like any error.
    const isRefusal = (row: number): boolean =>
      status[row] === WORD.denied && role[row] === role[answered[0]];
    const teller =
      (status[answered[0]] === WORD.failed ? answered.find(isRefusal) : undefined) ?? answered[0];
    // A client that says it refused is not believed against another log's result, or a server's record of the
    // request. A server is.
    const isContested =
      status[teller] === WORD.denied &&
      role[teller] !== WORD.server &&
      (answered.some((row) => status[row] === WORD.completed || !knowsOutcome(row)) ||
        group.some((row) => unanswered[row] && role[row] === WORD.server));
    if (answered.length > 0 && format[primary] && !isContested) {
      columns.status[primary] = columns.status[teller];
      columns.unanswered[primary] = 0;
    } else if (isOverruled(primary) || (format[primary] && isContested)) {
      columns.status[primary] = WORD.incomplete;
      columns.unanswered[primary] = WORD.true;
    }
  }
  return table.with({ columns, ms, ns });
}
