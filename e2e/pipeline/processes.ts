import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';

export type Environment = Record<string, string>;

export interface Part {
  /** Where it listens. */
  readonly url: string;
  ask<T>(question: unknown): Promise<T>;
  stop(): Promise<void>;
}

export const TYPESCRIPT = ['--import', import.meta.resolve('tsx')];
export const partFile = (name: string): string => fileURLToPath(new URL(`parts/${name}.ts`, import.meta.url));

/** Listens on loopback, on a port that the system picks. */
export async function listen(handler?: RequestListener): Promise<{ server: Server; url: string }> {
  // On a loaded machine, an idle connection that is closed races with its next request.
  const server = createServer({ keepAliveTimeout: 600_000 }, handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Starts a part with this environment and no other, so that no proxy or exporter setting reaches it. */
export async function start(name: string, env: Environment): Promise<Part> {
  const child = fork(partFile(name), { env, execArgv: TYPESCRIPT });
  const exited = once(child, 'exit');
  const reply = async <T>(): Promise<T> => {
    const died = exited.then(([code]) => Promise.reject(new Error(`The ${name} exited with code ${code}.`)));
    const [message] = await Promise.race([once(child, 'message'), died]);
    return message;
  };
  return {
    url: await reply<string>(),
    ask(question) {
      child.send({ question });
      return reply();
    },
    async stop() {
      if (child.connected) child.disconnect();
      const stuck = setTimeout(() => child.kill('SIGKILL'), 30_000);
      await exited;
      clearTimeout(stuck);
    },
  };
}

/** A part's side of `start`. It ends with its parent, however that ends. */
export function ready<Q>(url: string, part: { answer?(question: Q): unknown; stop?(): unknown } = {}): void {
  process.on('message', async ({ question }) => process.send?.(await part.answer?.(question)));
  process.on('disconnect', async () => {
    await part.stop?.();
    process.exit();
  });
  process.send?.(url);
}

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}
