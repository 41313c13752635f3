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

/** Makes a call, such as `() => evidence.remove(1)`, ahead of those that wait for the new worker. */
type Replay = (call: () => Promise<unknown>) => Promise<unknown>;
/** Brings a new worker to the state of the one that died. It reports its own failure. */
type Restore = (death: Error, replay: Replay) => Promise<void>;

class WorkerDeath extends Error {}

let connection: Connection | undefined;
let restore: Restore = async () => {};
/** Calls wait for this, since a worker with a part of the case would answer as if that were all. */
let restoring: Promise<void> | undefined;
let isReplaying = false;

const replay: Replay = (call) => {
  isReplaying = true;
  try {
    return call();
  } finally {
    isReplaying = false;
  }
};

function connect(): Connection {
  const { port, died, stop } = spawn({ url: entryUrl, name: 'analysis' });
  const waiting = new Set<(error: unknown) => void>();
  const end = (cause: Error): void => {
    stop();
    if (connection?.end !== end) return;
    connection = undefined;
    const death = new WorkerDeath(cause.message);
    for (const reject of waiting) reject(death);
    restoring ??= restore(death, replay).finally(() => {
      restoring = undefined;
    });
  };
  died.catch(end);
  return { call: wrap<Call>(port), waiting, end };
}

/** Ends the worker, as if it had died, unless it answers this call in time. */
export function insistOn(call: Promise<unknown>, withinMs: number): void {
  if (restoring) {
    call.catch(() => {});
    void restoring.then(() => insistOn(call, withinMs));
    return;
  }
  const asked = connection;
  const timer = setTimeout(() => asked?.end(new Error('the analysis worker would not stop')), withinMs);
  const forget = (): void => clearTimeout(timer);
  call.then(forget, forget);
}

/** Sets who fills the new, empty worker after a death. */
export function onWorkerDeath(restorer: Restore): void {
  restore = restorer;
}

/** Makes a call, and makes it once more if the worker dies before it answers. */
export function despiteDeath<T>(call: () => Promise<T>): Promise<T> {
  return call().catch((error) => (error instanceof WorkerDeath ? call() : Promise.reject(error)));
}

function invoke(name: string, method: string, args: unknown[]): Promise<unknown> {
  if (restoring && !isReplaying) return restoring.then(() => invoke(name, method, args));
  return new Promise((resolve, reject) => {
    connection ??= connect();
    const { call, waiting } = connection;
    waiting.add(reject);
    call(name, method, ...args)
      .then(resolve, reject)
      .finally(() => waiting.delete(reject));
  });
}

/** The service in `services/<name>.ts`. */
export function service<S>(name: string): Client<S> {
  return new Proxy({} as Client<S>, {
    get: (_, method) =>
      method === 'then' ? undefined : (...args: unknown[]) => invoke(name, String(method), args),
  });
}
