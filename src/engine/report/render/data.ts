import { visible } from '../../model/text';
import { BYTE_ORDER_MARK, type CsvCell, csvLines } from '../csv';
import { escapeUnit, printableJson } from '../json';
import type { Remarks, Report, ReportFinding } from '../model';
import { dispositionOf, signature } from './entries';
import { linesOf } from './markup';

/** A report may be pasted into a page. */
const json = (value: unknown): string => printableJson(value).replace(/[<>]/g, escapeUnit);

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The model has no keys that come from a log. */
function renamed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renamed);
  if (typeof value !== 'object' || value === null) return value;
  const copy: Record<string, unknown> = {};
  for (const [key, inner] of Object.entries(value)) copy[snakeCase(key)] = renamed(inner);
  return copy;
}

/** The model itself, with one member or list item to a line. */
export function* reportJson(report: Report): Generator<string> {
  const command = { ...report.command, line: `${report.command.line} -o report.json` };
  for (const [index, [key, value]] of Object.entries({ ...report, command }).entries()) {
    yield `${index ? ',' : '{'}\n  "${snakeCase(key)}": `;
    if (!Array.isArray(value) || value.length === 0) yield json(renamed(value));
    else {
      for (const [place, item] of value.entries()) yield `${place ? ',' : '['}\n    ${json(renamed(item))}`;
      yield '\n  ]';
    }
  }
  yield '\n}\n';
}

const tagsOf = (remarks: readonly Remarks[]): string[] => [...new Set(remarks.flatMap(({ tags }) => tags))];

/** The columns of both exports of findings. Their `remarks` include those on the chain. */
const COLUMNS: Record<string, (finding: ReportFinding) => CsvCell> = {
  finding_id: ({ id }) => id,
  rule: ({ rule }) => rule,
  stage: ({ stage }) => stage,
  sentence: ({ sentence }) => sentence,
  field: ({ field }) => field,
  expected: ({ expected }) => expected,
  actual: ({ actual }) => actual,
  principal: ({ action }) => action.principal,
  operation: ({ action }) => action.operation,
  target: ({ action }) => action.target,
  chain_id: ({ action }) => action.chain,
  sources: ({ evidence }) => evidence.map(({ file, line }) => `${file}:${line}`).join(', '),
  rests_on_analyst: ({ restsOnAnalyst }) => restsOnAnalyst,
  disposition: ({ remarks }) => dispositionOf(remarks),
  starred: ({ remarks }) => remarks.some(({ starred }) => starred),
  tags: ({ remarks }) => tagsOf(remarks).join(', '),
  notes: ({ remarks }) =>
    remarks.flatMap(({ notes }) => notes.map((note) => `${note.text} (${signature(note)})`)).join('\n'),
};

export function* findingsCsv(findings: Iterable<ReportFinding>): Generator<string> {
  yield BYTE_ORDER_MARK + csvLines([['time', ...Object.keys(COLUMNS)]]);
  const shown = (cell: CsvCell): CsvCell =>
    typeof cell === 'string' ? linesOf(cell).map(visible).join('\n') : cell;
  for (const finding of findings)
    yield csvLines([
      [finding.action.time, ...Object.values(COLUMNS).map((column) => shown(column(finding)))],
    ]);
}

/** Timesketch needs a time on every line, and Plaso's convention for none is the epoch and "Not a time". */
export function* findingsTimesketch(findings: Iterable<ReportFinding>): Generator<string> {
  for (const finding of findings) {
    const { rule, sentence, action, remarks } = finding;
    yield `${json({
      message: `${rule}: ${sentence}`,
      datetime: (action.time ?? '1970-01-01T00:00:00.000Z').replace(/(\.\d{1,6})\d*Z$/, '$1+00:00'),
      timestamp_desc: action.time ? 'Action recorded' : 'Not a time',
      data_type: 'tracebind:finding',
      tag: tagsOf(remarks),
      ...Object.fromEntries(Object.entries(COLUMNS).map(([name, column]) => [name, column(finding)])),
    })}\n`;
  }
}
