export interface Spawned {
  readonly worker: Worker;
  /** Rejects if the worker fails to start or throws outside a call. */
  readonly died: Promise<never>;
}

/**
 * The import is dynamic because Firefox sends a worker's static ones past the service worker, so they fail offline.
 * Messages that come before the script is there are held for it.
 */
const loader = (url: string): string => `
  const early = [];
  const hold = (event) => { event.stopImmediatePropagation(); early.push(event.data); };
  addEventListener('message', hold);
  import(${JSON.stringify(url)}).then(() => {
    removeEventListener('message', hold);
    for (const data of early.splice(0)) dispatchEvent(new MessageEvent('message', { data }));
  }, (error) => reportError(error));`;

/**
 * Starts a module worker through a blob. A worker started straight from a URL would not inherit the page's content
 * security policy, and a static host sends none of its own.
 */
export function spawn(scriptUrl: string, name: string): Spawned {
  const source = loader(new URL(scriptUrl, import.meta.url).href);
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), {
    type: 'module',
    name,
  });
  const died = new Promise<never>((_, reject) => {
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      reject(new Error(`the ${name} worker stopped${event.message ? `: ${event.message}` : ''}`));
    });
  });
  return { worker, died };
}
