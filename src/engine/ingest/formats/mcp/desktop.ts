import { type JsonObject, tryParseJson } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { textDigest } from '../../calls/describe';
import type { Ignored, TextFormat, TextReader } from '../../format';
import { leadingJson } from './carriers/wrappers';
import { WIRE_LIMITS } from './lines';
import type { Vantage } from './protocol/events';
import { isJsonRpc, type Side } from './protocol/message';
import { McpTraffic } from './protocol/traffic';

const LEVEL = '(?:info|warn|warning|error|debug)';
/** `mcp.log` puts the level first, and a server's own file its name. */
const LINE = new RegExp(
  `^\\uFEFF?(\\d{4}-\\d\\d-\\d\\dT\\S+) (?:\\[${LEVEL}\\] \\[([^\\]]+)\\]|\\[([^\\]]+)\\] \\[${LEVEL}\\]) (?:Message from (client|server): )?`,
);
const STARTED = 'Initializing server...';
const SHORTENED = /\[\d+ chars truncated\]/;
const METADATA = ' { metadata: undefined }';

/** What can still be read of a message that was cut, or logged as `method="tools/call" id=12 params`. */
function salvage(text: string): JsonObject | undefined {
  const method = /^(?:\{(?:"jsonrpc":"2\.0",|"id":[^,]+,)*"method":|method=)"([^"]+)"/.exec(text)?.[1];
  const [, id] =
    /^(?:\{(?:"jsonrpc":"2\.0",|"method":"[^"]+",)*"id":|(?:method="[^"]+" )?id=)(\d+|"[^"]*")/.exec(text) ??
    /"id":(\d+|"[^"]*")\}$/.exec(text) ??
    [];
  const message = { jsonrpc: '2.0', id: id && tryParseJson(id) };
  if (method)
    return { ...message, method, params: { name: /"params":\{"name":"([^"\\]+)"/.exec(text)?.[1] } };
  if (id === undefined) return undefined;
  const error = /^[^[]{0,80}?(?:"error":\{"code":| error\b\D*?)(-\d+|$)/.exec(text);
  if (error) return { ...message, error: { code: Number(error[1]) || undefined } };
  return /"isError":true\}/.test(text) ? { ...message, result: { isError: true } } : message;
}

/**
 * The app writes each message to `mcp.log` and to the server's own file, up to a millisecond apart, and gives the
 * call no id. So one is made from what both lines share.
 */
function twinFiles(): Vantage {
  const seen = new Map<string, number>();
  return {
    witness: 'client',
    sharedId({ time, ids, fields }, server): string {
      const key = textDigest(
        `${String(time).slice(0, 16)} ${server} ${ids[0]} ${fields.operation} ${fields.args_digest ?? fields.target}`,
      ).slice(0, 20);
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      return `desktop-${key}-${count}`;
    },
  };
}

export const claudeDesktop: TextFormat = {
  id: 'claude-desktop-mcp',
  title: 'Claude Desktop MCP log',
  foundAt:
    '`mcp.log` and `mcp-server-*.log` in `~/Library/Logs/Claude` or `%APPDATA%\\Claude\\logs`. The two repeat each other and can be opened together.',
  carries: ['tool'],
  proves: 'Which tools the app called on which server, when and with which arguments, and what came back.',
  cannotProve: `${WIRE_LIMITS} The arguments of a message that the app shortened are unknown.`,
  framing: 'text',
  detect(lines): number {
    const isOwn = lines.some((line) => {
      const match = LINE.exec(line);
      return match && (match[4] !== undefined || line.startsWith(STARTED, match[0].length));
    });
    // However much of the file is a server's own output, and whatever that looks like.
    return isOwn ? 0.95 : 0;
  },
  open(out): TextReader {
    const traffic = new McpTraffic(out, twinFiles());
    return {
      read(record): Ignored {
        const match = LINE.exec(record.text);
        if (!match) return "a server's own output";
        const route = { server: match[2] ?? match[3] };
        const line = record.text.trimEnd();
        const text = line.slice(match[0].length, line.endsWith(METADATA) ? -METADATA.length : undefined);
        if (!match[4]) {
          if (text.startsWith(STARTED)) traffic.disconnect(route);
          return 'a status or error line of the app';
        }
        const value = /^[[{]/.test(text) ? leadingJson(text) : undefined;
        const messages = value === undefined ? [salvage(text)] : [value].flat().filter(isJsonRpc);
        const cut = value === undefined || SHORTENED.test(text);
        const envelope = { at: record, time: match[1], from: match[4] as Side, cut };
        if (!messages[0]) throw new InputError('the message is cut off or is not JSON-RPC');
        const reasons = messages.map((message) => traffic.receive(route, message as JsonObject, envelope));
        return reasons.includes(undefined) ? undefined : reasons[0];
      },
      finish: () => traffic.finish(),
    };
  },
};
