import { ensure } from '../../../model/arrays';
import { describeCall } from '../../calls/describe';
import type { Ignored, Output, TextFormat, TextReader, TextRecord } from '../../format';
import { LocalTimes } from './carriers/local-time';
import { WIRE_LIMITS } from './lines';
import { Call } from './protocol/call';
import { emitCall } from './protocol/events';
import { shareAnswers } from './protocol/unnumbered';

/** Older versions write all servers to one file, each line after the server's name. */
const LINE =
  /^\uFEFF?(\d{4}-\d\d-\d\d [\d:.]+) \[\w+\] (?:([^:']{1,100}): )??(Calling|Successfully called|Error calling) tool '([^']+)'(?: with toolCallId: (\S+)|: (.*))?/;
const OWN_LINE =
  /^\uFEFF?\d{4}-\d\d-\d\d [\d:.]+ \[info\] (?:[^:']{1,100}: )?Handling (?:CallTool|CreateClient|ListOfferings) action(?:$|[,\r]| for tool )/;
/** Far quicker than `LINE` to fail, as it does on most lines. */
const ABOUT_A_CALL = /(?:[Cc]alling|called) tool '/;
const RESTARTED = /^\S+ \S+ \[info\] (?:([^:']{1,100}): )?Handling CreateClient action/;
const CODE = /MCP error (-?\d+)/;

/** The calls of one tool that are under way, and the ends that have been logged for them. */
interface Overlap {
  readonly calls: Call[];
  readonly ends: Call[];
}

class CursorReader implements TextReader {
  private readonly times: LocalTimes;
  /** By server and tool. An end names no call. */
  private readonly open = new Map<string | undefined, Map<string, Overlap>>();

  constructor(
    private readonly out: Output,
    zone: string | undefined,
  ) {
    this.times = new LocalTimes(out, zone);
  }

  read(record: TextRecord): Ignored {
    const { text } = record;
    const match = ABOUT_A_CALL.test(text) && LINE.exec(text);
    if (!match) {
      const restart = text.includes('CreateClient') && RESTARTED.exec(text);
      if (restart) this.close(restart[1]);
      return "a status line, or a server's own output";
    }
    const [, time, server, verb, tool, callId, message] = match;
    const envelope = { at: record, time: this.times.read(time, record) };
    const tools = ensure(this.open, server, () => new Map<string, Overlap>());
    const call = new Call(envelope, 0, undefined);
    if (verb === 'Calling') {
      call.request(undefined, describeCall(tool, undefined), {}, envelope);
      call.callId = callId;
      ensure(tools, tool, () => ({ calls: [], ends: [] })).calls.push(call);
      return undefined;
    }
    const overlap = tools.get(tool);
    if (!overlap) return 'an answer to no recorded request';
    const code = Number(CODE.exec(message ?? '')?.[1]);
    // Without a code the error is Cursor's own, and does not say what the server did.
    if (verb !== 'Error calling') call.conclude({ result: {} }, envelope);
    else if (code) call.conclude({ error: { code, message } }, envelope);
    else call.end('incomplete', message, envelope);
    if (overlap.ends.push(call) < overlap.calls.length) return undefined;
    shareAnswers(overlap.calls, overlap.ends);
    this.emit(server, overlap);
    tools.delete(tool);
    return undefined;
  }

  finish(): void {
    for (const server of this.open.keys()) this.close(server);
  }

  private close(server: string | undefined): void {
    for (const overlap of this.open.get(server)?.values() ?? []) this.emit(server, overlap);
    this.open.delete(server);
  }

  private emit(server: string | undefined, { calls }: Overlap): void {
    for (const call of calls) emitCall(this.out, call, server, { witness: 'client' });
  }
}

export const cursorMcp: TextFormat = {
  id: 'cursor-mcp',
  title: 'Cursor MCP log',
  foundAt: "The MCP channels of Cursor's Output panel, which it saves in its `logs` folder.",
  carries: ['tool'],
  proves: 'Which tools the editor called, when, and whether an answer came.',
  cannotProve: `${WIRE_LIMITS} It holds no arguments or results, so a tool's own error may read as completed.`,
  framing: 'text',
  detect: (lines) => (lines.some((line) => OWN_LINE.test(line) || LINE.exec(line)?.[5]) ? 0.9 : 0),
  open: (out, { zone }) => new CursorReader(out, zone),
};
