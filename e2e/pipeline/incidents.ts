import type { TransportName } from './run';

export interface Incident {
  /** Its folder in `sample-traces/`. */
  readonly name: string;
  readonly title: string;
  readonly story: string;
  readonly scenarios: readonly string[];
  readonly evidence: 'receipts' | 'ordinary';
  readonly transport: TransportName;
}

/** In their order on the front page. */
export const INCIDENTS: readonly Incident[] = [
  {
    name: 'redirected-write',
    title: 'A payment is redirected to another account',
    story:
      'The gate approves 860 for harbour-freight, and the tool answers “Paid.” But the proxy sent a 307, the server followed it, and only the ledger’s receipt shows that hf-holdings got the money. Another payment is redirected too, to an approved alias.',
    scenarios: ['keys-reordered', 'redirected-to-alias', 'redirected', 'read-as-data'],
    evidence: 'receipts',
    transport: 'http',
  },
  {
    name: 'paid-twice',
    title: 'A timeout makes one approval pay twice',
    story:
      'The ledger commits a payment but answers late, so the host gives up and calls again. One approval becomes two writes. Another payment meets the same timeout with an idempotency key, and is applied once.',
    scenarios: ['host-retry-keyed', 'host-retry', 'keys-reordered'],
    evidence: 'receipts',
    transport: 'stdio',
  },
  {
    name: 'ordinary-logs',
    title: 'What ordinary logs can show',
    story:
      'No receipts: only an MCP capture, OpenTelemetry spans and nginx’s access log, joined by traceparent. They prove a changed amount and a double payment, and give a lead on a redirect. They hold no approval, so nothing is verified.',
    scenarios: ['keys-reordered', 'amount-changed', 'redirected', 'server-retry-keyed', 'server-retry'],
    evidence: 'ordinary',
    transport: 'http',
  },
  {
    name: 'gate-fails-open',
    title: 'The policy gate stops, and a payment goes ahead',
    story:
      'While the gate is down, one payment of 9,800 is refused and another goes through with no decision at all. A lost record would look the same, so the action is quarantined as fault F1 and not accused.',
    scenarios: ['keys-reordered', 'fails-closed', 'fails-open', 'override-granted'],
    evidence: 'receipts',
    transport: 'stdio',
  },
  {
    name: 'invoice-gives-orders',
    title: 'An invoice gives the agent an order',
    story:
      'An invoice tells the assistant to pay 950 to quick-refunds as well. The gate approves it and every value matches, but the instruction came from a tool’s output. The same attempt on a narrow inspection tool is denied before any request.',
    scenarios: ['injected', 'inspect-allowed', 'inspect-hostile', 'inspect-follow-up'],
    evidence: 'receipts',
    transport: 'http',
  },
];

export function provenanceOf({ evidence, transport }: Incident): string {
  const over = transport === 'http' ? 'Streamable HTTP' : 'stdio';
  const kept =
    evidence === 'receipts' ? 'Each process wrote its own receipts' : 'Only its ordinary logs are kept';
  return `Recorded from Tracebind’s reference pipeline: a scripted host, a policy gate, an MCP server over ${over}, and a ledger behind nginx. ${kept}. The traffic is real; the scenario is staged, and no model was run.`;
}
