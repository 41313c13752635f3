import { FIELDS, type Field } from '../../../model/contract';
import { InputError } from '../../../model/limits';
import { parseTime } from '../../../model/time';
import { STAGES, type Stage } from '../../../model/words';
import type { Head } from '../../head';
import { columnKey } from './csv';
import { dateParts } from './dates';
import {
  FIELD_HINTS,
  STAGE_COLUMNS,
  STAGE_FIELDS,
  VERDICT_COLUMNS,
  VERDICT_FIELDS,
  WORD_HINTS,
} from './hints';
import { guessLayouts, type Sample, sampleOf, valuesOf } from './sample';
import { type EventRule, MAPPING_VERSION, type Mapping, type ValueSource } from './schema';

type Hints = Readonly<Record<string, readonly string[]>>;

/** The columns that go by one of these names, the likeliest first. `user.name` goes by `username`, `user` and `name`. */
function named(sample: Sample, names: readonly string[]): string[] {
  const rank = (column: string): number => {
    const path = column
      .replace(/^[@_]|\s*\(.*\)$/g, '')
      .split('.')
      .map(columnKey);
    const isLabel = path.length > 1 && ['name', 'id', 'email'].includes(path[path.length - 1]);
    const keys = [path.slice(-2).join(''), path[path.length - (isLabel ? 2 : 1)]];
    const index = names.findIndex((name) => keys.includes(name));
    return index < 0 ? -1 : index + path.length * 100;
  };
  return sample.columns
    .filter((column) => rank(column) >= 0 && valuesOf(sample, column).length > 0)
    .sort((a, b) => rank(a) - rank(b));
}

const isTime = (value: string): boolean => Boolean(parseTime(value) ?? dateParts(value)?.hour);

function mostly(values: readonly string[], test: (value: string) => boolean): boolean {
  return values.filter(test).length * 2 > values.length;
}

function timeSource(sample: Sample): ValueSource | undefined {
  const having = (columns: readonly string[], test: (value: string) => boolean): string | undefined =>
    columns.find((column) => mostly(valuesOf(sample, column), test));
  const likely = named(sample, FIELD_HINTS.timestamp ?? []);
  const day = having(sample.columns, (value) => dateParts(value) !== undefined && !isTime(value));
  const clock = having(sample.columns, (value) => /^\d\d?:\d\d/.test(value));
  return (
    having(likely, isTime) ??
    (day && clock ? { template: `{${day}} {${clock}}` } : undefined) ??
    // A long number under another name may as well be an id.
    having(sample.columns, (value) => isTime(value) && !/^[\d.]+$/.test(value)) ??
    likely[0]
  );
}

/** A format is proposed only where a sampled date shows whether the day or the month comes first. */
function timeFormat(sample: Sample, source: ValueSource | undefined): string | undefined {
  if (typeof source !== 'string') return undefined;
  for (const value of valuesOf(sample, source)) {
    const { first, next, year, second, half, zone } = dateParts(value) ?? {};
    if (!first || Math.max(Number(first), Number(next)) <= 12) continue;
    const [, mark, gap] = /^\d+(.)\d+.\d+(\D+)/.exec(value) ?? [];
    const date = [...(Number(first) > 12 ? ['dd', 'MM'] : ['MM', 'dd']), 'y'.repeat(year?.length ?? 4)];
    const spaced = (part: string | undefined, letter: string): string =>
      part ? (value.includes(` ${part}`) ? ` ${letter}` : letter) : '';
    return `${date.join(mark)}${gap}${half ? 'hh' : 'HH'}:mm${second ? ':ss' : ''}${spaced(half, 'a')}${spaced(zone, 'X')}`;
  }
  return undefined;
}

function wordFor(hints: Hints, value: string): string | undefined {
  const key = columnKey(value).replaceAll('.', '');
  return Object.keys(hints).find((word) => hints[word].includes(key));
}

/** A value that no hint covers is left out of the table, so that its rows are rejected until the analyst decides. */
function verdictSource(sample: Sample, field: 'outcome' | 'status' | 'result'): ValueSource | undefined {
  const hints: Hints = WORD_HINTS[field];
  const isAboutApproval = (column: string): boolean => /decision|verdict|approv|allow/i.test(column);
  for (const path of named(sample, [field, ...VERDICT_COLUMNS])) {
    const seen = valuesOf(sample, path);
    const known = seen.filter((value) => wordFor(hints, value));
    const saysAllow = known.some((value) => /^(?:allow|approv|permit|grant)/i.test(value));
    if (field === 'outcome' ? !isAboutApproval(path) && !saysAllow : isAboutApproval(path)) continue;
    if (
      known.length * 2 < seen.length ||
      (field !== 'outcome' && seen.some((value) => /^allow/i.test(value)))
    )
      continue;
    const table = known
      .map((value) => [value, wordFor(hints, value)])
      .filter(([from, to]) => from?.toLowerCase() !== to);
    return table.length > 0 ? { path, values: Object.fromEntries(table) } : path;
  }
  return undefined;
}

function fieldSource(sample: Sample, field: Field): ValueSource | undefined {
  if (field === 'timestamp') return timeSource(sample);
  const { words } = FIELDS[field];
  return named(sample, [columnKey(field), ...(FIELD_HINTS[field] ?? [])]).find((column) =>
    mostly(valuesOf(sample, column), (value) =>
      words
        ? words.includes(value.toLowerCase())
        : field === 'arguments' || field === 'output' || !value.startsWith('{'),
    ),
  );
}

function eventRule(sample: Sample, stage: Stage): EventRule {
  const sources = STAGE_FIELDS[stage].map((field) => [field, fieldSource(sample, field)]);
  if (stage !== 'prompt') sources.push([VERDICT_FIELDS[stage], verdictSource(sample, VERDICT_FIELDS[stage])]);
  return { stage, fields: Object.fromEntries(sources.filter(([, source]) => source)) };
}

/** One event for each kind of row, where a column names the kind. */
function eventsByKind(sample: Sample): EventRule[] | undefined {
  for (const path of named(sample, STAGE_COLUMNS)) {
    const events = STAGES.flatMap((stage) => {
      const is = valuesOf(sample, path).filter((value) => wordFor(WORD_HINTS.stage, value) === stage);
      const rows = sample.rows.filter(({ cells }) => is.includes(cells.get(path)?.trim() ?? ''));
      return is.length > 0
        ? { stage, where: [{ path, is }], fields: eventRule({ ...sample, rows }, stage).fields }
        : [];
    });
    if (events.length > 1 || (events.length === 1 && events[0].stage !== 'effect')) return events;
  }
  return undefined;
}

/** An effect is never guessed: only the analyst knows that a log is independent of the agent. */
function eventsOfEachRow(sample: Sample): EventRule[] {
  const [decision, tool] = [eventRule(sample, 'decision'), eventRule(sample, 'tool')];
  if (!decision.fields.outcome) return [tool];
  if (!tool.fields.status) return [decision];
  const { span_id: _span, parent_id: _parent, ...toolFields } = tool.fields;
  return [decision, { stage: 'tool', fields: toolFields }];
}

function pathOf(source: ValueSource): string {
  return typeof source === 'string' ? source : ((source as { path?: string }).path ?? '');
}

function mappingFor(sample: Sample, name: string): Mapping {
  const events = eventsByKind(sample) ?? eventsOfEachRow(sample);
  const used = new Set(
    events.flatMap(({ where = [], fields }) => [
      ...where.flatMap(({ path }) => path),
      ...Object.values(fields).map(pathOf),
    ]),
  );
  const fullest = sample.rows.reduce((a, b) => (b.cells.size > a.cells.size ? b : a));
  const isCommon = (column: string): boolean =>
    fullest.cells.has(column) &&
    sample.rows.filter(({ cells }) => cells.has(column)).length * 2 >= sample.rows.length;
  const common = sample.columns.filter(isCommon).sort((a, b) => Number(used.has(b)) - Number(used.has(a)));
  const format = timeFormat(sample, timeSource(sample));
  return {
    tracebind_mapping: MAPPING_VERSION,
    name,
    ...sample.layout,
    requires: (common.length > 0 ? common : [...fullest.cells.keys()]).slice(0, 4),
    ...(format && { time: { format } }),
    events,
  };
}

/** A mapping's name for a file: `logs/Gate Log.csv.gz` gives `gate-log`. */
export function nameFor(file: string): string {
  const stem = file.slice(file.lastIndexOf('/') + 1).split('.')[0];
  return stem.toLowerCase().replace(/\W+/g, '-').slice(0, 48).replace(/^-|-$/g, '') || 'log';
}

/** Proposes a mapping from the first records of a file. Throws an `InputError` if it finds none. */
export function suggestMapping(head: Head, name: string): Mapping {
  const samples = guessLayouts(head)
    .map((layout) => sampleOf(head, layout))
    .filter(({ rows }) => rows.some(({ cells }) => cells.size > 0));
  if (samples.length === 0) throw new InputError('the start of the file holds no records to map');
  // A list that few records have is a detail of those records.
  const likely = samples.filter(({ rows }) => rows.length * 2 >= samples[0].rows.length);
  const proposals = likely.map((sample) => {
    const mapping = mappingFor(sample, name);
    const fields = new Set(mapping.events.flatMap(({ fields }) => Object.keys(fields)));
    const isWrapper = sample.rows.length === 1 && !sample.layout.records;
    return { mapping, score: fields.size + (fields.has('operation') ? 3 : 0) - (isWrapper ? 0.5 : 0) };
  });
  return proposals.reduce((best, next) => (next.score > best.score ? next : best)).mapping;
}
