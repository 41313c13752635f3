import type { Script, ThreadRequest, WorkerThread } from './thread';

/**
 * Puts a port in the place of the worker's own channel. The port holds messages until the script is there. The import
 * is dynamic because Firefox sends a worker's static ones past the service worker, so they fail offline. DuckDB, the
 * classic script, drops the rejection and never answers if its WebAssembly cannot be fetched or compiled.
 */
const loader = ({ url, classic }: Script): string => `
  const raise = (event) => { event.preventDefault(); reportError(event.reason); };
  ${classic ? 'onunhandledrejection = raise;' : ''}
  addEventListener('message', async ({ ports: [port] }) => {
    self.postMessage = port.postMessage.bind(port);
    try {
      await ${classic ? 'importScripts' : 'import'}(${JSON.stringify(new URL(url, import.meta.url).href)});
      port.onmessage = ({ data }) => dispatchEvent(new MessageEvent('message', { data }));
    } catch (error) {
      reportError(error);
    }
  }, { once: true });`;

/**
 * Starts a worker through a blob. A worker started straight from a URL would not inherit the page's content security
 * policy, and a static host sends none of its own.
 */
function start(script: Script, port: MessagePort, onDeath: (message: string) => void): Worker {
  const { name, classic } = script;
  const source = URL.createObjectURL(new Blob([loader(script)], { type: 'text/javascript' }));
  const worker = new Worker(source, { name, type: classic ? 'classic' : 'module' });
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    const cause = event.message?.replace(/^Uncaught /, '');
    onDeath(`the ${name} worker stopped${cause ? `: ${cause}` : ''}`);
  });
  worker.postMessage(null, [port]);
  return worker;
}

/** Starts a worker from the page, and those that it asks for with `requestThread`. They end with it. */
export function spawn(script: Script): WorkerThread {
  const { port1: port, port2 } = new MessageChannel();
  const workers = new Set<Worker>();
  const died = new Promise<never>((_, reject) => {
    workers.add(start(script, port2, (message) => reject(new Error(message))));
  });
  port.onmessage = ({ data }) => {
    if (!data.control) return;
    const request: ThreadRequest = data;
    const worker = start(request.script, request.port, (message) => request.control.postMessage(message));
    workers.add(worker);
    request.control.onmessage = () => {
      workers.delete(worker);
      worker.terminate();
      request.control.close();
    };
  };
  return {
    port,
    died,
    stop(): void {
      port.close();
      for (const worker of workers) worker.terminate();
    },
  };
}
