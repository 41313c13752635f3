import { asObject, isObject, type JsonObject, tryParseJson } from '../../../../model/json';
import { isSent, pathOf, replyOf, restOperation, webhookOf } from './dialects';

/** HTTP+JSON has no request ids, so all its exchanges share this one. */
export const NO_ID = 'HTTP+JSON';
const METHODS = {
  send: 'SendMessage',
  stream: 'SendStreamingMessage',
  webhook: 'CreateTaskPushNotificationConfig',
};

function asMessage(body: JsonObject, method: string | undefined, isAwaited: boolean): JsonObject | undefined {
  // The settings of a webhook are answered with themselves.
  if (method === METHODS.webhook && webhookOf(body))
    return isAwaited ? { id: NO_ID, result: body } : { id: NO_ID, method, params: body };
  const sent = body.message ?? body.request;
  if (isObject(sent) && isSent(sent))
    return method ? { id: NO_ID, method, params: { ...body, message: sent } } : undefined;
  if (!isSent(body) && replyOf(body)) return { id: NO_ID, result: body };
  const error = asObject(body.error ?? body);
  return method && typeof error.code === 'number' && 'message' in error ? { id: NO_ID, error } : undefined;
}

/** The bodies of HTTP+JSON and of webhooks on a line of a log, as the JSON-RPC messages that they stand for. `isAwaited`: a request to this URL is open. */
export function bareMessages(record: JsonObject, url: string | undefined, isAwaited = false): JsonObject[] {
  const operation = url === undefined ? undefined : restOperation('POST', pathOf(url));
  const method =
    operation === 'send' || operation === 'stream' || operation === 'webhook'
      ? METHODS[operation]
      : undefined;
  const inner = Object.values(record).flatMap((value) => {
    const body = typeof value === 'string' && value[0] === '{' ? tryParseJson(value) : value;
    const message = isObject(body) ? asMessage(body, method, isAwaited) : undefined;
    return message ? [message] : [];
  });
  if (inner.length > 0 || operation === 'webhook') return inner;
  const own = asMessage(record, method, isAwaited);
  return own ? [own] : [];
}
