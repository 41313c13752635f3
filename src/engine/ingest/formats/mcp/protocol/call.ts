import type { Observation } from '../../../../model/contract';
import { asObject, asText, type JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';
import { type CallFields, describeCall } from '../../../calls/describe';
import type { ImportedEvent } from '../../../format';
import { resultText } from './content';
import { type Envelope, type Exchange, hostCallId, hostSession, locationOf, traceOf } from './message';

export type McpRule =
  | 'mcp-tool-changed'
  | 'mcp-arguments-changed'
  | 'mcp-tool-shadowing'
  | 'mcp-duplicate-delivery'
  | 'mcp-cancelled-call'
  | 'mcp-unsolicited-request'
  | 'mcp-accepted-request'
  | 'mcp-list-flood'
  | 'mcp-auth-step-up'
  | 'mcp-header-mismatch';

/** A request for input that the server made during a call. */
export interface Input {
  readonly method: string;
  readonly text: string;
  answer?: string;
}

/** Errors with which a server turns a request away before any tool sees it. */
const NOT_STARTED = new Set([-32700, -32600, -32601, -32602, -32020, -32021, -32022, -32042]);
/** A closed connection and a timeout, which clients and proxies raise in the server's place. */
const GAVE_UP = new Set([-32000, -32001]);
/** A long task is polled without end. Its first records and its last are the ones to cite. */
const MOST_RELATED = 32;

export function describeRequest(method: string, params: JsonObject, isCut: boolean): CallFields {
  if (method === 'resources/read') {
    const target = isCut ? undefined : asText(params.uri);
    const withheld = target ? undefined : ['target'];
    return { operation: method, target, target_kind: 'resource', access: 'read', withheld };
  }
  const name = asText(params.name);
  if (name === undefined) return { withheld: ['operation', 'args_digest', 'target'] };
  return describeCall(name, isCut ? undefined : (params.arguments ?? {}));
}

/** Equal for requests that ask for the same thing. Nothing is known to equal a request that the log cut. */
export function signatureOf({
  operation,
  arguments: args,
  target,
  withheld,
}: CallFields): string | undefined {
  return withheld ? undefined : `${operation} ${args ?? target}`;
}

/** One action, however many requests, rounds and polls it takes. */
export class Call {
  readonly at: Location;
  readonly time: Envelope['time'];
  readonly related: Location[] = [];
  readonly observations: Observation[] = [];
  /** The JSON-RPC id of each request. */
  readonly ids: unknown[] = [];
  fields!: CallFields;
  signature: string | undefined;
  exchange: Exchange | undefined;
  callId: string | undefined;
  hostSession: string | undefined;
  traceId: string | undefined;
  spans: string[] | undefined;
  status: NonNullable<ImportedEvent['status']> = 'incomplete';
  unanswered = true;
  output: string | undefined;
  endedAt: Envelope['time'];
  /** Why the status is `denied`. */
  refusal:
    | { readonly by: Envelope['from']; readonly reason: string; readonly envelope: Envelope }
    | undefined;
  /** The HTTP refusals that it met, in words. */
  challenges: string[] | undefined;
  /** By the key or id under which the server asked. */
  inputs: Map<string, Input> | undefined;
  isCancelled = false;
  taskId: string | undefined;
  errorCode: unknown;
  hints: unknown;
  client: string | undefined;
  revision: string | undefined;

  constructor(
    { at, time }: Envelope,
    /** Counts the calls of a file. */
    readonly serial: number,
    readonly session: string | undefined,
  ) {
    this.at = locationOf(at);
    this.time = time;
  }

  /** Takes the first request or a later one. The last one's arguments are those that ran. */
  request(id: unknown, fields: CallFields, meta: JsonObject, { at, exchange }: Envelope): void {
    this.ids.push(id);
    this.cite(at);
    this.fields = fields;
    this.signature = signatureOf(fields);
    this.exchange = exchange;
    this.status = 'incomplete';
    this.unanswered = true;
    this.refusal = this.output = this.endedAt = this.errorCode = undefined;
    // A host reads a resource through a tool of its own, whose name and arguments are not these.
    if (fields.operation !== 'resources/read') this.callId ??= hostCallId(meta);
    this.hostSession ??= hostSession(meta);
    const trace = traceOf(asText(meta.traceparent) ?? exchange?.traceparent);
    if (!trace || (this.traceId ?? trace[0]) !== trace[0]) return;
    this.traceId = trace[0];
    this.spans ??= [];
    if (!this.spans.includes(trace[1]) && this.spans.length < MOST_RELATED) this.spans.push(trace[1]);
  }

  cite(at: Location): void {
    const { related } = this;
    if (at.offset === this.at.offset || at.offset === related.at(-1)?.offset) return;
    related[Math.min(related.length, MOST_RELATED - 1)] = locationOf(at);
  }

  /** Raises a lead, once for each sentence. */
  lead(rule: McpRule, sentence: string): void {
    const { observations } = this;
    if (observations.length >= MOST_RELATED || observations.some((said) => said.sentence === sentence))
      return;
    observations.push({ rule, answer: 'lead', sentence });
  }

  end(status: Call['status'], output: string | undefined, { at, time }: Envelope): void {
    this.status = status;
    this.unanswered = false;
    this.output = output;
    this.endedAt = time;
    this.cite(at);
  }

  /** Takes the outcome: an object with a `result` or an `error`. */
  conclude({ result, error }: JsonObject, envelope: Envelope): void {
    if (error !== undefined && error !== null) {
      const { code, message } = asObject(error);
      const status = NOT_STARTED.has(code as number) && !this.taskId ? 'not_started' : 'failed';
      this.errorCode = code;
      this.end(GAVE_UP.has(code as number) ? 'incomplete' : status, asText(message ?? error), envelope);
    } else {
      const body = asObject(result);
      // A cut result may have lost its `isError`, and an extension's result may not be an outcome at all.
      const isKnown = result !== undefined && (body.resultType ?? 'complete') === 'complete';
      this.end(
        body.isError === true ? 'failed' : isKnown ? 'completed' : 'incomplete',
        resultText(body),
        envelope,
      );
    }
    // A tool may well go on without what it asked for. Only with an error is a declined question a refusal.
    if (this.refusal && this.status === 'failed') this.status = 'denied';
  }

  cancel({ at }: Envelope): void {
    this.isCancelled = true;
    this.cite(at);
  }

  /** Notes a sign of life, which matters once the call is cancelled. */
  carriesOn(how: string, { at }: Envelope): void {
    if (!this.isCancelled) return;
    this.cite(at);
    this.lead('mcp-cancelled-call', `The client cancelled this call, yet the server ${how}.`);
  }
}
