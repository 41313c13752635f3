import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { unknownFields } from '../ingest/receipt';
import { type Column, type ContractEvent, FIELD_NAMES, FIELDS, type Field, isField } from '../model/contract';
import { UNKNOWN_FIELDS } from '../model/parquet-layout';
import type { EventTable } from '../model/table';
import { type Instant, parseTime } from '../model/time';
import { contractEvents } from '../views/events';

const ROWS_PER_GROUP = 50_000;
/** 64 bits of nanoseconds reach from 1677 to 2262. */
const NANOS_REACH_MS = 9.2e12;

interface ParquetColumn {
  readonly schema: readonly [SchemaElement, ...SchemaElement[]];
  value(event: ContractEvent): unknown;
}

const optional = (name: string, type: Partial<SchemaElement>): SchemaElement => ({
  name,
  repetition_type: 'OPTIONAL',
  ...type,
});
const text = (name: string): SchemaElement => optional(name, { type: 'BYTE_ARRAY', converted_type: 'UTF8' });

function jsonColumn(name: string, value: (event: ContractEvent) => unknown): ParquetColumn {
  return { schema: [text(name)], value: (event) => JSON.stringify(value(event)) };
}

/** Microseconds, which every engine reads, unless that would lose digits. Text holds what neither unit can. */
function timeColumn(table: EventTable, name: Field): ParquetColumn {
  let needsNanos = false;
  let fitsNanos = true;
  for (let row = 0; row < table.size; row++) {
    const time = name === 'timestamp' ? table.time(row) : table.instant(name as Column, row);
    if (!time) continue;
    needsNanos ||= time.ns % 1000 !== 0;
    fitsNanos &&= Math.abs(time.ms) < NANOS_REACH_MS;
  }
  if (needsNanos && !fitsNanos) return { schema: [text(name)], value: (event) => event[name] };
  const unit = needsNanos ? 'NANOS' : 'MICROS';
  const type = { type: 'TIMESTAMP', isAdjustedToUTC: true, unit } as const;
  return {
    schema: [optional(name, { type: 'INT64', logical_type: type })],
    value(event): bigint | undefined {
      if (!event[name]) return undefined;
      const { ms, ns } = parseTime(event[name] as string) as Instant;
      return (BigInt(ms) * 1_000_000n + BigInt(ns)) / (needsNanos ? 1n : 1000n);
    },
  };
}

function fieldColumn(table: EventTable, name: Field): ParquetColumn {
  const value = (event: ContractEvent): unknown => event[name];
  switch (FIELDS[name].kind) {
    case 'time':
      return timeColumn(table, name);
    case 'json':
      return jsonColumn(name, value);
    case 'flag':
      return { schema: [optional(name, { type: 'BOOLEAN' })], value };
    case 'count':
      return {
        schema: [optional(name, { type: 'INT64' })],
        value: (event) => (event[name] === undefined ? undefined : BigInt(event[name] as number)),
      };
    case 'list':
      return {
        schema: [
          optional(name, { converted_type: 'LIST', num_children: 1 }),
          { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
          text('element'),
        ],
        value,
      };
    default:
      return { schema: [text(name)], value };
  }
}

/** The events that `convert` writes, as the pieces of one Parquet file: a row group at a time. */
export function* parquetFile(table: EventTable): Generator<Uint8Array> {
  const columns = [
    ...FIELD_NAMES.map((name) => fieldColumn(table, name)),
    jsonColumn('witnesses', ({ witnesses }) => witnesses),
    jsonColumn(UNKNOWN_FIELDS, unknownFields),
  ];
  const schema = [
    { name: 'event', num_children: columns.length },
    ...columns.flatMap(({ schema }) => schema),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema });
  const drain = (): Uint8Array => {
    const piece = writer.getBytes().slice();
    writer.index = 0;
    return piece;
  };
  const cells = columns.map(({ schema: [{ name }], value }) => ({ name, value, data: [] as unknown[] }));
  const used = cells.filter(
    ({ name }) => !isField(name) || table.usedFields().includes(name) || name === 'schema_version',
  );
  let rows = 0;
  const writeGroup = (): void => {
    const nulls = new Array(rows).fill(null);
    const columnData = cells.map(({ name, data }) => ({
      name,
      data: data.length > 0 ? data.splice(0) : nulls,
    }));
    parquet.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
    rows = 0;
  };
  for (const event of contractEvents(table)) {
    for (const { data, value } of used) data.push(value(event));
    if (++rows < ROWS_PER_GROUP) continue;
    writeGroup();
    yield drain();
  }
  writeGroup();
  parquet.finish();
  yield drain();
}
