import { ensure } from '../../../../model/arrays';
import { asArray, asObject, asText, type JsonObject, spelled } from '../../../../model/json';
import type { Output } from '../../../format';
import type { Side } from '../../mcp/protocol/message';
import { McpTraffic, type Route } from '../../mcp/protocol/traffic';
import type { ChaosEvent } from './trace';

interface Open {
  readonly id: number;
  readonly route: Route;
}

/** Positional arguments have no names. */
export function argumentsOf({ args, kwargs }: JsonObject): JsonObject {
  return asArray(args).length > 0 ? { args, ...asObject(kwargs) } : asObject(kwargs);
}

/**
 * Turns a trace's tool events back into MCP messages, so that the reader of MCP judges them. A trace has no ids:
 * an answer goes to the latest open request of its name, since an earlier one may have timed out.
 */
export class ToolEvents {
  private readonly traffic: McpTraffic;
  private readonly proxied: Route;
  private readonly local: Route;
  private readonly open = new Map<string, Open[]>();
  private ids = 0;
  /** While descriptions follow a `tools/list`: the cursor of the next. Each is a page, so that each keeps its line. */
  private listing: { readonly cursor: unknown } | undefined;
  /** The `tools/call` request that the next `tool.call` repeats. */
  private pending: JsonObject | undefined;

  constructor(out: Output, session: string) {
    this.traffic = new McpTraffic(out, { witness: 'client' });
    this.proxied = { session };
    this.local = { session, server: 'Local tools' };
  }

  take(event: ChaosEvent): void {
    const { kind, name, data } = event;
    const params = asObject(data.params);
    if (kind === 'tool.describe') {
      const { listing } = this;
      this.ask(
        'listing',
        listing ? this.proxied : this.local,
        'tools/list',
        { cursor: listing?.cursor },
        event,
      );
      this.answer('listing', { tools: [{ name, description: data.description }] }, event);
      this.listing = listing && { cursor: `after ${this.ids}` };
    } else if (kind === 'mcp.request') {
      this.listing = name === 'tools/list' ? { cursor: params.cursor } : undefined;
      if (name === 'tools/call') this.pending = params;
      else if (name === 'initialize' || name === 'resources/read')
        this.ask(`resource ${asText(params.uri)}`, this.proxied, name, params, event);
    } else if (kind === 'tool.call' || kind === 'memory.read') this.call(event);
    else if (kind === 'tool.call.result' || kind === 'memory.read.result')
      this.answer(`${kind.slice(0, -'.result'.length)} ${name}`, { content: [spelled(data.result)] }, event);
    else if (kind === 'resource.read')
      this.answer(`resource ${name}`, { contents: [spelled(data.text)] }, event);
    else if (kind === 'mcp.server_request') this.ask(name, this.proxied, name, params, event, 'server');
    else if (kind === 'mcp.sampling.response') this.answer(name, data.result, event, 'client');
    else if (kind === 'mcp.elicitation.response') this.answer(name, data, event, 'client');
    else if (kind === 'mcp.notification')
      this.traffic.receive(this.proxied, { method: name }, { at: event.at, from: 'server' });
  }

  finish(): void {
    this.traffic.finish();
  }

  private call(event: ChaosEvent): void {
    const { kind, name, data } = event;
    const request = this.pending?.name === name ? this.pending : undefined;
    const key = `${kind} ${name}`;
    this.pending = this.listing = undefined;
    // The second round of a call that asked for input is no second call.
    if ((request?.requestState ?? request?.inputResponses) && this.open.get(key)?.length) return;
    const params = {
      name: kind === 'memory.read' ? `read memory ${name}` : name,
      arguments: argumentsOf(data),
      _meta: request?._meta,
    };
    this.ask(key, 'args' in data ? this.local : this.proxied, 'tools/call', params, event);
  }

  private ask(
    key: string,
    route: Route,
    method: string,
    params: JsonObject,
    { at }: ChaosEvent,
    from: Side = 'client',
  ): void {
    const id = ++this.ids;
    ensure(this.open, key, () => []).push({ id, route });
    this.traffic.receive(route, { id, method, params }, { at, from });
  }

  private answer(key: string, result: unknown, { at }: ChaosEvent, from: Side = 'server'): void {
    const open = this.open.get(key)?.pop();
    if (open) this.traffic.receive(open.route, { id: open.id, result }, { at, from });
  }
}
