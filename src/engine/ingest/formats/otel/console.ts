import { asObject, isObject, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { type Ignored, type JsonFormat, NOT_OWNED, type TextFormat, type TextReader } from '../../format';
import { CUT, parseLiteral } from './literals';
import { isLogRow, rowTraceId } from './rows';
import { traceId } from './span';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours begin with an escape
const COLOUR = /\u001b\[\d+m/g;
const TRACE_LINE = /^ {2}traceId: \S*(?:'[\da-f]{32}'|undefined)/;
const OWN_LINE = /^ {2}(?:instrumentation(?:Scope|Library)|traceState|severityText): /;
/** A log record has its span's id in this place. */
const SPAN_START = /\n {2}traceId: '([\da-f]{32})',\n {2}(?:parent\w+|traceState|name): /;

/** An attribute may be a structure, of which the exporter prints two levels. A message's parts lie deeper. */
function cutAttributes({ attributes }: JsonObject): number {
  return Object.values(asObject(attributes)).filter(
    (value) => typeof value === 'object' && JSON.stringify(value).includes(`"${CUT}"`),
  ).length;
}

/** The JavaScript SDK's console exporters print each record as a block in Node's notation, among the program's output. */
export function consoleFormat(rows: JsonFormat): TextFormat {
  const { carries, proves, cannotProve } = rows;
  return {
    id: 'otel-js-console',
    title: 'OpenTelemetry JavaScript console output',
    foundAt:
      "The standard output of a Node program with the SDK's console exporter for spans or log records.",
    carries,
    proves,
    cannotProve,
    framing: 'text',
    grouped: true,
    detect: (lines) =>
      [TRACE_LINE, OWN_LINE].every((mark) => lines.some((line) => mark.test(line))) ? 0.9 : 0,
    open(out, options): TextReader {
      const reader = rows.open(out, options);
      let isInBlock = false;
      return {
        continues(padded): boolean {
          const line = padded.trimEnd();
          const belongs = isInBlock && (line === '}' || line.startsWith('  '));
          isInBlock = belongs ? line !== '}' : line === '{';
          return belongs;
        },
        read({ text, line, offset, length }): Ignored {
          if (!/^\{ *\n/.test(text) || !text.includes('\n  traceId: ')) return 'other output';
          const block = text.includes('\u001b') ? text.replace(COLOUR, '') : text;
          // Reading the notation is most of the work, so only the thread that owns a span does it.
          const trace = traceId(SPAN_START.exec(block)?.[1]);
          if (trace && !out.owns(trace)) return NOT_OWNED;
          const value = parseLiteral(block);
          if (!isObject(value) || (trace && (isLogRow(value) || rowTraceId(value) !== trace)))
            throw new InputError(
              'the printed record is cut off or mixed with other output; export OTLP/JSON',
            );
          value.droppedAttributesCount = cutAttributes(value);
          return reader.read({ line, offset, length, value, path: '', parents: [] });
        },
        finish: () => reader.finish?.(),
      };
    },
  };
}
