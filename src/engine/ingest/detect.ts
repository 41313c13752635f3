import { asObject } from '../model/json';
import { formatBytes, InputError, LIMITS } from '../model/limits';
import type { Source } from '../model/source';
import { type Bytes, NOT_UTF8 } from './bytes';
import type { Format } from './format';
import { FIRST_LOOK, Head } from './head';

/** Past a second look, more of a file is read only if its records are so long that there are fewer than this. */
const ENOUGH_RECORDS = 50;

function confidence(format: Format, head: Head): number {
  if (format.framing === 'text')
    return !head.isAllJson && head.lines.length > 0 ? format.detect(head.lines) : 0;
  const records = head.records(format.containers);
  return records.length > 0 ? format.detect(records) : 0;
}

/**
 * Of two that are equally sure, the earlier, so none is asked after one that is certain. A format that throws does
 * not keep another from reading the file.
 */
function surest(formats: readonly Format[], head: Head): Format | undefined {
  let best: Format | undefined;
  let bestScore = 0;
  let failure: string | undefined;
  for (const format of formats) {
    try {
      const score = confidence(format, head);
      if (score >= 1) return format;
      if (score > bestScore) [best, bestScore] = [format, score];
    } catch (error) {
      failure ??= `the ${format.id} reader failed on the start of the file (${(error as Error).message})`;
    }
  }
  if (failure && !best) throw new InputError(failure);
  return best;
}

const OTLP_PROTOBUF =
  "it is binary OTLP (protobuf), which is not read; export OTLP/JSON, for example with `format: json` in the Collector's file exporter";

/** A resource attribute that every SDK sets, as protobuf frames it: a tag, the name's length, the name, the next tag. */
const isOtlpProtobuf = (bytes: Uint8Array): boolean =>
  new TextDecoder().decode(bytes.subarray(0, 8192)).includes('\n\fservice.name\x12');

/** Docker's, the journal's and CloudWatch's records: the key that holds the line, and one that tells the wrapper. */
const WRAPPED_TEXT = [
  ['log', 'stream'],
  ['MESSAGE', '__REALTIME_TIMESTAMP'],
  ['message', 'ingestionTime'],
];
const PREFIXED_JSON = /^[^{"]+\{".*\}\s*$/;

const EMPTY = 'the file is empty';
const EMPTY_LIST = 'the file holds an empty list of records';

/** Whether a source's error says only that there was nothing to read. */
export const isEmptyFile = ({ error }: Source): boolean => error === EMPTY || error === EMPTY_LIST;

function endsInEmptyList(value: unknown, [key, ...rest]: readonly string[]): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return key !== undefined && endsInEmptyList(asObject(value)[key], rest);
}

/** What an export gives when nothing matched: `[]`, or a format's wrapper around that, with at most counts beside it. */
function isEmptyList(head: Head, formats: readonly Format[]): boolean {
  if (head.lines.every((line) => /^[\s[\]{}]*$/.test(line)))
    return /^(?:\[\]|\{\})+$/.test(head.lines.join('').replace(/\s/g, ''));
  const [record, second] = head.records();
  if (!record || second) return false;
  const isContent = (value: unknown): boolean =>
    (typeof value === 'string' || Array.isArray(value)) && value.length > 0;
  return (
    !Object.values(record.value).some(isContent) &&
    formats
      .flatMap((format) => (format.framing === 'text' ? [] : (format.containers ?? [])))
      .some((path) => endsInEmptyList(record.value, path.split('.')))
  );
}

function whyUnknown(head: Head, formats: readonly Format[]): string {
  if (head.isWhole && head.problems.length === 0 && isEmptyList(head, formats)) return EMPTY_LIST;
  if (isOtlpProtobuf(head.bytes)) return OTLP_PROTOBUF;
  const keys = Object.keys(head.records()[0]?.value ?? {});
  const textKey = WRAPPED_TEXT.find((wrapper) => wrapper.every((key) => keys.includes(key)))?.[0];
  if (textKey)
    return `its records wrap the lines of another log; take them out, for example with jq -r .${textKey}`;
  if (keys.length > 0) {
    return `its records are JSON of no known format (keys: ${keys.slice(0, 8).join(', ').slice(0, 200)}); map its fields in the page or with tracebind map`;
  }
  if (head.problems.includes(NOT_UTF8) || head.bytes.includes(0)) return NOT_UTF8;
  if (head.lines.length > 0 && head.lines.every((line) => PREFIXED_JSON.test(line)))
    return "its lines have text before their JSON, as grep, kubectl and the journal add it; remove that, for example with sed 's/^[^{]*//'";
  if (head.lines.length === 0 && head.isWhole) return EMPTY;
  if (head.lines.length === 0)
    return `a record is longer than the limit of ${formatBytes(LIMITS.recordBytes)}`;
  if (head.problems.length > 0) return `it holds no readable record: ${head.problems[0]}`;
  return 'it holds no records of a known format; if it is CSV or TSV, map its fields in the page or with tracebind map';
}

/** Tells a file's format by its content. Throws an `InputError` that says why it cannot. */
export async function detectFormat(file: Bytes, formats: readonly Format[]): Promise<Format> {
  for (let size = FIRST_LOOK; ; size *= 32) {
    const head = await Head.read(file, size);
    const format = surest(formats, head);
    if (format) return format;
    const hopeless = (size > FIRST_LOOK && head.mostRecords >= ENOUGH_RECORDS) || head.bytes.includes(0);
    if (head.isWhole || hopeless || size >= LIMITS.recordBytes)
      throw new InputError(whyUnknown(head, formats));
  }
}
