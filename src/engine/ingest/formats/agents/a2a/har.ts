import type { JsonFormat } from '../../../format';
import { HAR_ENTRIES, harEntry, isHarEntry } from '../../mcp/carriers/har';
import { AgentHarReader, a2aExchange } from './http';
import { A2A_INFO } from './info';

export const a2aHar: JsonFormat = {
  ...A2A_INFO,
  id: 'a2a-har',
  title: 'HAR capture of A2A, with AP2 mandates',
  foundAt:
    "An HTTP proxy or a browser's network panel, saved with bodies. The JSON-RPC and HTTP+JSON bindings, event streams, agent cards, webhooks and any MCP exchanges are read.",
  framing: 'json',
  containers: [HAR_ENTRIES],
  detect: (records) =>
    records.some((record) => isHarEntry(record) && a2aExchange(harEntry(record))) ? 0.92 : 0,
  open: (out) => new AgentHarReader(out),
};
