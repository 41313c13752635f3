/** A worker's script. A `classic` one is no module. */
export interface Script {
  readonly url: string;
  readonly name: string;
  readonly classic?: boolean;
}

/** A running worker. */
export interface WorkerThread {
  readonly port: MessagePort;
  /** Rejects if the worker fails to start or throws outside a call. */
  readonly died: Promise<never>;
  stop(): void;
}

/** What a worker posts to have the page start another. Over `control`, it hears of a death and asks for an end. */
export interface ThreadRequest {
  readonly script: Script;
  readonly port: MessagePort;
  readonly control: MessagePort;
}

/** Starts a worker from within a worker. The page does it, since Firefox now and then deadlocks in a nested `new Worker`. */
export function requestThread(script: Script): WorkerThread {
  const work = new MessageChannel();
  const control = new MessageChannel();
  const request: ThreadRequest = {
    script: { ...script, url: new URL(script.url, import.meta.url).href },
    port: work.port2,
    control: control.port2,
  };
  postMessage(request, { transfer: [request.port, request.control] });
  work.port1.start();
  return {
    port: work.port1,
    died: new Promise((_, reject) => {
      control.port1.onmessage = ({ data }) => reject(new Error(data));
    }),
    stop(): void {
      control.port1.postMessage('stop');
      control.port1.close();
      work.port1.close();
    },
  };
}
