import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../../testing/load';
import { claudeLines } from '../../../../../testing/transcripts';
import { workflow } from '../../../../../testing/workflow';
import { describeCall } from '../../../calls/describe';
import { checkMapping } from '../schema';
import { SHIPPED_MAPPINGS } from '.';

// All records here are constructed from the producers' documented shapes.
const TIME = '2026-01-01T10:00:00.000Z';

async function read(format, log, others = {}) {
  const loaded = await load({ log: Array.isArray(log) ? jsonl(log) : log, ...others });
  expect(loaded.source).toMatchObject({ format, problems: [] });
  expect(loaded.chains.filter(({ verdict }) => verdict === 'violated')).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded;
}

it.each(SHIPPED_MAPPINGS)('$name is a valid mapping', (mapping) => {
  expect(checkMapping(mapping)).toEqual(mapping);
});

describe('OPA', () => {
  const record = (changes) => ({
    decision_id: 'd',
    timestamp: '2026-01-01T00:00:00.050Z',
    path: 'mcp/allow',
    input: { user: 'u1', tool: 'refund', args: { amount: 5 } },
    bundles: { authz: { revision: 'r9' } },
    ...changes,
  });

  it.each([
    ['mcp/allow', true, 'allow'],
    ['mcp/allow', 'false', 'deny'],
    ['mcp', { allowed: true }, 'allow'],
    ['mcp', { allow: false }, 'deny'],
    ['mcp/deny', true, 'deny'],
    ['mcp/deny', ['too much'], 'deny'],
    ['mcp/deny', false, undefined],
    ['mcp/deny', [], undefined],
    ['mcp/is_admin', false, undefined],
    ['mcp/allow', undefined, undefined],
  ])('reads %s = %j as %s', async (path, result, outcome) => {
    const { events } = await read('opa', [{ msg: 'Initializing server.' }, record({ path, result })]);
    expect(events).toMatchObject([
      { stage: 'decision', principal: 'u1', operation: 'refund', policy_version: 'r9' },
    ]);
    expect(events[0].outcome).toBe(outcome);
  });

  it.each([
    [true, 'allow'],
    [false, 'deny'],
  ])('reads a query that answers %s as %s', async (result, outcome) => {
    const { events } = await read('opa', [record({ path: undefined, query: 'data.mcp.allow', result })]);
    expect(events[0].outcome).toBe(outcome);
  });

  it.each([true, false])('does not accuse a call in its trace when it answers %s', async (result) => {
    await read('opa', [record({ result, trace_id: 'trace-a' })], {
      receipts: jsonl(workflow('a', { decision: null })),
    });
  });
});

it('reads the GitHub audit log as JSON and as CSV', async () => {
  const records = [
    {
      '@timestamp': 1767261600000,
      action: 'repo.destroy',
      actor: 'dev',
      repo: 'o/r',
      operation_type: 'remove',
    },
    { '@timestamp': 1767261600000, action: 'git.clone', actor: 'dev', repo: 'o/r', operation_type: '' },
  ];
  const expected = [
    {
      stage: 'effect',
      timestamp: TIME,
      principal: 'dev',
      target: 'o/r',
      access: 'write',
      privilege: 'delete',
    },
    { operation: 'git.clone', access: 'read' },
  ];
  expect((await read('github-audit', JSON.stringify(records))).events).toMatchObject(expected);
  const csv = [Object.keys(records[0]), ...records.map(Object.values)].join('\n');
  expect((await read('github-audit-csv', csv)).events).toMatchObject(expected);
});

it.each([
  ['GET', 200, { access: 'read', result: 'applied' }],
  ['DELETE', 204, { access: 'write', privilege: 'delete', result: 'applied' }],
  ['DELETE', 403, { access: 'write', result: 'refused' }],
  ['POST', 502, { access: 'write', result: 'unknown' }],
])("reads a %s of GitHub's API that got %i", async (request_method, status_code, expected) => {
  const record = {
    '@timestamp': 1767261600000,
    action: 'api.request',
    org: 'o',
    request_method,
    status_code,
  };
  expect((await read('github-audit', [record])).events).toMatchObject([expected]);
});

it('reads ToolHive calls, refusals and each shape of request', async () => {
  const record = (audit_id, outcome, request, type = 'mcp_tool_call') => ({
    msg: 'audit_event',
    audit_id,
    type,
    outcome,
    logged_at: TIME,
    component: 'tickets',
    subjects: { user: 'a@example.com' },
    target: { name: 'close_ticket' },
    data: { request },
  });
  const message = { jsonrpc: '2.0', params: { arguments: { id: 7 } } };
  const { of, source } = await read('toolhive', [
    record('1', 'success', { id: 7 }),
    record('2', 'application_error', JSON.stringify(message)),
    record('3', 'denied', message),
    record('4', 'error', JSON.stringify(message).slice(0, 30)),
    record('5', 'success', undefined, 'mcp_tools_list'),
    { level: 'INFO', msg: 'started' },
  ]);
  const tools = of('tool');
  expect(tools.map(({ status }) => status)).toEqual(['completed', 'failed', 'denied', 'incomplete']);
  expect(new Set(tools.slice(0, 3).map((tool) => tool.arguments))).toEqual(new Set(['{"id":7}']));
  expect(tools[3].withheld).toContain('args_digest');
  expect(of('decision')).toMatchObject([{ outcome: 'deny', span_id: tools[2].parent_id }]);
  expect(source.used).toBe(4);
});

it('reads agentgateway lines, old and new', async () => {
  const line = (rest) =>
    `${TIME}\tinfo\trequest gateway=ns/gw jwt.sub=u1 protocol=mcp mcp.target=tickets ${rest}\n`;
  const { of } = await read(
    'agentgateway',
    [
      `${TIME}\tinfo\tstarted\n`,
      line('http.status=200 mcp.method.name=tools/list'),
      line(
        'http.status=200 mcp.method.name=tools/call gen_ai.tool.name=close mcp.session.id=abc= span.id=00f067aa0ba902b7',
      ),
      line(
        'http.status=403 mcp.method=tools/call mcp.resource.name=drop reason=Authorization error="no \\"way\\" x=1"',
      ),
      line('http.status=400 mcp.method=tools/call mcp.resource.name=hid error="mcp: Unknown tool: hid"'),
    ].join(''),
  );
  expect(of('tool')).toMatchObject([
    {
      timestamp: TIME,
      operation: 'close',
      status: 'completed',
      session_id: 'abc=',
      spans: ['00f067aa0ba902b7'],
    },
    { operation: 'drop', status: 'denied', principal: 'u1', output: 'no "way" x=1' },
    { operation: 'hid', status: 'not_started' },
  ]);
  expect(of('decision')).toMatchObject([{ outcome: 'deny', reason_code: 'Authorization' }]);
});

it.each([
  [200, 'completed'],
  [403, 'failed'],
])(
  "does not accuse the client's record of a call that agentgateway answered with %i",
  async (code, status) => {
    const call = {
      event_id: 'c',
      stage: 'tool',
      source_format: 'otlp',
      vocabulary: 'agent',
      witness: 'client',
      trace_id: 't',
      spans: ['s'],
      principal: 'alice',
      status,
      ...describeCall('mcp__tickets__close', { id: 7 }),
    };
    const line = `${TIME} info request gateway=g protocol=mcp jwt.sub=u1 mcp.target=tickets-v2 http.status=${code} mcp.method.name=tools/call gen_ai.tool.name=tickets_close trace.id=t span.id=s`;
    expect((await read('agentgateway', line, { spans: jsonl([call]) })).chains).toHaveLength(1);
  },
);

it.each(['', `${TIME} `])('reads an agentgateway line whose tabs became spaces, after %j', async (prefix) => {
  const line = `${TIME}     info    request gateway=g http.status=200 mcp.method=tools/call gen_ai.tool.name=pay`;
  expect((await read('agentgateway', prefix + line)).events).toMatchObject([
    { timestamp: TIME, operation: 'pay' },
  ]);
});

it("reads Docker's calls without taking a summary for arguments", async () => {
  const { events } = await read(
    'docker-mcp-gateway',
    '  - Calling tool fetch with arguments: {"a":1}\n  > Calling tool fetch took: 1s\n  - Calling tool get with arguments: object with 2 field(s)\n',
  );
  expect(events).toMatchObject([
    { operation: 'fetch', arguments: '{"a":1}', unanswered: true },
    { operation: 'get', withheld: expect.arrayContaining(['args_digest']) },
  ]);
});

it("reads Docker's policy audit", async () => {
  const record = {
    target_type: 'tool',
    server_name: 's',
    tool_name: 'rm',
    result: 'denied',
    policy_id: 'p',
    policy_version: 3,
  };
  expect((await read('docker-mcp-policy', [record])).events).toMatchObject([
    { outcome: 'deny', operation: 'rm', policy_version: 'p@3' },
  ]);
});

it('reads ContextForge, and keeps a change whose time has no zone', async () => {
  const record = {
    timestamp: '2026-01-01T10:00:00',
    resource_type: 'tool',
    resource_id: 7,
    action: 'delete_tool',
    user_email: 'a@example.com',
  };
  const { events, source } = await read('contextforge', [record]);
  expect(events).toMatchObject([{ stage: 'effect', target: 'tool/7', privilege: 'delete' }]);
  expect(source.notices[0].sentence).toMatch(/--zone/);
});

it('reads a GitHub export that has only created_at, and not another log that has it', async () => {
  const record = { action: 'repo.destroy', actor: 'ada', created_at: 1767261600000, repo: 'shop/web' };
  const { events } = await read('github-audit-old', [
    { ...record, actor_location: { country_code: 'SE' } },
    record,
  ]);
  expect(events).toMatchObject([{ target: 'shop/web', timestamp: TIME }, { principal: 'ada' }]);
  expect((await load({ log: jsonl([record]) })).source.format).toBe('unknown');
});

it("does not take another gate's decision ids for OPA's", async () => {
  expect((await load({ log: jsonl([{ decision_id: 'd', verdict: 'deny' }]) })).source.format).toBe('unknown');
});

it.each([
  [200, 'completed'],
  [403, 'denied'],
])("reads agentgateway's JSON, which may name no protocol: %d is %s", async (code, status) => {
  const line = {
    time: TIME,
    gateway: 'g',
    'http.status': code,
    'mcp.method': 'tools/call',
    'mcp.resource.name': 'close',
  };
  expect((await read('agentgateway-json', [line])).of('tool')).toMatchObject([
    { operation: 'close', status },
  ]);
});

it("reads LiteLLM's model requests and MCP calls together", async () => {
  const user = { role: 'user', content: 'Look it up' };
  const asks = {
    role: 'assistant',
    tool_calls: [{ id: 'call_0123456789abcdefghij', function: { name: 'find', arguments: '{}' } }],
  };
  const result = { role: 'tool', tool_call_id: asks.tool_calls[0].id, content: 'found' };
  const payload = (messages, message, metadata = {}) => ({
    call_type: 'acompletion',
    startTime: 1767261600,
    status: 'success',
    metadata,
    messages,
    response: { choices: [{ message }] },
  });
  const { of } = await read('litellm', [
    payload([user], asks),
    payload([user, asks, result], { role: 'assistant', content: 'Done' }),
    payload([user], undefined, { mcp_tool_call_metadata: { name: 'close', arguments: {} } }),
  ]);
  expect(of('prompt')).toMatchObject([{ text: 'Look it up' }]);
  expect(
    of('tool')
      .map(({ operation, status }) => `${operation} ${status}`)
      .sort(),
  ).toEqual(['close completed', 'find completed']);
});

it("reads LiteLLM's MCP calls", async () => {
  const call = { name: 'close', mcp_server_name: 'tickets', arguments: { id: 7 }, result: { isError: true } };
  const { events } = await read('litellm', [
    { startTime: 1767261600, status: 'success', metadata: { mcp_tool_call_metadata: null } },
    {
      startTime: 1767261600,
      status: 'success',
      metadata: { user_api_key_user_id: 'u', mcp_tool_call_metadata: call },
    },
  ]);
  expect(events).toMatchObject([
    { timestamp: TIME, operation: 'close', server: 'tickets', principal: 'u', status: 'failed' },
  ]);
});

it("ToolHive's record of a request is a witness of the call whose id it holds", async () => {
  const call = { name: 'mcp__tickets__close', input: { id: 7 } };
  const verdicts = async (id) => {
    const record = {
      msg: 'audit_event',
      audit_id: 'a1',
      type: 'mcp_tool_call',
      outcome: 'success',
      component: 'tickets',
      subjects: { user: 'u' },
      target: { name: 'close' },
      data: {
        request: {
          jsonrpc: '2.0',
          params: {
            arguments: { id },
            _meta: { 'claudecode/toolUseId': `call_s1_${'1'.padStart(20, '0')}` },
          },
        },
      },
    };
    const { chains } = await load({ a: jsonl(claudeLines(['Close', call])), b: jsonl([record]) });
    return chains.map(({ verdict }) => verdict);
  };
  expect(await verdicts(7)).toEqual(['unverifiable']);
  expect(await verdicts(8)).toEqual(['violated']);
});
