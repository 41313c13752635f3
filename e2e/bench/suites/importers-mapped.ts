import { linesOf, timeImporters } from '../importers';
import { generated } from '../measure';

const hex = (index, length) =>
  (Math.imul(index + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0').repeat(8).slice(0, length);
const time = (index) => new Date(Date.UTC(2026, 11, 1) + index * 40).toISOString();
const user = (index) => `user-${index % 50}@example.com`;
const tool = (index) => ['close_ticket', 'read_file', 'search', 'refund'][index % 4];

const toolhive = (index) =>
  JSON.stringify({
    time: time(index),
    level: 'AUDIT',
    msg: 'audit_event',
    audit_id: hex(index, 32),
    type: 'mcp_tool_call',
    logged_at: time(index),
    outcome: index % 50 ? 'success' : 'denied',
    component: 'tickets',
    source: { type: 'network', value: '10.0.0.5', extra: { user_agent: 'node' } },
    subjects: { user: user(index), user_id: `u${index % 50}` },
    target: { endpoint: '/mcp', method: 'tools/call', type: 'tool', name: tool(index) },
    metadata: { extra: { duration_ms: 40, transport: 'http', backend_name: 'tickets' } },
    data: { request: { id: index } },
  });

const github = (index) =>
  JSON.stringify({
    '@timestamp': Date.parse(time(index)),
    _document_id: hex(index, 22),
    action: 'protected_branch.update',
    actor: `dev-${index % 50}`,
    actor_id: index % 50,
    actor_ip: '10.0.0.5',
    org: 'o',
    org_id: 7,
    repo: `o/r${index % 900}`,
    repo_id: index % 900,
    operation_type: 'modify',
    created_at: Date.parse(time(index)),
    request_id: hex(index, 32),
    hashed_token: hex(index % 50, 44),
    user_agent: 'github-mcp-server/1.0 (claude-code/2.1)',
  });

const opa = (index) =>
  JSON.stringify({
    labels: { id: hex(1, 32), version: '1.0.0' },
    decision_id: hex(index, 32),
    timestamp: time(index),
    path: 'mcp/allow',
    input: { user: user(index), tool: tool(index), args: { amount: index } },
    result: index % 50 > 0,
    bundles: { authz: { revision: 'r9' } },
    requested_by: '10.0.0.5:4000',
    trace_id: hex(index, 32),
    span_id: hex(index, 16),
  });

const agentgateway = (index) =>
  `${time(index)}\tinfo\trequest gateway=ns/gw route=ns/tools src.addr=10.0.0.5:4000 http.method=POST http.path=/mcp http.status=${index % 50 ? 200 : 403} trace.id=${hex(index, 32)} span.id=${hex(index, 16)} jwt.sub=${user(index)} protocol=mcp mcp.method.name=tools/call mcp.target=tickets mcp.resource.type=tool gen_ai.tool.name=${tool(index)} mcp.session.id=${hex(index >> 8, 32)}= duration=4ms`;

function receiptRow(index) {
  const [action, step] = [index >> 2, index % 4];
  const bound =
    step > 0 ? `${tool(action)},https://erp.example/invoices/${action},sha256:${hex(action, 64)}` : ',,';
  const own = [
    'prompt,host,user_input,,',
    'decision,gate,,allow,pay;read',
    'tool,billing,,,pay',
    'effect,ledger,,,',
  ][step];
  return `evt-${hex(index, 24)},${time(index)},${hex(action, 32)},${hex(index, 16)},${step > 0 ? hex(index - 1, 16) : ''},${user(action)},${bound},${own}`;
}
const RECEIPT_HEADER =
  'event_id,timestamp,trace_id,span_id,parent_id,principal,operation,target,args_digest,stage,component,origin,outcome,capabilities';

const callRow = (index) =>
  `${time(index)};${hex(index, 32)};${user(index)};${tool(index)};https://erp.example/invoices/${index};ok;10.0.0.5;"client 2.1; linux";${hex(index, 64)}`;
const CALL_HEADER = 'Time;Trace;User;Tool;Resource;Status;Address;Agent;Signature';
const CALL_MAPPING = {
  tracebind_mapping: 1,
  name: 'calls',
  input: 'csv',
  requires: ['Tool'],
  events: [
    {
      stage: 'tool',
      fields: {
        timestamp: 'Time',
        trace_id: 'Trace',
        principal: 'User',
        operation: 'Tool',
        target: 'Resource',
        status: { path: 'Status', values: { ok: 'completed' } },
      },
    },
  ],
};

const jsonLines = linesOf(toolhive);

export const LOGS = {
  ToolHive: { text: jsonLines },
  'GitHub audit log': { text: linesOf(github) },
  'OPA decision log': { text: linesOf(opa) },
  agentgateway: { text: linesOf(agentgateway), jsonLines },
  'Contract events in CSV': { text: linesOf(receiptRow, RECEIPT_HEADER), jsonLines },
  'Mapped CSV': {
    text: linesOf(callRow, CALL_HEADER),
    jsonLines,
    args: () => ['--mapping', generated('calls.mapping.json', [JSON.stringify(CALL_MAPPING)])],
  },
};

export default (report) => timeImporters(report, LOGS);
