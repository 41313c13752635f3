import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonl } from '../../../../testing/load';
import {
  agentSpan,
  chatSpan,
  keyValues,
  loadClean,
  nanos,
  otlpLogs,
  otlpTraces,
  span,
  spanId,
  TRACE,
  toolSpan,
} from '../../../../testing/spans';

const ID = 'call_0123456789abcdefghij';
const refund = (amount, id = ID) => [id, 'refund', { amount }];
const read = (...spans) => loadClean(otlpTraces(spans));
const mcpSpan = (id, parent, args, kind, rest = {}) =>
  span(
    id,
    parent,
    'tools/call refund',
    { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'refund', 'gen_ai.tool.call.arguments': args },
    { kind, ...rest },
  );
const TWINS = [
  [5, []],
  [500, ['witness-binding']],
];

describe.each(TWINS)('a refund of 5 that another witness saw as %d', (amount, broken) => {
  const proposal = chatSpan(2, 1, 'Refund the order', refund(5));
  const expectOneAction = (loaded) => {
    expect(loaded.chains).toHaveLength(1);
    expect([...new Set(loaded.broken)]).toEqual(broken);
    expect(loaded.chains[0].missing).not.toContain('prompt');
  };

  test('in the tool span', async () =>
    expectOneAction(await read(toolSpan(3, 1, refund(amount)), proposal, agentSpan(1))));

  const client = [
    agentSpan(1),
    proposal,
    toolSpan(3, 1, refund(5), {}, { endTimeUnixNano: nanos(90) }),
    mcpSpan(4, 3, { amount: 5 }, 3),
  ];
  test("in the MCP server's span", async () =>
    expectOneAction(await read(...client, mcpSpan(5, 4, { amount }, 2))));

  test("in the server's own file", async () =>
    expectOneAction(
      await loadClean({
        client: otlpTraces(client),
        server: otlpTraces([mcpSpan(5, 4, { amount }, 2)], 'billing'),
      }),
    ));

  test('in an MCP capture that carries the traceparent', async () => {
    const params = {
      name: 'refund',
      arguments: { amount },
      _meta: { traceparent: `00-${TRACE}-${spanId(4)}-01` },
    };
    const capture = jsonl([
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      { jsonrpc: '2.0', id: 1, result: { content: [] } },
    ]);
    expectOneAction(await loadClean({ trace: otlpTraces(client), capture }));
  });

  test('in a Langfuse export of the same trace', async () => {
    const observations = [
      {
        id: spanId(3),
        traceId: TRACE,
        parentObservationId: null,
        type: 'TOOL',
        name: 'refund',
        input: { amount },
        output: 'done',
      },
    ];
    expectOneAction(
      await loadClean({ trace: otlpTraces(client), langfuse: JSON.stringify({ observations }) }),
    );
  });
});

test('another tool than the proposed one is a violation, and a prefix is none', async () => {
  const ran = async (name) =>
    (await read(chatSpan(2, 1, 'Refund', refund(5)), toolSpan(3, 1, [ID, name, { amount: 5 }]))).broken;
  expect(await ran('transfer')).toEqual(['witness-binding']);
  expect(await ran('billing.refund')).toEqual([]);
});

test.each(['<REDACTED>', '{"amount": 5', '{"amount":"[REDACTED]"}', "{'amount': 5}", undefined])(
  'the arguments %s are never compared',
  async (args) => {
    const { broken, tools } = await read(
      chatSpan(2, 1, 'Refund', refund(5)),
      toolSpan(3, 1, [ID, 'refund', args]),
    );
    expect(broken).toEqual([]);
    expect(
      [tools[0], ...tools[0].witnesses].filter(({ withheld }) => withheld?.includes('args_digest')),
    ).toHaveLength(1);
  },
);

test("a function's defaults are no substitution, and a changed value is", async () => {
  const ran = async (kwargs) => {
    const attributes = {
      'traceloop.span.kind': 'tool',
      'gen_ai.tool.call.id': ID,
      'traceloop.entity.input': { args: [], kwargs },
      'traceloop.entity.output': 'paid',
    };
    return (await read(chatSpan(2, 1, 'Refund', refund(5)), span(3, 1, 'refund.tool', attributes))).broken;
  };
  expect(await ran({ amount: '5', notify: true })).toEqual([]);
  expect(await ran({ amount: 6, notify: true })).toEqual(['witness-binding']);
});

test('a retry and a span delivered twice are one call, which ends as its last attempt did', async () => {
  const second = toolSpan(3, 1, refund(5, 'c1'));
  const { tools, source } = await read(
    toolSpan(2, 1, refund(5, 'c1'), {}, { status: { code: 2 } }),
    second,
    second,
  );
  expect(tools).toMatchObject([{ status: 'completed', spans: [spanId(2), spanId(3)] }]);
  expect(source.ignored).toEqual({ 'a repeat of a span': 1 });
});

test('a short id that a model reuses names two calls', async () => {
  const turn = (at, amount) => [
    chatSpan(at, 1, 'Refund both', refund(amount, 'call_0')),
    toolSpan(at + 1, 1, refund(amount, 'call_0')),
  ];
  const { chains, broken, prompts } = await read(agentSpan(1), ...turn(2, 5), ...turn(4, 6));
  expect([chains.length, prompts.length, broken]).toEqual([2, 1, []]);
});

test('a tool that makes several different MCP calls keeps them apart', async () => {
  const { chains, broken } = await read(
    toolSpan(1, 0, refund(11)),
    mcpSpan(2, 1, { amount: 5 }, 3),
    mcpSpan(3, 1, { amount: 6 }, 3),
  );
  expect([chains.length, broken]).toEqual([3, []]);
});

test('an unset status with no result is not success', async () => {
  const statusOf = async (attributes, rest) =>
    (await read(toolSpan(1, 0, refund(5), { 'gen_ai.tool.call.result': undefined, ...attributes }, rest)))
      .tools[0];
  expect(await statusOf({})).toMatchObject({ status: 'incomplete', unanswered: true });
  expect(await statusOf({}, { status: { code: 'STATUS_CODE_OK' } })).toMatchObject({ status: 'completed' });
  expect(await statusOf({ 'error.type': 'tool_error' })).toMatchObject({ status: 'failed' });
  expect(await statusOf({ 'gen_ai.tool.call.result': { isError: true } })).toMatchObject({
    status: 'failed',
  });
});

test('with only model spans, a proposal is a call, answered if the model was told its result', async () => {
  const said = { 'gen_ai.prompt.0.role': 'user', 'gen_ai.prompt.0.content': 'Refund' };
  const call = 'gen_ai.completion.0.tool_calls.0';
  const first = span(1, 0, 'chat', {
    ...said,
    [`${call}.id`]: ID,
    [`${call}.name`]: 'refund',
    [`${call}.arguments`]: '{}',
  });
  const next = span(2, 0, 'chat', {
    ...said,
    'gen_ai.prompt.1.role': 'tool',
    'gen_ai.prompt.1.tool_call_id': ID,
    'gen_ai.prompt.1.content': 'paid',
  });
  expect((await read(first)).tools).toMatchObject([{ witness: 'model', unanswered: true, call_id: ID }]);
  expect((await read(first, next)).tools).toMatchObject([
    { witness: 'model', status: 'completed', output: 'paid' },
  ]);
});

test("a span's messages may come as log records", async () => {
  const log = (eventName, body) => ({
    traceId: TRACE,
    spanId: spanId(2),
    timeUnixNano: nanos(21),
    eventName,
    body: { kvlistValue: { values: keyValues(body) } },
  });
  const logs = otlpLogs([
    log('gen_ai.user.message', { content: 'Hello' }),
    log('gen_ai.user.message', { content: 'Refund' }),
  ]);
  const spans = otlpTraces([
    span(2, 1, 'chat', { 'gen_ai.operation.name': 'chat' }),
    toolSpan(3, 1, refund(5)),
  ]);
  const { prompts, tools } = await loadClean(`${logs}\n${spans}`);
  expect(prompts).toMatchObject([{ text: 'Refund', span_id: tools[0].parent_id }]);
});

test.each([
  ['accept', 'true', 'completed', []],
  ['reject', undefined, 'denied', []],
  ['reject', 'true', 'completed', ['approval-binding']],
])("Claude Code's spans: %s, then success %s", async (decision, success, status, broken) => {
  const loaded = await read(
    span(1, 0, 'claude_code.interaction', { user_prompt: 'Tidy up' }),
    span(2, 1, 'claude_code.tool', { tool_name: 'Bash', tool_use_id: ID, full_command: 'rm -r build' }),
    span(3, 2, 'claude_code.tool.blocked_on_user', { decision, source: 'user_temporary' }),
    ...(success ? [span(4, 2, 'claude_code.tool.execution', { success })] : []),
  );
  expect(loaded.tools).toMatchObject([{ status, target: 'rm -r build' }]);
  expect(loaded.of('decision')).toMatchObject([
    { decided_by: 'person', parent_id: loaded.prompts[0].span_id },
  ]);
  expect([loaded.broken, loaded.chains[0].faults]).toEqual([broken, []]);
});

test('the order of the spans does not matter', async () => {
  const task = ['call_task_0123456789abcdef', 'delegate', { task: 'Refund it' }];
  const spans = [
    agentSpan(1),
    chatSpan(2, 1, 'Sort it out', task),
    toolSpan(3, 1, task),
    agentSpan(4, 3),
    chatSpan(5, 4, 'Refund it', refund(5)),
    toolSpan(6, 4, refund(5)),
    span(7, 6, 'POST'),
  ];
  const outline = ({ events }) =>
    events
      .map((event) => ({ ...event, source: undefined }))
      .sort((a, b) => a.span_id.localeCompare(b.span_id));
  const expected = await read(...spans);
  expect(expected.prompts[1]).toMatchObject({
    origin: 'agent_generated',
    parent_id: expected.tools[0].span_id,
  });
  expect(expected.tools[0].spans).not.toContain(spanId(7));
  await fc.assert(
    fc.property(fc.shuffledSubarray(spans, { minLength: spans.length }), async (shuffled) => {
      expect(outline(await read(...shuffled))).toEqual(outline(expected));
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('any tree, with cycles and missing parents, keeps each call once', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(12), { minLength: 1, maxLength: 10 }), async (parents) => {
      const { tools, broken } = await read(
        ...parents.map((parent, at) => toolSpan(at + 1, parent, refund(at, `c${at}`))),
      );
      expect([tools.length, broken]).toEqual([parents.length, []]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ['under the call', 2, []],
  ['beside the call', 3, ['effect']],
])('an access log that names a span %s', async (_, id, missing) => {
  const trace = otlpTraces([
    toolSpan(1, 9, refund(5)),
    span(2, 1, 'POST'),
    span(3, 9, 'POST'),
    toolSpan(4, 9, refund(6, 'c2')),
  ]);
  const access = `10.0.0.5 - - [01/Jan/2026:00:00:00 +0000] "POST /v1/x HTTP/1.1" 201 12 "-" "httpx" traceparent=00-${TRACE}-${spanId(id)}-01\n`;
  const { chains } = await loadClean({ trace, access });
  const lacking = chains.map((chain) => chain.missing.filter((stage) => stage === 'effect'));
  expect(lacking.sort()).toEqual([missing, ['effect']]);
});
