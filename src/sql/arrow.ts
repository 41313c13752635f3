import {
  Bool,
  type Data,
  Field,
  Float64,
  Int32,
  List,
  makeData,
  RecordBatch,
  Table,
  TimestampMicrosecond,
  tableToIPC,
  Uint8,
  Utf8,
} from 'apache-arrow';
import type { Dictionary } from '../engine/model/dictionary';
import type { Instant } from '../engine/model/time';

// Columns are built with `makeData`, since Arrow's own builders need eval, which the page's policy forbids.

const encoder = new TextEncoder();

function bitmap(length: number, test: (index: number) => boolean): Uint8Array {
  const bits = new Uint8Array((length + 7) >> 3);
  for (let index = 0; index < length; index++) if (test(index)) bits[index >> 3] |= 1 << (index & 7);
  return bits;
}

/** Strings copied from a dictionary's bytes without being decoded. Code 0 is NULL. */
export function internedData({ pool, starts }: Dictionary, codes: Int32Array): Data<Utf8> {
  const { length } = codes;
  const valueOffsets = new Int32Array(length + 1);
  const nullBitmap = new Uint8Array((length + 7) >> 3);
  for (let index = 0; index < length; index++) {
    const code = codes[index];
    if (code) nullBitmap[index >> 3] |= 1 << (index & 7);
    valueOffsets[index + 1] = valueOffsets[index] + starts[code + 1] - starts[code];
  }
  // Four bytes at a time: the pool has slack after its last string, and an overrun is overwritten by the next.
  const data = new Uint8Array(valueOffsets[length] + 4);
  const from = new DataView(pool.buffer, pool.byteOffset);
  const to = new DataView(data.buffer);
  for (let index = 0; index < length; index++) {
    const end = valueOffsets[index + 1];
    let source = starts[codes[index]];
    for (let at = valueOffsets[index]; at < end; at += 4, source += 4)
      to.setInt32(at, from.getInt32(source, true), true);
  }
  return makeData({ type: new Utf8(), length, nullBitmap, valueOffsets, data });
}

export function textData(texts: readonly (string | undefined)[]): Data<Utf8> {
  const { length } = texts;
  const valueOffsets = new Int32Array(length + 1);
  const joined = texts.join('');
  let data = encoder.encode(joined);
  if (data.length === joined.length) {
    for (let index = 0; index < length; index++)
      valueOffsets[index + 1] = valueOffsets[index] + (texts[index]?.length ?? 0);
  } else {
    data = new Uint8Array(joined.length * 3);
    for (let index = 0; index < length; index++) {
      const start = valueOffsets[index];
      valueOffsets[index + 1] = start + encoder.encodeInto(texts[index] ?? '', data.subarray(start)).written;
    }
  }
  const nullBitmap = bitmap(length, (index) => texts[index] !== undefined);
  return makeData({ type: new Utf8(), length, nullBitmap, valueOffsets, data });
}

export function listData(lists: readonly (readonly string[] | undefined)[]): Data {
  const valueOffsets = new Int32Array(lists.length + 1);
  lists.forEach((list, index) => {
    valueOffsets[index + 1] = valueOffsets[index] + (list?.length ?? 0);
  });
  return makeData({
    type: new List(new Field('item', new Utf8(), true)),
    length: lists.length,
    nullBitmap: bitmap(lists.length, (index) => lists[index] !== undefined),
    valueOffsets,
    child: textData(lists.flatMap((list) => list ?? [])),
  });
}

export function byteData(data: Uint8Array): Data {
  return makeData({ type: new Uint8(), data });
}

/** A negative number is NULL. */
export function integerData(data: Int32Array): Data {
  return makeData({ type: new Int32(), data, nullBitmap: bitmap(data.length, (index) => data[index] >= 0) });
}

/** NaN is NULL. */
export function numberData(data: Float64Array): Data {
  const nullBitmap = bitmap(data.length, (index) => !Number.isNaN(data[index]));
  return makeData({ type: new Float64(), data, nullBitmap });
}

export function flagData(length: number, test: (index: number) => boolean): Data {
  return makeData({ type: new Bool(), length, data: bitmap(length, test) });
}

/** Microseconds in UTC: nanoseconds would not reach the year 9999, in which approvals like to expire. */
export function timeData(length: number, timeAt: (index: number) => Instant | undefined): Data {
  const data = new BigInt64Array(length);
  const nullBitmap = bitmap(length, (index) => {
    const time = timeAt(index);
    if (time) data[index] = BigInt(time.ms) * 1000n + BigInt((time.ns / 1000) | 0);
    return time !== undefined;
  });
  return makeData({ type: new TimestampMicrosecond(), length, nullBitmap, data });
}

export function toIpc(columns: Record<string, Data>): Uint8Array {
  return tableToIPC(new Table(new RecordBatch(columns)), 'stream');
}
