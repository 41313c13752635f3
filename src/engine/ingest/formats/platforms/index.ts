import type { Format } from '../../format';
import type { HeaderTest } from '../mapped/csv';
import { inCsv } from '../otel/in-csv';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';

const hasColumns =
  (...choices: string[][]): HeaderTest =>
  (names) =>
    choices.some((wanted) => wanted.every((name) => names.includes(name)));

export const platformFormats: readonly Format[] = [
  langfuse,
  inCsv(
    langfuse,
    "An export of Langfuse's Observations or Traces table, or one to blob storage.",
    hasColumns(
      ['id', 'type', 'traceId', 'startTime'],
      ['id', 'type', 'trace_id', 'parent_observation_id'],
      ['id', 'timestamp', 'bookmarked'],
    ),
  ),
  langsmith,
  inCsv(langsmith, 'A list of runs, saved as a table.', hasColumns(['id', 'run_type', 'inputs'])),
];
