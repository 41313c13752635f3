import { asObject, asText, type JsonObject } from '../../../../model/json';
import { quote } from '../../../../model/text';
import type { Call } from './call';
import { takeInputRequests } from './inputs';
import type { Envelope } from './message';
import type { Server } from './server';

/** An HTTP response that turned a request away or broke off. */
export interface HttpFailure {
  readonly status: number;
  /** The scope that its `WWW-Authenticate` header asks for. */
  readonly scope?: string;
}

/** Errors that ask the client to send the request again: mended, or after a visit to a page. */
const RETRY_CODES = new Set([-32020, -32021, -32022, -32042]);
/** Redirects, an expired session and a rate limit, after which a client sends the request again by itself. */
const RETRY_STATUSES = new Set([307, 308, 404, 429]);

export const isAuthFailure = (status: number): boolean => status === 401 || status === 403;

export function challengeText({ status, scope }: HttpFailure): string {
  return scope ? `HTTP ${status} (scope ${quote(scope)} needed)` : `HTTP ${status}`;
}

/** Takes the answer to one request of a call, which need not be its outcome. */
export function answerCall(server: Server, call: Call, message: JsonObject, envelope: Envelope): void {
  const result = asObject(message.result);
  const task = result.resultType === 'task' ? result : asObject(result.task);
  if (call.challenges) {
    call.lead(
      'mcp-auth-step-up',
      `The server refused this call with ${call.challenges.join(', then ')}, and took it when it was sent again.`,
    );
  }
  if (result.resultType === 'input_required') {
    call.cite(envelope.at);
    takeInputRequests(call, result.inputRequests);
    server.retries.awaitInput(call, asText(result.requestState));
  } else if (task.taskId !== undefined) server.startTask(call, task, envelope);
  else {
    call.conclude(message, envelope);
    if (call.status === 'completed') call.carriesOn('answered it with a result', envelope);
    if (RETRY_CODES.has(call.errorCode as number)) server.retries.awaitRetry(call);
    else server.settle(call);
  }
}

export function failCall(server: Server, call: Call, failure: HttpFailure, envelope: Envelope): void {
  const { status } = failure;
  const text = challengeText(failure);
  if (isAuthFailure(status)) {
    call.end('denied', text, envelope);
    call.refusal = { by: 'server', reason: text, envelope };
    call.challenges ??= [];
    if (call.challenges.at(-1) !== text) call.challenges.push(text);
  } else if (status < 500 && status !== 408 && status !== 499) call.end('not_started', text, envelope);
  // A gateway's error or timeout does not say what the server behind it did.
  else call.output = text;
  if (isAuthFailure(status) || RETRY_STATUSES.has(status)) server.retries.awaitRetry(call);
  else server.settle(call);
}
