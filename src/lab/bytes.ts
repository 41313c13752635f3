import { type ContractEvent, FIELDS, type Field, isField } from '../engine/model/contract';
import { canonicalJson } from '../engine/model/json';
import type { EventTable } from '../engine/model/table';
import type { Profile } from '../engine/model/words';
import { sees } from '../engine/profiles/mask';

const encoder = new TextEncoder();

/** The size of events as canonical JSON, with only the fields that a profile sees. */
export function canonicalBytes(events: readonly ContractEvent[], profile: Profile): number {
  let bytes = 0;
  for (const event of events) {
    const seen = Object.entries(event).filter(([name]) => isField(name) && sees(profile, name));
    bytes += encoder.encode(canonicalJson(Object.fromEntries(seen))).length;
  }
  return bytes;
}

/** RFC 3339 in UTC, to the millisecond. */
const TIMESTAMP_BYTES = 24;

/** How many events have a field, and what it adds to them as JSON. Escapes are not counted. */
export function fieldCost(table: EventTable, field: Field): { events: number; bytes: number } {
  let events = 0;
  let values = 0;
  if (field === 'timestamp') {
    for (const time of table.ms) if (!Number.isNaN(time)) events++;
    values = events * TIMESTAMP_BYTES;
  } else {
    const { starts } = table.strings;
    for (const code of table.rows.columns[field] ?? []) {
      if (code === 0) continue;
      events++;
      values += starts[code + 1] - starts[code];
    }
  }
  const quotes = ['text', 'word', 'time'].includes(FIELDS[field].kind) ? '""' : '';
  return { events, bytes: values + events * `,"${field}":${quotes}`.length };
}
