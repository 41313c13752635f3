import { ensure } from '../../../../model/arrays';
import { asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { textDigest } from '../../../calls/describe';
import type { Ignored, Output } from '../../../format';
import type { HttpFailure } from './answers';
import { Call } from './call';
import { type Capture, Connection } from './connection';
import type { Vantage } from './events';
import type { Envelope } from './message';
import { Server } from './server';

/** Which conversation a message is part of. A bare capture knows neither, and is one conversation. */
export interface Route {
  /** The server's name, which events show. It must hold no secret. */
  readonly server?: string;
  /** Tells apart the connections to that server. It may be a secret, and events hold only a digest of it. */
  readonly session?: string;
}

/** The protocol behind every carrier: give it a file's messages in order, and it emits one event for each action. */
export class McpTraffic implements Capture {
  private readonly servers = new Set<Server>();
  private readonly named = new Map<string, Server>();
  private readonly connections = new Map<string | undefined, Map<string | undefined, Connection>>();
  private readonly routes = new WeakMap<Connection, Route>();
  private calls = 0;

  constructor(
    private readonly out: Output,
    private readonly vantage: Vantage = { witness: 'server' },
  ) {}

  receive(route: Route, message: JsonObject, envelope: Envelope): Ignored {
    if (message.method === 'initialize') this.disconnect(route);
    return this.connection(route, envelope).receive(message, envelope);
  }

  /** An HTTP status that came in place of the answer to a request. */
  fail(route: Route, request: JsonObject, failure: HttpFailure, envelope: Envelope): void {
    this.connection(route, envelope).fail(request, failure, envelope);
  }

  /** Ends a connection. Its open requests stay unanswered, and the next message starts its ids anew. */
  disconnect({ server, session }: Route): void {
    const sessions = this.connections.get(server);
    sessions?.get(session)?.close();
    sessions?.delete(session);
  }

  finish(): void {
    for (const sessions of this.connections.values())
      for (const connection of sessions.values()) connection.close();
    for (const server of this.servers) server.finish();
  }

  newCall(connection: Connection, message: JsonObject, envelope: Envelope): Call {
    if (connection.session === undefined) {
      const { server, session } = this.routes.get(connection) ?? {};
      const seed = canonicalJson([server, session, envelope.time, this.calls, message]);
      connection.session = `mcp-${textDigest(seed).slice(0, 16)}`;
    }
    return new Call(envelope, this.calls++, connection.session);
  }

  identify(server: Server, info: unknown): Server {
    const name = asText(asObject(info).name);
    if (server.name !== undefined || name === undefined) return server;
    const known = this.named.get(name);
    // Each connection of a bare capture may lead elsewhere, until the server says that it is the same one.
    if (known && server.mergeInto(known)) {
      this.servers.delete(server);
      return known;
    }
    server.name = name;
    this.named.set(name, server);
    return server;
  }

  private connection(route: Route, { at }: Envelope): Connection {
    const sessions = ensure(this.connections, route.server, () => new Map());
    const known = sessions.get(route.session);
    if (known) return known;
    const make = (): Server => new Server(this.out, this.vantage, route.server, at);
    const server = route.server === undefined ? make() : ensure(this.named, route.server, make);
    const connection = new Connection(this, server);
    this.servers.add(server);
    this.routes.set(connection, route);
    sessions.set(route.session, connection);
    return connection;
  }
}
