import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { partFile, setting, TYPESCRIPT } from '../processes';

/** Writes each message to the capture, as a logging proxy would. */
function tap(transport: Transport): void {
  const log = (from: string, message: unknown): void =>
    appendFileSync(
      setting('CAPTURE'),
      `${JSON.stringify({ time: new Date().toISOString(), from, message })}\n`,
    );
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    log('client', message);
    return send(message, options);
  };
  // The SDK calls a handler that is already there before its own.
  transport.onmessage = (message) => log('server', message);
}

function overStdio(): { transport: Transport; end(): Promise<unknown> } {
  const env = JSON.parse(setting('SERVER_ENV'));
  const child = spawn(process.execPath, [...TYPESCRIPT, partFile('server')], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  return {
    // The SDK's client transport kills its child two seconds after closing, which can lose the last spans.
    // Its other stdio transport speaks the same framing over any two streams.
    transport: new StdioServerTransport(child.stdout, child.stdin),
    end() {
      child.stdin.end();
      return exited;
    },
  };
}

export async function connect(): Promise<{ client: Client; close(): Promise<void> }> {
  const stdio = setting('TRANSPORT') === 'stdio' ? overStdio() : undefined;
  const transport = stdio?.transport ?? new StreamableHTTPClientTransport(new URL('/mcp', setting('SERVER')));
  tap(transport);
  const client = new Client({ name: setting('COMPONENT'), version: '1.0.0' });
  await client.connect(transport);
  await client.listTools();
  return {
    client,
    async close() {
      await stdio?.end();
      await client.close();
    },
  };
}
