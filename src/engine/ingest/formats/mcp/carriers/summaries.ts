import { asText, isObject, type JsonObject } from '../../../../model/json';

/** The code with which a client reports that it got no answer. */
const NO_ANSWER = -32000;

/**
 * The message that a line of GitHub's MCP gateway stands for but does not hold: a request whose payload was hidden,
 * or an error in place of an answer.
 */
export function summarised(record: JsonObject): JsonObject | undefined {
  if (!('server_id' in record && 'payload' in record)) return undefined;
  if (record.direction === 'OUT' && typeof record.method === 'string')
    return { jsonrpc: '2.0', method: record.method, params: { name: asText(record.tool_name) } };
  if (record.direction !== 'IN') return undefined;
  return { jsonrpc: '2.0', error: record.error ? { code: NO_ANSWER, message: record.error } : undefined };
}

/** The MCP Inspector's history keeps a request with its result, and neither has an id or an envelope. */
export function bareAnswer({ request, response }: JsonObject, sent: JsonObject): JsonObject | undefined {
  if (request !== sent || 'jsonrpc' in sent || 'id' in sent || !isObject(response)) return undefined;
  return response.error
    ? {
        jsonrpc: '2.0',
        error: isObject(response.error) ? response.error : { code: NO_ANSWER, message: response.error },
      }
    : { jsonrpc: '2.0', result: response };
}
