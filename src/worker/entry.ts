import { expose } from 'comlink';
import { ensure } from '../engine/model/arrays';
import { Workspace } from '../engine/workspace';
import { browserHost } from './browser-host';

type Service = Record<string, (...args: unknown[]) => unknown>;
type ServiceClass = new (workspace: Workspace) => Service;

/** Each file in `services/` is one service, named after the file and loaded when it is first called. */
const modules = import.meta.glob<ServiceClass>(['./services/*.ts', '!./services/*.test.ts'], {
  import: 'default',
});
const services = new Map<string, Promise<Service>>();
const workspace = new Workspace(browserHost);

async function call(name: string, method: string, ...args: unknown[]): Promise<unknown> {
  const service = await ensure(
    services,
    name,
    async () => new (await modules[`./services/${name}.ts`]())(workspace),
  );
  return service[method](...args);
}

export type Call = typeof call;

expose(call);
