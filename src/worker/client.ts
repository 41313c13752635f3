import { type Remote, wrap } from 'comlink';
import type { Call } from './entry';
import entryUrl from './entry?worker&url';
import { spawn } from './spawn';

/** A service as the page calls it: every method is asynchronous. Pass a callback through comlink's `proxy`. */
export type Client<S> = {
  readonly [M in keyof S]: S[M] extends (...args: infer A) => infer R
    ? (...args: A) => Promise<Awaited<R>>
    : never;
};

interface Connection {
  readonly call: Remote<Call>;
  readonly waiting: Set<(error: unknown) => void>;
  end(cause: Error): void;
}

let connection: Connection | undefined;
const mourners = new Set<(error: Error) => void>();

function connect(): Connection {
  const { port, died, stop } = spawn({ url: entryUrl, name: 'analysis' });
  const waiting = new Set<(error: unknown) => void>();
  const end = (cause: Error): void => {
    stop();
    if (connection?.end !== end) return;
    connection = undefined;
    for (const listener of [...waiting, ...mourners]) listener(cause);
  };
  died.catch(end);
  return { call: wrap<Call>(port), waiting, end };
}

/** Ends the worker, as if it had died, unless it answers this call in time. */
export function insistOn(call: Promise<unknown>, withinMs: number): void {
  const asked = connection;
  const timer = setTimeout(() => asked?.end(new Error('the analysis worker would not stop')), withinMs);
  const forget = (): void => clearTimeout(timer);
  call.then(forget, forget);
}

/** The next call after a death starts a new, empty worker. */
export function onWorkerDeath(listener: (error: Error) => void): void {
  mourners.add(listener);
}

/** The service in `services/<name>.ts`. */
export function service<S>(name: string): Client<S> {
  const invoke = (method: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      connection ??= connect();
      const { call, waiting } = connection;
      waiting.add(reject);
      call(name, method, ...args)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  return new Proxy({} as Client<S>, {
    get: (_, method) =>
      method === 'then' ? undefined : (...args: unknown[]) => invoke(String(method), args),
  });
}
