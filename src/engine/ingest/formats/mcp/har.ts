import type { JsonFormat, JsonReader } from '../../format';
import { HAR_ENTRIES, harEntry, isHarEntry } from './carriers/har';
import { isMcpExchange, McpOverHttp } from './http';
import { WIRE_LIMITS } from './lines';

/** Low, so that a reader of another protocol over HTTP can claim the file. */
const NO_MCP_SEEN = 0.3;

export const mcpHar: JsonFormat = {
  id: 'har',
  title: 'HAR capture of MCP over HTTP',
  foundAt:
    "A browser's network panel or an HTTP proxy, saved with bodies. JSON and event-stream responses are read.",
  carries: ['tool'],
  proves:
    'Which tool a server was asked to run, with which arguments and under which definition, what it answered, and where it asked for more authority. No token or session id enters an event, but the file itself holds them.',
  cannotProve: `${WIRE_LIMITS} The events of a stream have no times of their own.`,
  framing: 'json',
  containers: [HAR_ENTRIES],
  detect(records): number {
    const entries = records.filter(isHarEntry);
    if (entries.length === 0) return 0;
    return entries.some((record) => isMcpExchange(harEntry(record))) ? 0.9 : NO_MCP_SEEN;
  },
  open(out): JsonReader {
    const http = new McpOverHttp(out);
    return {
      read: (record) => http.read(harEntry(record), record),
      finish(): void {
        http.finish();
        if (!http.hasSeenMcp)
          out.notice({ sentence: 'This HAR capture holds no MCP traffic, so it gives no calls.' });
      },
    };
  },
};
