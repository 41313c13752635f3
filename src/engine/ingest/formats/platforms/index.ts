import type { Format } from '../../format';
import type { HeaderTest } from '../mapped/csv';
import { inCsv } from '../otel/in-csv';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';

const hasColumns =
  (...choices: string[][]): HeaderTest =>
  (names) =>
    choices.some((wanted) => wanted.every((name) => names.includes(name)));

const LANGFUSE_COLUMNS =
  `id type name level input output metadata timestamp bookmarked traceId parentObservationId
  startTime endTime statusMessage userId sessionId`.split(/\s+/);
const LANGSMITH_COLUMNS =
  `id name run_type status error inputs outputs extra trace_id parent_run_id dotted_order
  start_time end_time session_name`.split(/\s+/);

export const platformFormats: readonly Format[] = [
  langfuse,
  inCsv(
    langfuse,
    "An export of Langfuse's Observations or Traces table, or one to blob storage.",
    LANGFUSE_COLUMNS,
    hasColumns(
      ['id', 'type', 'traceId', 'startTime', 'input'],
      ['id', 'type', 'traceId', 'startTime', 'level'],
      ['id', 'type', 'traceId', 'parentObservationId'],
      ['id', 'timestamp', 'bookmarked', 'input'],
      ['id', 'timestamp', 'bookmarked', 'sessionId'],
    ),
  ),
  langsmith,
  inCsv(
    langsmith,
    'A list of runs, saved as a table.',
    LANGSMITH_COLUMNS,
    hasColumns(['id', 'run_type', 'inputs']),
  ),
];
