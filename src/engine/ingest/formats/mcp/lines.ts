import type { JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type Output,
  share,
  type TextFormat,
  type TextReader,
  type TextRecord,
} from '../../format';
import { indentedJson, joinIndented } from './carriers/indented';
import { LocalTimes } from './carriers/local-time';
import { type Unwrapped, unwrapRecord, unwrapText } from './carriers/wrappers';
import { isJsonRpc, isMcp } from './protocol/message';
import { McpTraffic } from './protocol/traffic';

export const WIRE_LIMITS =
  "The user's prompt, the host's approval and any effect. A result is the server's own word, and a cancelled or unanswered call may have run.";

const NOT_A_MESSAGE = 'not a JSON-RPC message';
/** A gateway's or a tracer's own format may hold MCP messages too, and knows more about them. */
const WRAPPED = 0.45;

const FROM_EDITOR = '[editor -> server]';
const SERVER_OUTPUT = '[server stderr]';

const holdsMcp = ({ messages }: Unwrapped): boolean => messages.some(isMcp);

export class LineReader {
  private readonly traffic: McpTraffic;
  private readonly times: LocalTimes;
  private isEditorLog = false;

  constructor(out: Output, zone: string | undefined) {
    this.times = new LocalTimes(out, zone);
    this.traffic = new McpTraffic(out);
  }

  take(line: Unwrapped, at: Location): Ignored {
    let ignored: Ignored = NOT_A_MESSAGE;
    for (const message of line.messages) {
      const reason = this.receive(message, line, at);
      ignored &&= reason;
    }
    return ignored;
  }

  text(record: TextRecord): Ignored {
    const { text } = record;
    // VS Code logs each message itself, so a server that prints it too does not deliver it twice.
    this.isEditorLog ||= text.startsWith(FROM_EDITOR, text.indexOf(']') + 2);
    if (this.isEditorLog && text.startsWith(SERVER_OUTPUT, text.indexOf(']') + 2))
      return "a server's own output";
    const line = unwrapText(text);
    if (line.messages.length === 0 && /\{\s*\\?"(?:jsonrpc|method)\\?"/.test(text))
      throw new InputError('the JSON-RPC message is cut off or is not valid JSON');
    return this.take(line, record);
  }

  finish(): void {
    this.traffic.finish();
  }

  protected receive(message: JsonObject, line: Unwrapped, at: Location): Ignored {
    const route = { server: line.server, session: line.session };
    return this.traffic.receive(route, message, {
      at,
      time: this.timeOf(line, at),
      from: line.from,
      cut: line.cut,
    });
  }

  protected timeOf({ time }: Unwrapped, at: Location): Unwrapped['time'] {
    return typeof time === 'string' ? this.times.read(time, at) : time;
  }
}

export const mcpLines: JsonFormat = {
  id: 'mcp',
  title: 'MCP messages as JSON lines',
  foundAt:
    "A tee on a server's standard input and output, or a proxy's log: JSON-RPC messages, bare or under any key beside a time and a direction.",
  carries: ['tool'],
  proves:
    'Which tool a server was asked to run, with which arguments and under which definition, and what it answered.',
  cannotProve: WIRE_LIMITS,
  framing: 'json',
  detect(records): number {
    if (records.some(({ value }) => isJsonRpc(value) && isMcp(value)))
      return share(records, ({ value }) => isJsonRpc(value));
    const lines = records.map(({ value }) => unwrapRecord(value));
    return lines.some(holdsMcp) ? WRAPPED : 0;
  },
  open(out, { zone }): JsonReader {
    const reader = new LineReader(out, zone);
    return {
      read: (record) => reader.take(unwrapRecord(record.value), record),
      stray: (record) => reader.text(record),
      finish: () => reader.finish(),
    };
  },
};

export const mcpText: TextFormat = {
  ...mcpLines,
  id: 'mcp-text',
  title: 'MCP messages in a text log',
  foundAt:
    'A debug log or a saved event stream in which each JSON-RPC message follows any prefix: on one line, indented over several, or quoted.',
  framing: 'text',
  detect: (lines) =>
    joinIndented(lines).some((line) => !/^\s*[{"]/.test(line) && holdsMcp(unwrapText(line))) ? 0.4 : 0,
  open(out, { zone }): TextReader {
    const reader = new LineReader(out, zone);
    return {
      read: (record) => reader.text(record),
      continues: indentedJson(),
      finish: () => reader.finish(),
    };
  },
};
