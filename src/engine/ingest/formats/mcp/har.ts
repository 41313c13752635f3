import type { JsonFormat } from '../../format';
import { AgentHarReader } from '../agents/a2a/http';
import { HAR_ENTRIES, harEntry, isHarEntry } from './carriers/har';
import { isMcpExchange } from './http';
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
  // A2A may start after the part of the file that detection sees.
  open: (out) => new AgentHarReader(out),
};
