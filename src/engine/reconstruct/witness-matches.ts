import { ensure } from '../model/arrays';
import { isUniqueCallId } from '../model/call-ids';
import type { EventTable } from '../model/table';
import { parseTime } from '../model/time';
import { DECISION, TOOL, WORD } from '../model/words';
import { traitsReader } from './format-traits';
import { agentVerb } from './thread-keys';
import { hostTest } from './witness-basis';
import { holdsAnswer, isTelling, requestKey } from './witness-likeness';
import { byOrder } from './witness-order';
import { type Match, type Rivals, rivalsBy, zip } from './witness-rivals';
import type { Groups } from './witness-sets';

/** How the session of a capture begins where the host named none, and it is only a connection. */
const CONNECTION = 'mcp-';

/** How far two clocks may differ, and how long a call with no recorded end may have taken. */
const SLACK_MS = 5000;
const UNENDED_MS = 60_000;

/** Gives each call the first record that was made while it ran. */
function byTime(table: EventTable, { loose, hosts }: Rivals): Match[] {
  const { ms } = table;
  const matches: Match[] = [];
  let next = 0;
  for (const host of hosts) {
    const end = parseTime(table.text('ended_at', host) ?? '')?.ms ?? ms[host] + UNENDED_MS;
    while (ms[loose[next]] < ms[host] - SLACK_MS) next++;
    if (ms[loose[next]] <= end + SLACK_MS) matches.push([loose[next++], host]);
  }
  return matches;
}

/**
 * A capture that names neither call nor session. The join is inferred, so it is made only where it can change no
 * finding: both records show the same answer, and the capture has no id that an effect could be tied to.
 */
function byLikeness(table: EventTable, { loose, hosts }: Rivals): Match[] {
  const [status, unanswered, spans, request, key] = (
    ['status', 'unanswered', 'spans', 'request_id', 'idempotency_key'] as const
  ).map((name) => table.column(name));
  const hasRun = (row: number): boolean =>
    !unanswered[row] && status[row] !== WORD.denied && status[row] !== WORD.not_started;
  const isPlain = (row: number): boolean =>
    !spans[row] && !request[row] && !key[row] && !table.text('observations', row)?.includes('"violated"');
  const isTimed = (row: number): boolean => !Number.isNaN(table.ms[row]);
  const answered = { loose: loose.filter((row) => hasRun(row) && isPlain(row)), hosts: hosts.filter(hasRun) };
  return rivalsBy(table, answered, (row) => requestKey(table, row))
    .flatMap((rivals) =>
      rivals.loose.some(isTimed) && rivals.hosts.some(isTimed)
        ? byTime(table, rivals)
        : zip(rivals).filter(([row]) => isTelling(table, row)),
    )
    .filter(([row, host]) => holdsAnswer(table, host, row));
}

/** Two logs of one refusal each have a decision, and those are one too. */
function decisionsOf(table: EventTable, records: readonly number[], calls: readonly Match[]): Match[] {
  const [stage, span, parent, callId] = (['stage', 'span_id', 'parent_id', 'call_id'] as const).map((name) =>
    table.column(name),
  );
  const named = new Map<number, number>();
  for (const row of calls.length > 0 ? records : []) {
    if (stage[row] !== DECISION) continue;
    if (span[row]) named.set(span[row], row);
    if (isUniqueCallId(table.text('call_id', row))) named.set(callId[row], row);
  }
  return calls.flatMap((call): Match[] => {
    const [loose, host] = call.map((row) => named.get(parent[row]) ?? named.get(callId[row]));
    return loose === undefined || host === undefined ? [] : [[loose, host]];
  });
}

/** Puts the records that lack the model's call id into the groups that ids have made. */
export function matchWitnesses(table: EventTable, records: readonly number[], groups: Groups): void {
  const [stage, format, role, session, callId, digest] = (
    ['stage', 'source_format', 'witness', 'session_id', 'call_id', 'args_digest'] as const
  ).map((name) => table.column(name));
  if (records.every((row) => format[row] === format[records[0]])) return;
  const traitsAt = traitsReader(table);
  const tools = records.filter(
    (row) => stage[row] === TOOL && format[row] && (digest[row] || agentVerb(table, row)),
  );
  const looseByFormat = new Map<number, number[]>();
  for (const row of tools) {
    const { countsCalls, isCapture } = traitsAt(row);
    if (countsCalls || (isCapture && !callId[row] && digest[row]))
      ensure(looseByFormat, format[row], () => []).push(row);
  }

  const mayHost = hostTest(table);
  const rootOf = (row: number): number => groups.root(row);
  // A host's own logs come first, since a capture may then be joined to either.
  const turn = ([, [row]]: [number, number[]]): number => (traitsAt(row).countsCalls ? 0 : 1);
  for (const [own, loose] of [...looseByFormat].sort((a, b) => turn(a) - turn(b))) {
    /** By group, its record that is nearest the run. */
    const hostOf = new Map<number, number>();
    for (const row of tools) {
      if (format[row] === own || !mayHost(loose[0], row)) continue;
      const known = hostOf.get(rootOf(row));
      if (known === undefined || (role[known] === WORD.model && role[row] !== WORD.model))
        hostOf.set(rootOf(row), row);
    }
    const free = loose.filter((row) => !hostOf.has(rootOf(row)));
    for (const row of tools) if (format[row] === own) hostOf.delete(rootOf(row));
    const hosts = [...hostOf.values()];
    const sessions = new Set(hosts.map((row) => session[row]));
    const inSession = free.filter((row) => session[row] && sessions.has(session[row]));
    const ordered = byOrder(table, { loose: inSession, hosts });
    const alike = byLikeness(table, {
      loose: free.filter((row) => table.text('session_id', row)?.startsWith(CONNECTION)),
      hosts,
    });
    for (const match of [...ordered, ...decisionsOf(table, records, ordered), ...alike]) groups.join(match);
  }
}
