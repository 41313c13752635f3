import { acsCallId, claudeRequestId } from '../model/acs-ids';
import { ensure } from '../model/arrays';
import { isUniqueCallId } from '../model/call-ids';
import type { Column } from '../model/contract';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import { DECISION, TOOL, WORD } from '../model/words';
import { type Folding, PRIMARY, WITNESS } from './folding';
import { isSameTool } from './tool-names';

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

/** Names a call by its id and, if the id is short, its session. */
export function callKey(table: EventTable, row: number): string | undefined {
  const id = table.column('call_id')[row];
  if (!id) return undefined;
  return isUniqueCallId(table.strings.text(id)) ? `${id}` : `${id} ${table.column('session_id')[row]}`;
}

const isAcs = (format = ''): boolean => format.startsWith('acs');

/** For calls of Claude Code, the code of the call id under which an ACS log in the case holds them. */
function acsTwins(table: EventTable, rows: readonly number[]): [row: number, twin: number][] {
  const inAcs = table.sources.map(({ format }) => isAcs(format));
  if (!inAcs.includes(true)) return [];
  return rows
    .filter((row) => !inAcs[table.sourceIndex(row)])
    .flatMap((row): [number, number][] => {
      const [session, id] = [table.text('session_id', row), table.text('call_id', row)];
      const twin = session && id ? table.strings.find(acsCallId(session, claudeRequestId(id))) : 0;
      return twin > 0 ? [[row, twin]] : [];
    });
}

class Groups {
  private readonly parent = new Map<number, number>();

  join(rows: readonly number[]): void {
    for (const row of rows.slice(1)) {
      const [a, b] = [this.root(rows[0]), this.root(row)];
      if (a !== b) this.parent.set(b, a);
    }
  }

  all(): number[][] {
    const groups = new Map<number, number[]>();
    for (const row of [...this.parent.keys()]) ensure(groups, this.root(row), (root) => [root]).push(row);
    return [...groups.values()];
  }

  private root(row: number): number {
    let root = row;
    for (let up = this.parent.get(root); up !== undefined; up = this.parent.get(root)) root = up;
    if (root !== row) this.parent.set(row, root);
    return root;
  }
}

/** The traces in which more than one producer or role names spans. In any other, a span id joins nothing. */
function mixedTraces(table: EventTable, rows: readonly number[]): Set<number> {
  const [spans, trace, format, role] = (['spans', 'trace_id', 'source_format', 'witness'] as const).map(
    (name) => table.column(name),
  );
  const mixed = new Set<number>();
  /** By trace, one more than its first such row. */
  const firsts = new Int32Array(table.strings.size);
  for (const row of rows) {
    if (!spans[row]) continue;
    firsts[trace[row]] ||= row + 1;
    const first = firsts[trace[row]] - 1;
    if (format[row] !== format[first] || role[row] !== role[first]) mixed.add(trace[row]);
  }
  return mixed;
}

/** Finds the records that are one call, or one decision. */
function groupWitnesses(table: EventTable, folding: Folding): number[][] {
  const [stage, format, role, session, callId, witnessOf, eventId, trace] = (
    [
      'stage',
      'source_format',
      'witness',
      'session_id',
      'call_id',
      'witness_of',
      'event_id',
      'trace_id',
    ] as const
  ).map((name) => table.column(name));
  const isNamed = new Uint8Array(table.strings.size);
  for (const id of witnessOf) if (id) isNamed[id] = 1;
  const records: number[] = [];
  for (let row = 0; row < table.size; row++)
    if ((stage[row] === TOOL || stage[row] === DECISION) && folding.kind[row] === PRIMARY) records.push(row);
  const twins = acsTwins(table, records);
  // Most ids occur once, and counting them first spares each a key and a list.
  const uses = new Uint8Array(2 * table.strings.size);
  const slot = (row: number, id: number): number => 2 * id + (stage[row] === TOOL ? 1 : 0);
  for (const row of records) uses[slot(row, callId[row])] = uses[slot(row, callId[row])] ? 2 : 1;
  for (const [row, twin] of twins) uses[slot(row, twin)] = 2;
  const mixed = mixedTraces(table, records);

  const byKey = new Map<string, number[]>();
  const add = (key: string, row: number): unknown => ensure(byKey, key, () => []).push(row);
  for (const [row, twin] of twins) add(`long ${stage[row]} ${twin}`, row);
  for (const row of records) {
    if (witnessOf[row]) add(`stated ${stage[row]} ${witnessOf[row]}`, row);
    if (isNamed[eventId[row]]) add(`stated ${stage[row]} ${eventId[row]}`, row);
    const key = uses[slot(row, callId[row])] > 1 ? callKey(table, row) : undefined;
    if (key) add(`${key.includes(' ') ? 'short' : 'long'} ${stage[row]} ${callId[row]}`, row);
    if (stage[row] !== TOOL || !mixed.has(trace[row])) continue;
    for (const span of table.list('spans', row)) add(`span ${trace[row]} ${span}`, row);
  }

  // One producer records a call once in each role. If it shows an id twice, the id names two calls.
  const oneEach = (rows: readonly number[]): boolean =>
    new Set(rows.map((row) => `${format[row]} ${role[row]}`)).size === rows.length;
  const sameTool = (rows: readonly number[]): boolean =>
    rows.every((row) =>
      isSameTool(table.text('operation', rows[0]) ?? '', table.text('operation', row) ?? ''),
    );
  const oneCallId = (rows: readonly number[]): boolean =>
    new Set(rows.map((row) => callId[row]).filter(Boolean)).size < 2;

  const groups = new Groups();
  for (const [key, rows] of byKey) {
    if (rows.length < 2) continue;
    if (key.startsWith('stated')) groups.join(rows);
    else if (rows.filter((row) => !format[row]).length > 1) continue;
    else if (key.startsWith('long')) groups.join(rows);
    else if (key.startsWith('span')) {
      if (oneEach(rows) && sameTool(rows) && oneCallId(rows)) groups.join(rows);
    } else {
      const bySession = new Map<number, number[]>();
      for (const row of rows) if (session[row]) ensure(bySession, session[row], () => []).push(row);
      for (const inSession of bySession.values()) if (oneEach(inSession)) groups.join(inSession);
      const manyFormats = rows.some((row) => format[row] !== format[rows[0]]);
      if (bySession.size < 2 && manyFormats && oneEach(rows) && sameTool(rows)) groups.join(rows);
    }
  }

  // One span may cover several attempts that each left a receipt. It stays with the first, and does not join them.
  const order = rowOrder(table);
  const isStated = (row: number): boolean => witnessOf[row] !== 0 || isNamed[eventId[row]] === 1;
  return groups.all().map((group) => {
    const receipts = group.filter((row) => !format[row]);
    if (receipts.length < 2) return group;
    const first = receipts.some(isStated) ? undefined : receipts.sort(order)[0];
    return group.filter((row) => format[row] || isStated(row) || row === first);
  });
}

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
  const nearness = (row: number): number =>
    role[row] === WORD.server ? 4 : role[row] === WORD.model ? 0 : 2;
  const rank = (row: number): number =>
    (format[row] ? 0 : 32) +
    (outcome[row] ? 16 : 0) +
    (digest[row] ? 8 : 0) +
    nearness(row) +
    (unanswered[row] ? 0 : 1);

  const shared = SHARED.filter((name) => table.has(name));
  const columns = {
    ...table.rows.columns,
    status: status.slice(),
    unanswered: unanswered.slice(),
  };
  for (const name of shared) columns[name] = table.column(name).slice();
  const ms = table.ms.slice();
  const ns = table.ns.slice();
  for (const group of groups) {
    group.sort((a, b) => rank(b) - rank(a) || table.strings.compare(eventId[a], eventId[b]));
    const [primary, ...others] = group;
    for (const other of others) {
      folding.fold(other, primary, WITNESS);
      for (const name of shared) {
        const column = columns[name] as Int32Array;
        column[primary] ||= column[other];
      }
      // A call that a gate saw later than the model proposed it did not start before that.
      const isLater =
        role[primary] === WORD.model && ms[other] > ms[primary] && isAcs(table.text('source_format', other));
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
      .sort((a, b) => nearness(b) - nearness(a) || Math.sign(ended[b]) - Math.sign(ended[a]));
    // To a record from the same side of a gate, its refusal looks like any error.
    const isRefusal = (row: number): boolean =>
      status[row] === WORD.denied && role[row] === role[answered[0]];
    const teller =
      (status[answered[0]] === WORD.failed ? answered.find(isRefusal) : undefined) ?? answered[0];
    // A client that says it refused is not believed against another log's result. A server is.
    const isContested =
      status[teller] === WORD.denied &&
      role[teller] !== WORD.server &&
      answered.some((row) => status[row] === WORD.completed);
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
