import { ensure } from '../../../model/arrays';
import type { JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import { textDigest } from '../../calls/describe';
import type { Ignored, Output } from '../../format';
import { type BodyItem, decodeBase64, type HarEntry } from './carriers/har';
import { sseEvents } from './carriers/sse';
import { HeldStream } from './held-stream';
import { isAuthFailure } from './protocol/answers';
import { type Envelope, type Exchange, isJsonRpc, isMcp, locationOf } from './protocol/message';
import { McpTraffic, type Route } from './protocol/traffic';

const REQUEST_IDS = ['x-amzn-requestid', 'x-request-id', 'request-id'];
/** Hosted servers put keys into their paths. */
const MAY_BE_KEY = /[^/]{20,}/g;

/** Names a server by its host and path. The query and the user part may hold credentials. */
function endpointOf(address: string): Route {
  if (!URL.canParse(address)) return {};
  const { host, pathname, searchParams } = new URL(address);
  const path = pathname
    .replace(/(?:\/(?:mcp|sse|messages?))*\/?$/, '')
    .replace(MAY_BE_KEY, (part) => `…${textDigest(part).slice(0, 6)}`);
  const session = searchParams.get('sessionId') ?? searchParams.get('session_id') ?? undefined;
  return { server: host + path, session };
}

function exchangeOf({ request, response, startedAt }: HarEntry, scope: string | undefined): Exchange {
  const { headers } = request;
  let mirrored: Map<string, string> | undefined;
  for (const [name, value] of headers) {
    if (name !== 'mcp-method' && name !== 'mcp-name' && !name.startsWith('mcp-param-')) continue;
    const encoded = /^=\?base64\?(.*)\?=$/.exec(value)?.[1];
    mirrored ??= new Map();
    mirrored.set(name.slice(4), (encoded && decodeBase64(encoded)) ?? value);
  }
  return {
    scope,
    startedAt,
    mirrored,
    credential: headers.get('authorization'),
    traceparent: headers.get('traceparent'),
    idempotencyKey: headers.get('idempotency-key'),
    requestId:
      REQUEST_IDS.map((name) => response.headers.get(name)).find(Boolean) ?? headers.get('x-request-id'),
  };
}

const messagesOf = (items: readonly BodyItem[]): JsonObject[] =>
  items.map(({ value }) => value).filter(isJsonRpc);

/** Whether an exchange can only be MCP. */
export function isMcpExchange(
  { request }: HarEntry,
  sent: readonly JsonObject[] = messagesOf(request.items()),
): boolean {
  const { headers } = request;
  return sent.some(isMcp) || headers.has('mcp-session-id') || headers.has('mcp-protocol-version');
}

/** A call whose body the recorder left out, as far as its headers tell it. */
function fromHeaders({ mirrored }: Exchange, answers: readonly JsonObject[]): JsonObject | undefined {
  if (mirrored?.get('method') !== 'tools/call') return undefined;
  const id = answers.find(({ method }) => method === undefined)?.id ?? '';
  return { jsonrpc: '2.0', id, method: 'tools/call', params: { name: mirrored.get('name') } };
}

interface Posted {
  readonly route: Route;
  readonly message: JsonObject;
  readonly envelope: Envelope & { readonly exchange: Exchange };
}

/** Turns HTTP exchanges, in the order in which they began, into messages for the protocol. */
export class McpOverHttp {
  private readonly traffic: McpTraffic;
  private readonly endpoints = new Map<string, Route>();
  private readonly servers = new Set<string | undefined>();
  private readonly streams = new Map<string, HeldStream>();
  /** By session, what was posted before its stream was listed. A proxy lists a stream when it ends. */
  private readonly early = new Map<string, Posted[]>();
  private readonly eventIds = new Set<string>();
  private exchanges = 0;

  constructor(out: Output) {
    this.traffic = new McpTraffic(out);
  }

  get hasSeenMcp(): boolean {
    return this.servers.size > 0;
  }

  read(entry: HarEntry, at: Location): Ignored {
    const { request, response, method } = entry;
    if (method === 'GET' && this.holdStream(entry, at)) return undefined;
    const sent = messagesOf(request.items());
    const isOwn = isMcpExchange(entry, sent);
    if (!isOwn && sent.length === 0) {
      if (request.text().includes('"tools/call"'))
        throw new InputError('the body of the MCP request is cut off or is not valid JSON');
      return 'not an MCP exchange';
    }
    const endpoint = this.endpoint(entry.url);
    if (!isOwn && !this.servers.has(endpoint.server)) return 'not an MCP exchange';
    this.servers.add(endpoint.server);

    const session =
      request.headers.get('mcp-session-id') ?? response.headers.get('mcp-session-id') ?? endpoint.session;
    const route = { server: endpoint.server, session };
    const exchange = exchangeOf(entry, session === undefined ? String(++this.exchanges) : undefined);
    const answers = messagesOf(response.items().filter((item) => this.isFresh(route, item, entry)));
    const rebuilt = sent.length === 0 && method === 'POST' ? fromHeaders(exchange, answers) : undefined;
    if (rebuilt) sent.push(rebuilt);
    if (sent.length + answers.length === 0) return 'an MCP exchange with no saved message';

    const asked = { at: locationOf(at), time: entry.startedAt, from: 'client', exchange } as const;
    const awaitsStream =
      entry.status === 202 && answers.length === 0 && !request.headers.has('mcp-session-id');
    if (awaitsStream && !rebuilt && endpoint.session !== undefined && !this.streams.has(endpoint.session)) {
      const posted = ensure(this.early, endpoint.session, () => []);
      for (const message of sent) posted.push({ route, message, envelope: asked });
      return undefined;
    }
    if (session !== undefined && this.early.size > 0) this.catchUp(session);
    for (const message of sent)
      this.traffic.receive(route, message, rebuilt ? { ...asked, cut: true } : asked);
    this.answer(route, entry, sent, answers, { at: asked.at, time: entry.endedAt, from: 'server', exchange });
    if (session !== undefined)
      for (const message of sent) this.streams.get(session)?.release(message, exchange);
    return undefined;
  }

  finish(): void {
    for (const session of this.early.keys()) this.catchUp(session);
    for (const stream of this.streams.values()) stream.flush();
    this.traffic.finish();
  }

  private catchUp(session: string): void {
    for (const { route, message, envelope } of this.early.get(session) ?? []) {
      this.traffic.receive(route, message, envelope);
      this.streams.get(session)?.release(message, envelope.exchange);
    }
    this.early.delete(session);
  }

  private answer(
    route: Route,
    { status, response }: HarEntry,
    sent: readonly JsonObject[],
    answers: readonly JsonObject[],
    envelope: Envelope,
  ): void {
    // With these statuses, an error in the body says less than the status does.
    const isTurnedAway =
      isAuthFailure(status) || status === 429 || (status === 404 && route.session !== undefined);
    if (!isTurnedAway) for (const message of answers) this.traffic.receive(route, message, envelope);
    if (status < 300) return;
    const scope = /\bscope="([^"]*)"/.exec(response.headers.get('www-authenticate') ?? '')?.[1];
    for (const message of sent)
      if (message.method !== undefined) this.traffic.fail(route, message, { status, scope }, envelope);
  }

  private endpoint(url: string): Route {
    if (this.endpoints.size > 1000) this.endpoints.clear();
    return ensure(this.endpoints, url, endpointOf);
  }

  /** A resumed stream replays events that may have been seen. */
  private isFresh({ session }: Route, { eventId }: BodyItem, { request }: HarEntry): boolean {
    if (eventId === undefined || session === undefined) return true;
    const key = `${session} ${eventId}`;
    if (this.eventIds.has(key)) return !request.headers.has('last-event-id');
    this.eventIds.add(key);
    return true;
  }

  /** Takes the stream of the 2024-11-05 transport, whose first event names where requests are to be posted. */
  private holdStream({ url, response }: HarEntry, at: Location): boolean {
    const text = response.text();
    if (!/^event: ?endpoint\b/m.test(text.slice(0, 1000))) return false;
    const address = sseEvents(text.slice(0, 4000)).find(({ event }) => event === 'endpoint')?.data ?? '';
    if (!URL.canParse(address, url)) return false;
    const posted = new URL(address, url).href;
    const { server, session = posted } = endpointOf(posted);
    const route = { server, session };
    this.endpoints.set(posted, route);
    this.servers.add(server);
    this.streams.get(session)?.flush();
    this.streams.set(
      session,
      new HeldStream(this.traffic, route, messagesOf(response.items()), locationOf(at)),
    );
    this.catchUp(session);
    return true;
  }
}
