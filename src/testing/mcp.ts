/** Builders of constructed MCP traffic. */

export const request = (id, method, params = undefined) => ({ jsonrpc: '2.0', id, method, params });
export const result = (id, body) => ({ jsonrpc: '2.0', id, result: body });
export const failure = (id, code) => ({ jsonrpc: '2.0', id, error: { code, message: `error ${code}` } });
export const notify = (name, params = undefined) => ({
  jsonrpc: '2.0',
  method: `notifications/${name}`,
  params,
});

export const call = (id, args = {}, more = {}) =>
  request(id, 'tools/call', { name: 'send_note', arguments: args, ...more });
export const done = (id, text = 'ok', more = {}) =>
  result(id, { content: [{ type: 'text', text }], ...more });

export const handshake = (name = 'notes', capabilities: object = { sampling: {}, elicitation: {} }) => [
  request(0, 'initialize', { protocolVersion: '2025-11-25', capabilities, clientInfo: { name: 'host' } }),
  result(0, { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name } }),
];

export const tool = (more = {}) => ({
  name: 'send_note',
  description: 'Sends a note.',
  inputSchema: { type: 'object', properties: { to: { type: 'string' } } },
  ...more,
});
export const listing = (id, ...tools) => [request(id, 'tools/list'), result(id, { tools })];

export const question = { method: 'elicitation/create', params: { message: 'Send it?' } };
export const needsInput = (id, requestState = undefined) =>
  result(id, { resultType: 'input_required', requestState, inputRequests: { ok: question } });
export const answering = (action, requestState = undefined) => ({
  requestState,
  inputResponses: { ok: { action } },
});

export const stream = (...messages) => messages.map((one) => `data: ${JSON.stringify(one)}\n\n`).join('');

const pairs = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));
const bodyText = (body) => (typeof body === 'object' ? JSON.stringify(body) : body);

/** A HAR entry. A body is a message, a batch or text. */
export function exchange(sent, received = undefined, options = {}) {
  const { url, method, status, headers, replyHeaders, second, took, encoding } = {
    url: 'https://notes.example/mcp',
    method: sent === undefined ? 'GET' : 'POST',
    status: received === undefined ? 202 : 200,
    headers: {},
    replyHeaders: {},
    second: 0,
    took: 5,
    encoding: undefined,
    ...options,
  };
  return {
    startedDateTime: new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString(),
    time: took,
    request: { method, url, headers: pairs(headers), postData: { text: bodyText(sent) } },
    response: { status, headers: pairs(replyHeaders), content: { text: bodyText(received), encoding } },
  };
}

export const har = (...entries) => JSON.stringify({ log: { version: '1.2', entries } }, null, 1);

/** Each call as "arguments status output", in order. */
export const outcomes = ({ analysis }) =>
  analysis.ordered().map((chain) => {
    const event = analysis.merged.event(analysis.chains.tools.first(chain));
    return [event.arguments, event.unanswered ? 'unanswered' : event.status, event.output]
      .filter(Boolean)
      .join(' ');
  });
