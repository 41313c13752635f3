import { byName } from '../../../../model/arrays';
import { asArray, asObject, isObject, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import type { Ignored, JsonReader, JsonRecord, Output } from '../../../format';
import { type HarEntry, harEntry } from '../../mcp/carriers/har';
import { McpOverHttp } from '../../mcp/http';
import { isAuthFailure } from '../../mcp/protocol/answers';
import { locationOf, traceOf } from '../../mcp/protocol/message';
import { agentName, isCard, type Operation, operationOf, pathOf, replyOf, restOperation } from './dialects';
import { A2aTraffic } from './traffic';

type Exchange =
  | { readonly kind: 'card' | 'update'; readonly body: JsonObject }
  | { readonly kind: Operation; readonly body: JsonObject; readonly isRpc: boolean };

const CARD_URL = /\/agent(?:-card)?\.json$/;

/** What an HTTP exchange is to A2A, if anything. */
export function a2aExchange({ method, url, request, response }: HarEntry): Exchange | undefined {
  const path = pathOf(url);
  if (method === 'GET' && CARD_URL.test(path)) {
    const body = response.items()[0]?.value;
    return isCard(body) ? { kind: 'card', body } : undefined;
  }
  const body = asObject(request.items()[0]?.value);
  if ('jsonrpc' in body) {
    const kind = operationOf(body.method, asObject(body.params));
    return kind && { kind, body: asObject(body.params), isRpc: true };
  }
  const kind = restOperation(method, path);
  // Many an API has a path such as /tasks/7.
  const answer = kind === 'follow' || kind === 'list' ? response.items()[0]?.value : undefined;
  const isOwn =
    kind === 'list'
      ? replyOf(asArray(asObject(answer).tasks)[0])?.contextId
      : kind === 'follow'
        ? replyOf(answer)
        : kind && Object.keys(body).length > 0;
  if (kind && isOwn) return { kind, body, isRpc: false };
  return method === 'POST' && replyOf(body)?.taskId !== undefined ? { kind: 'update', body } : undefined;
}

const CUT_SEND = /"method"\s*:\s*"(?:message\/s(?:end|tream)|Send(?:Streaming)?Message)"/;

/** Reads the A2A and the MCP exchanges of a HAR capture, as an agent's traffic has both. */
export class AgentHarReader implements JsonReader {
  private readonly a2a: A2aTraffic;
  private readonly mcp: McpOverHttp;
  private readonly nameOf = byName(agentName);
  private hasSeenA2a = false;

  constructor(private readonly out: Output) {
    this.a2a = new A2aTraffic(out);
    this.mcp = new McpOverHttp(out);
  }

  read(record: JsonRecord): Ignored {
    const entry = harEntry(record);
    const exchange = a2aExchange(entry);
    if (exchange) return this.take(exchange, entry, locationOf(record));
    if (entry.request.items().length === 0 && CUT_SEND.test(entry.request.text()))
      throw new InputError('the body of the A2A request is cut off or is not valid JSON');
    return this.mcp.read(entry, record);
  }

  finish(): void {
    this.mcp.finish();
    this.a2a.finish();
    if (!this.mcp.hasSeenMcp && !this.hasSeenA2a)
      this.out.notice({
        sentence: 'This HAR capture holds no MCP traffic and no A2A traffic, so it gives no calls.',
      });
  }

  private take(exchange: Exchange, entry: HarEntry, at: Location): Ignored {
    const { a2a } = this;
    const { request, response, status, startedAt: time } = entry;
    const isList = exchange.kind === 'list' && !exchange.isRpc;
    const agent = this.nameOf(isList ? pathOf(entry.url).replace(/\/tasks$/, '') : entry.url);
    this.hasSeenA2a = true;
    if (!('isRpc' in exchange)) {
      if (exchange.kind === 'update') return a2a.result(undefined, exchange.body, { at, time });
      a2a.cards.take(exchange.body, agent, at);
      return undefined;
    }
    const trace = traceOf(request.headers.get('traceparent'));
    const asked = a2a.request(exchange.kind, exchange.body, { at, time, agent, trace });
    const { handoff } = asked;
    const seen = { at, time: entry.endedAt };
    let ignored: Ignored = handoff ? undefined : 'a request about a task that got no news of it';
    for (const { value } of isAuthFailure(status) ? [] : response.items()) {
      const { result, error, code } = asObject(value);
      // An HTTP+JSON stream has sent its status by the time that it fails.
      const failure = exchange.isRpc ? error : status < 300 && (typeof code === 'number' ? value : error);
      if (isObject(failure)) handoff?.fail(failure, seen);
      else if (status < 300) {
        const reason = a2a.result(asked, exchange.isRpc ? result : value, seen);
        ignored &&= reason;
      }
    }
    // A gateway's error or timeout does not say what the agent behind it did.
    if (handoff?.unanswered && status >= 300 && status < 500 && status !== 408 && status !== 499)
      handoff.end(isAuthFailure(status) ? 'denied' : 'not_started', `HTTP ${status}`, seen);
    return ignored;
  }
}
