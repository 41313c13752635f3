import { remembered } from '../../model/arrays';
import { type Column, FIELDS } from '../../model/contract';
import { tryParseJson } from '../../model/json';
import { LIMITS } from '../../model/limits';
import type { EventTable } from '../../model/table';
import { formatTime } from '../../model/time';
import { NONE, WORD } from '../../model/words';
import { WITNESS } from '../../reconstruct/folding';
import { isWithheld, normalTarget } from '../compare';
import type { RuleContext } from '../rule';
import { type FieldPath, follow } from './field-path';

/** Reads one path from events. */
export interface Reader {
  readonly path: FieldPath;
  /** The record of this event that has the field: itself or a witness. `NONE` if it is absent or withheld. */
  holder(row: number): number;
  /** Holders with one code have one value. It is 0 where the dictionary has no code for the value. */
  code(holder: number): number;
  /** Undefined if the path leads nowhere. */
  value(holder: number): unknown;
  /** Whether only the start of the field was kept. */
  isCut(holder: number): boolean;
  isWithheld(row: number): boolean;
}

/** The rules of a file ask about one event in turn, so a short memory spares each of them the parsing. */
const jsonReader = remembered((table: EventTable): ((code: number) => unknown) => {
  const recent = new Map<number, unknown>();
  return (code) => {
    if (recent.size > 1024) recent.clear();
    if (!recent.has(code)) recent.set(code, tryParseJson(table.strings.text(code)));
    return recent.get(code);
  };
});

/** Codes by row, with what the contract says an absent value counts as. */
function codeReader(table: EventTable, column: Column, { stage }: FieldPath): (row: number) => number {
  const codes = table.column(column);
  if (stage === 'effect' && column === 'access') return (row) => codes[row] || WORD.write;
  if (stage === 'effect' && column === 'result') return (row) => codes[row] || WORD.applied;
  if (stage !== 'tool' || column !== 'status') return (row) => codes[row];
  const unanswered = table.column('unanswered');
  return (row) => (unanswered[row] ? 0 : codes[row] || WORD.completed);
}

function valueReader(
  table: EventTable,
  column: Column,
  path: FieldPath,
  readTarget: (target: string) => unknown,
): Pick<Reader, 'code' | 'value'> {
  const code = codeReader(table, column, path);
  const json = jsonReader(table);
  const text = (row: number): string => table.strings.text(code(row));
  if (column === 'extra' || path.steps.length > 0)
    return { code, value: (row) => follow(json(code(row)), path.steps) };
  if (column === 'target') {
    const others = table.column('other_targets');
    return {
      code: (row) => (others[row] ? 0 : code(row)),
      value: (row) =>
        others[row]
          ? [text(row), ...table.list('other_targets', row)].map(readTarget)
          : readTarget(text(row)),
    };
  }
  const { kind } = FIELDS[column];
  if (kind === 'text' || kind === 'word') return { code, value: text };
  if (kind !== 'time') return { code, value: (row) => json(code(row)) };
  return {
    code,
    value(row): unknown {
      const instant = table.instant(column, row);
      return instant && formatTime(instant);
    },
  };
}

function withheldReader(table: EventTable, { field, steps, name }: FieldPath): (row: number) => boolean {
  if (!table.has('withheld')) return () => false;
  const names = [name, field ?? steps[0]];
  // An importer withholds the digest when the arguments that it has are not the whole or the real ones.
  if (field === 'arguments') names.push('args_digest');
  if (field === 'target') names.push('other_targets');
  const withheld = table.column('withheld');
  return (row) => withheld[row] !== 0 && names.some((name) => isWithheld(table, name, row));
}

export function pathReader(
  { table, folding }: RuleContext,
  path: FieldPath,
  readTarget = normalTarget,
): Reader {
  const { field = 'extra' } = path;
  const withholds = withheldReader(table, path);
  const stored = field === 'timestamp' ? undefined : codeReader(table, field, path);
  const has = (row: number): boolean =>
    (stored ? stored(row) !== 0 : !Number.isNaN(table.ms[row])) && !withholds(row);
  const isExcerpt = field === 'text' || field === 'arguments' || field === 'output';
  return {
    path,
    ...(field === 'timestamp'
      ? { code: () => 0, value: (row) => table.timestamp(row) }
      : valueReader(table, field, path, readTarget)),
    holder(row): number {
      if (row === NONE || has(row)) return row;
      // A witness that only proposed the call knows nothing of how it ended.
      return field === 'status' ? NONE : (folding.behind(row, WITNESS).find(has) ?? NONE);
    },
    isCut(row): boolean {
      const text = (isExcerpt && table.text(field, row)) || '';
      return text.endsWith('…') && (field === 'output' || text.length >= LIMITS.excerptChars - 1);
    },
    isWithheld: withholds,
  };
}

/** The value of an event, if all of it is on record. */
export function wholeValue(reader: Reader, row: number): unknown {
  const holder = reader.holder(row);
  return holder === NONE || reader.isCut(holder) ? undefined : reader.value(holder);
}

/** Works something out from an event's value, once for each distinct code. */
export function perCode<T>(reader: Reader, compute: (value: unknown) => T): (row: number) => T {
  const known = new Map<number, T>();
  return (row) => {
    const holder = reader.holder(row);
    const code = holder === NONE ? NONE : reader.code(holder);
    if (code !== 0 && known.has(code)) return known.get(code) as T;
    // Values that never repeat are not worth their memory.
    if (known.size > 1 << 16) known.clear();
    const result = compute(wholeValue(reader, row));
    known.set(code, result);
    return result;
  };
}
