import type { ImportedEvent } from '../../format';
import { fingerprint, httpResult, takeIds } from './request';

const READS = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PROPFIND', 'QUERY']);
/** Endpoints that take every operation, reads included, as a POST whose body says which. */
const ONE_ENDPOINT =
  /\/(?:graphql|gql|mcp|rpc|jsonrpc|messages?|sse|_?m?search|_?query|_?bulk|batch|completions|responses|embeddings|token|poll|status|traces|logs|metrics)\/?$/i;
/** A column that is a UUID or nginx's 32 hex digits, and nothing else. */
const BARE_REQUEST_ID = /\s("?)([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})\1(?=$|\s)/i;

export interface HttpRequest {
  readonly component: string;
  readonly timestamp: string | number | undefined;
  readonly method: string;
  readonly host: string | undefined;
  readonly path: string;
  readonly status: number;
  readonly user: string | undefined;
  readonly client: string | undefined;
  readonly agent: string | undefined;
}

export const NO_REQUEST = 'a connection without an HTTP request';

export function httpEffect(request: HttpRequest): ImportedEvent {
  const { method, host, path, status, user, client } = request;
  const access = READS.has(method) ? 'read' : 'write';
  // A query often holds a token or a signature, so only its fingerprint is kept.
  const query = path.indexOf('?');
  const bare = query < 0 ? path : path.slice(0, query);
  const isAbsolute = bare.charCodeAt(0) !== 47;
  return {
    stage: 'effect',
    component: request.component,
    timestamp: request.timestamp,
    principal: user ?? client,
    operation: method,
    target: isAbsolute ? bare.replace(/(^|\/\/)[^/]*@/, '$1') : host ? host + bare : bare,
    target_kind: 'url',
    access,
    result: httpResult(status, access),
    privilege: method === 'DELETE' ? 'delete' : undefined,
    args_digest: query >= 0 && access === 'write' ? fingerprint(path.slice(query)) : undefined,
    withheld:
      method === 'CONNECT' || (method === 'POST' && ONE_ENDPOINT.test(bare)) ? ['operation'] : undefined,
    request_id: undefined,
    trace_id: undefined,
    parent_id: undefined,
    details: { status, client: user && client, user_agent: request.agent },
  };
}

/** Reads the columns that an operator has added after the standard ones. */
export function takeExtras(event: ImportedEvent, extras: string): void {
  if (extras.length < 6) return;
  takeIds(event, extras);
  event.request_id ??= BARE_REQUEST_ID.exec(extras)?.[2];
}
