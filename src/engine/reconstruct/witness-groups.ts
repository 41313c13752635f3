import { ensure } from '../model/arrays';
import { isUniqueCallId } from '../model/call-ids';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import { DECISION, TOOL } from '../model/words';
import { type Folding, PRIMARY } from './folding';
import { traitsOf } from './format-traits';
import { isSameTool } from './tool-names';
import { matchWitnesses } from './witness-matches';
import { Groups, Sharing } from './witness-sets';

/** For calls that another format in the case holds under an id of its own, the code of that id. */
function renamedCalls(table: EventTable, rows: readonly number[]): [row: number, twin: number][] {
  const renamers = table.sources.map(({ format }) => traitsOf(format).ownCallId);
  const twins: [number, number][] = [];
  for (const rename of new Set(renamers)) {
    if (!rename) continue;
    for (const row of rows) {
      if (renamers[table.sourceIndex(row)] === rename) continue;
      const [session, id] = [table.text('session_id', row), table.text('call_id', row)];
      const twin = session && id ? table.strings.find(rename(session, id)) : 0;
      if (twin > 0) twins.push([row, twin]);
    }
  }
  return twins;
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
export function groupWitnesses(table: EventTable, folding: Folding): number[][] {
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
  const mixed = mixedTraces(table, records);
  const [byStatement, byCallId] = [new Sharing(2 * table.strings.size), new Sharing(2 * table.strings.size)];
  const bySpan = new Map<string, number[]>();
  const keyOf = (row: number, id: number): number => 2 * id + (stage[row] === TOOL ? 1 : 0);
  for (const [row, twin] of renamedCalls(table, records)) byCallId.add(keyOf(row, twin), row);
  for (const row of records) {
    if (witnessOf[row]) byStatement.add(keyOf(row, witnessOf[row]), row);
    if (isNamed[eventId[row]]) byStatement.add(keyOf(row, eventId[row]), row);
    if (callId[row]) byCallId.add(keyOf(row, callId[row]), row);
    if (stage[row] !== TOOL || !mixed.has(trace[row])) continue;
    for (const span of table.list('spans', row)) ensure(bySpan, `${trace[row]} ${span}`, () => []).push(row);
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

  const groups = new Groups(table.size);
  const mayJoin = (rows: readonly number[]): boolean =>
    !groups.areOne(rows) && rows.filter((row) => !format[row]).length < 2;
  const joinByShortId = (rows: readonly number[]): void => {
    const bySession = new Map<number, number[]>();
    for (const row of rows) if (session[row]) ensure(bySession, session[row], () => []).push(row);
    for (const inSession of bySession.values()) if (oneEach(inSession)) groups.join(inSession);
    const manyFormats = rows.some((row) => format[row] !== format[rows[0]]);
    if (bySession.size < 2 && manyFormats && oneEach(rows) && sameTool(rows)) groups.join(rows);
  };
  for (const [, rows] of byStatement.shared) groups.join(rows);
  for (const [key, rows] of byCallId.shared) {
    if (!mayJoin(rows)) continue;
    if (isUniqueCallId(table.strings.text(key >>> 1))) groups.join(rows);
    else joinByShortId(rows);
  }
  for (const rows of bySpan.values())
    if (mayJoin(rows) && oneEach(rows) && sameTool(rows) && oneCallId(rows)) groups.join(rows);
  matchWitnesses(table, records, groups);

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
