export interface Spawned {
  readonly worker: Worker;
  /** Rejects if the worker fails to start or throws outside a call. */
  readonly died: Promise<never>;
}

/**
 * Starts a module worker through a blob. A worker started straight from a URL would not inherit the page's content
 * security policy, and a static host sends none of its own.
 */
export function spawn(scriptUrl: string, name: string): Spawned {
  const source = `import ${JSON.stringify(new URL(scriptUrl, import.meta.url).href)};`;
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
