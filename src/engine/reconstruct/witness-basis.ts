import type { EventTable } from '../model/table';
import { WORD } from '../model/words';
import { traitsReader } from './format-traits';

/** What holds a record among the others of its call. `order` is stated, and `likeness` is inferred. */
export type WitnessBasis = 'id' | 'order' | 'likeness';

/** Whether a record without the model's call id may be joined to another. Two captures are joined by ids alone. */
export function hostTest(table: EventTable): (loose: number, other: number) => boolean {
  const traitsAt = traitsReader(table);
  const [format, role, callId] = (['source_format', 'witness', 'call_id'] as const).map((name) =>
    table.column(name),
  );
  return (loose, other) =>
    traitsAt(other).isCapture || role[other] === WORD.server
      ? traitsAt(loose).countsCalls === true && callId[other] !== 0
      : format[other] !== 0;
}

/** Tells the basis from the records alone, so that it is the same once `convert` has listed them as witnesses. */
export function basisReader(table: EventTable): (row: number, records: readonly number[]) => WitnessBasis {
  const traitsAt = traitsReader(table);
  const [format, session, callId, spans] = (['source_format', 'session_id', 'call_id', 'spans'] as const).map(
    (name) => table.column(name),
  );
  const mayHost = hostTest(table);
  return (row, records) => {
    const { countsCalls, isCapture } = traitsAt(row);
    if (!countsCalls && !(isCapture && !callId[row] && !spans[row])) return 'id';
    const hosts = records.filter((other) => format[other] !== format[row] && mayHost(row, other));
    if (hosts.length === 0) return 'id';
    return hosts.some((host) => session[host] === session[row]) ? 'order' : 'likeness';
  };
}
