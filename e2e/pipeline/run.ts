import { randomBytes } from 'node:crypto';
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startNginx } from './nginx';
import type { State } from './parts/world';
import { type Environment, listen, type Part, start } from './processes';
import { scenarioNamed } from './scenarios';

export type TransportName = 'stdio' | 'http';

/** What one scenario did to the target, and the traces that it began. */
export interface Played extends State {
  readonly traces: string[];
}

export interface Recording {
  /** The two folders of evidence. */
  readonly receipts: string;
  readonly ordinary: string;
  readonly played: Record<string, Played>;
}

/** Starts the pipeline, plays the scenarios in turn, and stops it. The evidence is left under `folder`. */
export async function runPipeline(
  folder: string,
  ids: readonly string[],
  transport: TransportName,
): Promise<Recording> {
  const [receipts, ordinary] = ['receipts', 'ordinary'].map((name) => join(folder, name));
  for (const path of [receipts, ordinary]) mkdirSync(path, { recursive: true });
  const work = mkdtempSync(join(tmpdir(), 'tracebind-pipeline-'));
  const parts: { stop(): unknown }[] = [];
  const keep = <T extends { stop(): unknown }>(part: T): T => {
    parts.unshift(part);
    return part;
  };

  // One request to a line, as the OpenTelemetry Collector's file exporter writes them.
  const collector = await listen(async (request, response) => {
    const batch = await text(request);
    appendFileSync(join(ordinary, 'spans.jsonl'), `${batch}\n`);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
  keep({ stop: () => collector.server.close().closeAllConnections() });
  const shared: Environment = {
    COLLECTOR: collector.url,
    DIGEST_KEY: randomBytes(32).toString('hex'),
    TRANSPORT: transport,
  };
  const envOf = (component: string, more: Environment = {}): Environment => ({
    ...shared,
    ...more,
    COMPONENT: component,
    RECEIPTS: join(receipts, `${component}.jsonl`),
  });

  const played: Recording['played'] = {};
  try {
    const target = keep(await start('target', envOf('ledger')));
    shared.TARGET_CONTROL = await target.ask<string>('control');
    shared.TARGET = keep(await startNginx(work, target.url)).url;
    const serverEnv = envOf('billing-mcp');
    const server: Environment =
      transport === 'http'
        ? { SERVER: keep(await start('server', serverEnv)).url }
        : { SERVER_ENV: JSON.stringify(serverEnv) };
    const files = { CAPTURE: join(ordinary, 'mcp.jsonl'), MEMORY: join(work, 'memory.json') };
    const host = keep(await start('host', envOf('finance-agent', { ...server, ...files })));
    const gate = keep(await startGate(envOf('policy-gate')));

    for (const id of ids) {
      const url = await gate.set(!scenarioNamed(id).gateStopped);
      const traces = await host.ask<string[]>({ id, gate: url });
      played[id] = { traces, ...(await target.ask<State>('state')) };
    }
    for (const part of parts.splice(0)) await part.stop();
    copyFileSync(join(work, 'access.log'), join(ordinary, 'access.log'));
  } finally {
    await Promise.all(parts.map((part) => part.stop()));
    rmSync(work, { recursive: true, force: true });
  }
  return { receipts, ordinary, played };
}

interface Gate {
  /** Starts or stops the gate's process, and says where the host is to ask. */
  set(isRunning: boolean): Promise<string>;
  stop(): Promise<void>;
}

/**
 * While the gate is stopped, the host asks at a port of the pipeline's that drops every connection. Another program
 * could have taken the gate's own port by then.
 */
async function startGate(env: Environment): Promise<Gate> {
  let gate: Part | undefined;
  const dead = await listen((request) => request.socket.destroy());
  return {
    async set(isRunning: boolean): Promise<string> {
      if (!isRunning) await gate?.stop();
      gate = isRunning ? (gate ?? (await start('gate', env))) : undefined;
      return gate?.url ?? dead.url;
    },
    async stop(): Promise<void> {
      dead.server.close();
      await gate?.stop();
    },
  };
}
