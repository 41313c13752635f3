import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { SpanKind } from '@opentelemetry/api';
import { z } from 'zod';
import { listen, ready, setting } from '../processes';
import { carrying, digest, receipt } from './receipts';
import { failSpan, flushSpans, incoming, inSpan } from './telemetry';
import { type Outcome, RELEASES, TOOLS } from './tools';
import { type Arguments, pathOf, targetName } from './world';

const server = new Server(
  { name: setting('COMPONENT'), version: '1.0.0' },
  { capabilities: { tools: { listChanged: true } } },
);
const running = new Set<Promise<unknown>>();
let tools = TOOLS;

async function execute(name: string, received: Arguments, signal: AbortSignal): Promise<Outcome> {
  const parsed = tools[name].schema.safeParse(received);
  const args = parsed.data ?? received;
  const path = pathOf(name, args);

  const { id, write } = receipt('tool');
  const used = new Set<string>();
  let outcome: Outcome = { status: 'failed', text: '' };
  try {
    outcome = parsed.success
      ? await carrying({ cause: id }, () => tools[name].run(path, args, used))
      : { status: 'denied', text: z.prettifyError(parsed.error) };
  } finally {
    write({
      operation: name,
      target: targetName(path),
      args_digest: digest(args),
      idempotency_key: args.idempotency_key,
      capabilities: [...used],
      status: signal.aborted ? 'incomplete' : outcome.status,
    });
  }

  return outcome;
}

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(tools).map(([name, { description, schema, readOnly = false }]) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(schema, { io: 'input' }),
    annotations: { readOnlyHint: readOnly },
  })),
}));

server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, requestId }) => {
  const { name, arguments: args = {}, _meta } = params;
  const attributes = {
    'mcp.method.name': 'tools/call',
    'gen_ai.tool.name': name,
    'jsonrpc.request.id': String(requestId),
  };
  const call = incoming(_meta, () =>
    inSpan(`tools/call ${name}`, SpanKind.SERVER, attributes, async (span): Promise<CallToolResult> => {
      const { status, text } = await execute(name, args, signal);
      if (status === 'denied') throw new McpError(ErrorCode.InvalidParams, text);
      if (status !== 'completed') failSpan(span, 'tool_error');
      return { content: [{ type: 'text', text }], isError: status !== 'completed' };
    }),
  );
  running.add(call);
  return call.finally(() => running.delete(call));
});

// Stands for a deployment, which over stdio can reach the process in no other way.
server.setRequestHandler(
  z.object({ method: z.literal('pipeline/deploy'), params: z.object({ release: z.string() }) }),
  async ({ params }, { sendNotification }) => {
    tools = RELEASES[params.release];
    await sendNotification({ method: 'notifications/tools/list_changed' });
    return {};
  },
);

async function stop(): Promise<void> {
  await Promise.allSettled(running);
  await flushSpans();
}

if (setting('TRANSPORT') === 'stdio') {
  await server.connect(new StdioServerTransport());
  process.stdin.on('end', () => stop().then(() => process.exit()));
} else {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  const { url } = await listen((request, response) => transport.handleRequest(request, response));
  ready(url, { stop });
}
